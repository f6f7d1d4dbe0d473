#include "server/physics/dynamics/group_solver.hpp"

#include <algorithm>
#include <atomic>

#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/island_settings.hpp"
#include "server/physics/dynamics/narrow_phase.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// The bits of `acted_on_`.
constexpr std::uint8_t acted = 1, leans = 2, sank = 4;
/// A contact that ends up deeper than this may have failed to stop its bodies, m.
constexpr float sunk_depth = 0.01F;

/// Limits the position correction of a jointed body. The correction moves only that body, which opens its joints by as
/// much until the next step.
Twist limit_correction(const Twist& correction, const Mobility& mobility, const Shape& shape) {
    constexpr float farthest = 0.008F;  // m
    const float size =
        length(correction.linear) + length(from_solver(mobility, correction.angular)) * shape.outer_radius;
    const float share = farthest / std::max(size, farthest);
    return {.linear = correction.linear * share, .angular = correction.angular * share};
}

bool is_lying_limp(const WorldState& world, const ConstraintGraph::Node& root) {
    return is_floppy(root) && root.touches && world.settings.gravity != DVec3{};
}

/// Joints have no friction, so the elbow of a ragdoll that lies on the ground would swing by a few millimetres for
/// ever, and keep it awake. This damps such small motions.
void settle(Body& body, const Shape& shape, float duration) {
    constexpr float max_speed = 0.1F, max_turning_speed = 0.5F;  // m/s
    constexpr float damping = 3;                                 // 1/s
    if (length_squared(body.velocity) > max_speed * max_speed ||
        length(body.spin) * shape.outer_radius > max_turning_speed)
        return;
    const float share = 1 / (1 + damping * duration);
    body.velocity *= share, body.spin *= share;
}

/// Compares the segment that has just ended with the motion that the narrow phase expected.
[[gnu::always_inline]] inline void note_straying(const WorldState& world, Index slot, const Trajectory& foreseen,
                                                 Path& path) {
    const float duration = path.until - path.since;
    const Shape& shape = world.shape(slot);
    const Vec3 move = path.course.move_by(duration);
    // A slow body is not swept anyway, so a quick bound will do.
    const float travel = length(move) + length(path.course.spin) * duration * shape.turn_radius;
    float strayed = travel;
    if (is_fast(shape, travel)) {
        // A manifold takes its points to move in straight lines.
        const float turning = path.turning_until(world, slot, path.until);
        const float swerve = turning * turning / std::max(shape.turn_radius, 1e-6F);
        strayed = length(move - foreseen.move_by(duration)) + swerve +
                  world.outline_speed(slot, path.rotation, path.course.spin - foreseen.spin) * duration;
    }
    path.strayed = std::max(path.strayed, strayed);
}

}  // namespace

template <class Job>
void GroupSolver::for_each(std::span<const Index> bodies, const Job& job) {
    workers_->for_even_ranges(bodies.size(), 128, [&](std::size_t begin, std::size_t end) {
        for (const Index body : bodies.subspan(begin, end - begin)) job(body);
    });
}

template <class Visit>
void GroupSolver::for_edges(const ConstraintGraph::Group& group, const Visit& visit) const {
    for (const Index edge : group.joints) visit(graph_->joints()[edge]);
    for (const Index edge : group.contacts) visit(graph_->contacts()[edge]);
}

void move_freely(WorldState& world, Index slot, Path& path, double duration) {
    Body& body = world.bodies[slot];
    const bool foresaw_fall = body.flying;
    body.flying = body.is_dynamic(), body.leans = false;
    body.supports = {};
    if (body.is_dynamic()) {
        fly(world, slot, duration);
        path.end_in_flight(body, duration);
        note_straying(world, slot,
                      {{}, narrow(path.velocity), foresaw_fall ? path.course.acceleration : Vec3{}, path.spin}, path);
        path.jumped = true;
    } else {
        glide(body, duration);
        path.end_straight(body, body.spin * static_cast<float>(duration), duration);
    }
}

int substeps_for(const SolveScope& scope, IslandSettings settings) {
    const int usual = substeps_in(scope.duration);
    if (settings.substep_span > 1) return (usual + settings.substep_span - 1) / settings.substep_span;
    // A short collision step needs no shorter substeps than a whole step gets at the highest substep level.
    return std::min(usual << settings.substep_level,
                    std::max(substeps_in(scope.duration * (1 << IslandSettings::max_substep_level)),
                             scope.whole ? 1 << IslandSettings::max_substep_level : 1));
}

void GroupSolver::run(const Context& context, const ConstraintGraph::Group& group) {
    world_ = &context.world, workers_ = &context.workers, paths_ = &context.paths, graph_ = &context.graph;
    scope_ = context.scope, settings_ = group.settings;
    if (substeps_for(scope_, settings_) % (1 << (settings_.substep_level - settings_.coarse_level)) != 0)
        settings_.coarse_level = settings_.substep_level;
    reserve_with_slack(solver_indices_, world_->awake.size());
    reserve_with_slack(acted_on_, world_->awake.size() + 1);
    solver_indices_.resize(std::max(solver_indices_.size(), world_->awake.size()), no_index);
    const Index first_coarse_body = choose_members(group);

    solver_.clear(settings_.turning, group.contacts.size() > 2000 ? std::min<std::size_t>(workers_->threads(), 8) : 1);
    solver_.add_bodies(members_.size());
    for_each(members_, [&](Index body) { load_body(body); });
    for_edges(group, [&](const auto& edge) { add(edge); });
    wheels_.clear();
    for (const Index vehicle : group.vehicles) add(graph_->vehicles()[vehicle]);
    for (const Manifold* manifold : group.exact_contacts) solver_.solve_exactly(*manifold);
    solver_.step(settings_for(group, first_coarse_body), *workers_, group.vehicles.empty() ? nullptr : &wheels_);

    acted_on_.assign(members_.size() + 1, 0);
    mark_acted_on(group.contacts);
    for_edges(group, [&](const auto& edge) { record_result(edge); });
    for (const Index vehicle : group.vehicles) record_result(graph_->vehicles()[vehicle]);
    for_each(group.bodies, [&](Index body) { store_body(body); });
    for (const Index body : members_) solver_indices_[body] = no_index;
}

/// Whether a contact takes every substep. The others are coarse, and take only those of `coarse_level`.
bool GroupSolver::is_fine(const ConstraintGraph::ContactEdge& edge) const {
    if (settings_.coarse_level == settings_.substep_level) return true;
    const auto is_strained = [&](Index body) {
        return body != no_index && graph_->node(body).substep_level > settings_.coarse_level;
    };
    return is_strained(edge.a) || is_strained(edge.b) || edge.had_hard_impact || edge.constraint->had_hard_impact;
}

/// Numbers the solver's bodies. Returns the first of those that only coarse contacts act on, which come last.
Index GroupSolver::choose_members(const ConstraintGraph::Group& group) {
    members_.clear();
    const bool split = settings_.coarse_level < settings_.substep_level;
    for (const Index body : group.bodies) {
        if (!split || graph_->node(body).substep_level > settings_.coarse_level) add_member(body);
    }
    for_edges(group, [&](const auto& edge) {
        if (!edge.both_dynamic) add_member(edge.dynamic_body == edge.a ? edge.b : edge.a);
    });
    if (!split) return no_index;
    for (const Index index : group.contacts) {
        const ConstraintGraph::ContactEdge& edge = graph_->contacts()[index];
        if (is_fine(edge)) add_member(edge.a), add_member(edge.b);
    }
    for (const Index vehicle : group.vehicles) {
        for (const Ground& ground : graph_->vehicles()[vehicle].grounds())
            add_member(graph_->solved_body(*world_, ground.slot));
    }
    const auto first_coarse = static_cast<Index>(members_.size() + 1);
    for (const Index body : group.bodies) add_member(body);
    return first_coarse;
}

SolveSettings GroupSolver::settings_for(const ConstraintGraph::Group& group, Index first_coarse_body) const {
    // Islands keep a lane each busy. So do the contacts of a heap, of which about one in six has any one colour.
    std::size_t lanes =
        group.joints.empty() ? std::max<std::size_t>(group.islands, group.contacts.size() / 6) : group.islands;
    if (group.largest_island > heap_size) lanes = std::max(lanes, group.bodies.size() / 10);
    if (first_coarse_body != no_index) lanes = first_coarse_body / 25;
    // Islands with exact contacts are seldom built alike.
    if (!group.exact_contacts.empty() && group.largest_island <= heap_size) lanes = group.islands / 2;
    const int substeps = substeps_for(scope_, settings_);
    const float usual_share = static_cast<float>(substeps) / static_cast<float>(substeps_in(scope_.duration));
    return {.duration = static_cast<float>(scope_.duration),
            .substeps = substeps,
            .bounce_threshold = world_->settings.bounce_threshold,
            .bounces = settings_.bounces,
            .flat = world_->flat(),
            .carried = settings_.carried,
            .lanes = lanes,
            .delayed_gain = std::max(1 - usual_share, 0.0F) / 2,
            .warm_starts_joints = !settings_.joints_only,
            .coarse_stride = 1 << (settings_.substep_level - settings_.coarse_level),
            .first_coarse_body = first_coarse_body};
}

void GroupSolver::add_member(Index body) {
    if (body == no_index || solver_indices_[body] != no_index) return;
    members_.push_back(body);
    solver_indices_[body] = static_cast<Index>(members_.size());
}

void GroupSolver::load_body(Index index) {
    const Index slot = world_->awake[index];
    Body& body = world_->bodies[slot];
    std::optional<Vec3> acceleration;
    if (body.is_dynamic()) {
        acceleration = mean_acceleration(*world_, slot, scope_.duration);
        damp(body, scope_.duration / 2);
        body.supports = {};
    }
    solver_.set_body(solver_index(index), to_solver(body, world_->shape(slot), acceleration));
}

void GroupSolver::add(const ConstraintGraph::ContactEdge& edge) {
    const Link<Manifold> link{solver_index(edge.a), solver_index(edge.b), edge.constraint};
    if (is_fine(edge)) {
        solver_.add(link, edge.kind);
    } else {
        solver_.add_coarse(link, edge.kind);
    }
}

void GroupSolver::add(const ConstraintGraph::JointEdge& edge) {
    solver_.add({solver_index(edge.a), solver_index(edge.b), edge.constraint}, edge.summary);
}

void GroupSolver::add(VehicleSolver& vehicle) {
    vehicle.bind([&](Index slot) {
        const Index body = graph_->solved_body(*world_, slot);
        return body == no_index ? no_index : solver_index(body);
    });
    wheels_.add(vehicle);
}

void GroupSolver::mark_acted_on(std::span<const Index> contacts) {
    const auto& edges = graph_->contacts();
    workers_->for_ranges(contacts.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            constexpr std::size_t prefetch_distance = 12;
            if (i + prefetch_distance < end) prefetch(edges[contacts[i + prefetch_distance]].constraint->impulse);
            const ConstraintGraph::ContactEdge& edge = edges[contacts[i]];
            if (edge.constraint->impulse <= 0) continue;
            const auto marks = static_cast<std::uint8_t>(acted | (edge.both_dynamic ? leans : 0) |
                                                         (edge.constraint->min_separation < -sunk_depth ? sank : 0));
            for (const Index body : {edge.a, edge.b}) {
                std::atomic_ref mark(acted_on_[solver_index(body)]);
                if ((mark.load(std::memory_order_relaxed) & marks) != marks)
                    mark.fetch_or(marks, std::memory_order_relaxed);
            }
        }
    });
}

void GroupSolver::record_result(const ConstraintGraph::JointEdge& edge) {
    acted_on_[solver_index(edge.a)] |= acted, acted_on_[solver_index(edge.b)] |= acted;
    const bool towed = !edge.both_dynamic && edge.a != no_index && edge.b != no_index;
    if (towed || (edge.has_drive() && is_driven(*edge.constraint))) body_at(edge.dynamic_body).still_time = 0;
}

void GroupSolver::record_result(const ConstraintGraph::ContactEdge& edge) {
    const Manifold& manifold = *edge.constraint;
    if (edge.both_dynamic || manifold.impulse <= 0) return;
    const Contact& contact = world_->contacts[edge.owner];
    const bool a_moves = edge.dynamic_body == edge.a;
    Body& body = body_at(edge.dynamic_body);
    // A kinematic body or a belt is carrying it.
    if ((a_moves ? edge.b : edge.a) != no_index || manifold.belt_velocity != Vec3{}) body.still_time = 0;
    Support& least = *std::ranges::min_element(body.supports, {}, &Support::load);
    if (manifold.load <= least.load) return;
    least = {a_moves ? contact.b : contact.a, a_moves ? -manifold.normal : manifold.normal,
             std::min(manifold.min_separation, 0.0F), manifold.load};
}

void GroupSolver::record_result(const VehicleSolver& vehicle) {
    const Index chassis = world_->activity[vehicle.slot()].awake_index;
    for (std::size_t i = 0; i < vehicle.grounds().size(); ++i) {
        if (!vehicle.pressed_on(i)) continue;
        const Ground& ground = vehicle.grounds()[i];
        acted_on_[solver_index(chassis)] |= acted;
        if (const Index body = graph_->solved_body(*world_, ground.slot); body != no_index) {
            acted_on_[solver_index(chassis)] |= leans, acted_on_[solver_index(body)] |= acted | leans;
        } else if (ground.moves && !world_->activity[ground.slot].dynamic) {
            body_at(chassis).still_time = 0;  // A kinematic body is carrying it.
        }
    }
}

void GroupSolver::store_body(Index index) {
    const Index slot = world_->awake[index], member = solver_index(index);
    Body& body = world_->bodies[slot];
    const Shape& shape = world_->shape(slot);
    Path& path = (*paths_)[index];
    const auto duration = static_cast<float>(scope_.duration);
    const Mobility& mobility = solver_.mobility(member);
    Twist correction = solver_.correction(member);
    const bool corrected = correction.linear != Vec3{} || correction.angular != Vec3{};
    if (corrected && graph_->node(index).jointed) correction = limit_correction(correction, mobility, shape);
    const bool strained = graph_->node(index).substep_level > settings_.coarse_level;
    body.substep_level = strained ? settings_.substep_level : settings_.coarse_level;
    if ((acted_on_[member] & sank) != 0) path.strayed = far_away;
    if (acted_on_[member] == 0 && !corrected) {
        // None of its contacts applied an impulse, so it flies exactly as if it had none.
        body.velocity = path.velocity, body.spin = path.spin;
        move_freely(*world_, slot, path, scope_.duration);
        return;
    }

    const Twist &moved = solver_.displacement(member), &velocity = solver_.velocity(member);
    const Vec3 turn = from_solver(mobility, moved.angular + correction.angular) + Vec3{};
    const float farthest = (world_->settings.max_speed + max_push_speed) * duration;
    body.center += limit_length(widen(moved.linear + correction.linear), farthest) + DVec3{};
    if (world_->flat()) body.center.z = 0;
    body.velocity = widen(velocity.linear);
    if (settings_.turning) {
        turn_with(body, shape, solver_.inertia_frame(member), velocity.angular);
        if (corrected) body.rotation = turned(body.rotation, from_solver(mobility, correction.angular));
        limit_motion(*world_, body);
    } else {
        body.spin = from_solver(mobility, velocity.angular);
        limit_motion(*world_, body);
        turn_to(body, shape, turned(body.rotation, turn), duration);
    }
    damp(body, scope_.duration / 2);
    if (const ConstraintGraph::Node& node = graph_->node(index);
        node.jointed && is_lying_limp(*world_, graph_->node(node.root)))
        settle(body, shape, duration);
    body.flying = false, body.leans = (acted_on_[member] & leans) != 0;
    const Trajectory foreseen{.velocity = narrow(path.velocity), .spin = path.spin};
    path.end_straight(body, turn, scope_.duration, world_->settings.gravity * body.gravity_scale);
    note_straying(*world_, slot, foreseen, path);
    path.jumped |= corrected;
    if (body.leans) path.last_lean = path.until;
    if (corrected &&
        is_depenetrating(correction.linear, from_solver(mobility, correction.angular), shape.outer_radius, duration))
        body.still_time = 0;
}

}  // namespace tumble::physics
