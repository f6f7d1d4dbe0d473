#include "server/physics/dynamics/island_solver.hpp"

#include <algorithm>
#include <atomic>

#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/island_settings.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// The bits of `acted_on_`.
constexpr std::uint8_t acted = 1, leans = 2;

/// Limits the position correction of a jointed body. The correction moves only that body, which opens its joints by as
/// much until the next step.
Twist limit_correction(const Twist& correction, const Mobility& mobility, const Shape& shape) {
    constexpr float farthest = 0.008F;  // m
    const float size =
        length(correction.linear) + length(from_solver(mobility, correction.angular)) * shape.outer_radius;
    const float share = farthest / std::max(size, farthest);
    return {.linear = correction.linear * share, .angular = correction.angular * share};
}

}  // namespace

template <class Job>
void IslandSolver::for_each(std::span<const Index> bodies, const Job& job) {
    workers_->for_ranges(bodies.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (const Index body : bodies.subspan(begin, end - begin)) job(body);
    });
}

template <class Visit>
void IslandSolver::for_edges(const ConstraintGraph::Group& group, const Visit& visit) const {
    for (const Index edge : group.joints) visit(graph_.joints()[edge]);
    for (const Index edge : group.contacts) visit(graph_.contacts()[edge]);
}

void IslandSolver::run(WorldState& world, Workers& workers, const SolveScope& scope, Movement& movement) {
    world_ = &world, workers_ = &workers, scope_ = scope, movement_ = &movement;
    graph_.build(world, workers, scope, movement.paths);
    reserve_with_slack(solver_indices_, world.awake.size());
    reserve_with_slack(acted_on_, world.awake.size() + 1);
    solver_indices_.resize(std::max(solver_indices_.size(), world.awake.size()), no_index);
    for (const ConstraintGraph::Group& group : graph_.groups()) {
        if (group.settings.collision_steps == 1) solve(group);
    }
    for_each(scope.bodies, [&](Index body) {
        const ConstraintGraph::Node& node = graph_.node(body);
        movement.paths[body].must_sweep |= node.must_sweep;
        if (node.jointed && node.constrained && is_large_island(graph_.node(node.root)))
            movement.paths[body].large_island = node.root;
        if (!node.constrained) move_freely(body);
    });
    if (graph_.vehicles().empty()) return;
    charge_afterward(world, [&](const auto& charge) {
        for (VehicleSolver& vehicle : graph_.vehicles()) charge(vehicle.slot(), no_index, vehicle.take_work());
    });
}

void IslandSolver::move_freely(Index index) {
    Body& body = body_at(index);
    Path& path = movement_->paths[index];
    body.flying = body.is_dynamic(), body.leans = false;
    body.supports = {};
    if (body.is_dynamic()) {
        fly(*world_, world_->awake[index], scope_.duration);
        path.end_in_flight(body, scope_.duration);
        path.jumped = true;
    } else {
        glide(body, scope_.duration);
        path.end_straight(body, body.spin * static_cast<float>(scope_.duration), scope_.duration);
    }
}

void IslandSolver::solve(const ConstraintGraph::Group& group) {
    const IslandSettings settings = group.settings;
    members_.clear();
    for (const Index body : group.bodies) add_member(body);
    for_edges(group, [&](const auto& edge) {
        if (!edge.both_dynamic) add_member(edge.a), add_member(edge.b);
    });

    solver_.clear(settings.turning);
    solver_.add_bodies(members_.size());
    for_each(members_, [&](Index body) { load_body(body); });
    for_edges(group, [&](const auto& edge) { add(edge); });
    wheels_.clear();
    for (const Index vehicle : group.vehicles) add(graph_.vehicles()[vehicle]);
    if (settings.turning) {
        for (const Manifold* manifold : graph_.exact_contacts()) solver_.solve_exactly(*manifold);
    }
    // A short collision step needs no shorter substeps than a whole step gets at the highest substep level.
    const int substeps = std::min(substeps_in(scope_.duration) << settings.substep_level,
                                  std::max(substeps_in(scope_.duration * (1 << IslandSettings::max_substep_level)),
                                           scope_.whole ? 1 << IslandSettings::max_substep_level : 1));
    solver_.step({static_cast<float>(scope_.duration), substeps, world_->settings.bounce_threshold, settings.bounces,
                  world_->flat(), settings.carried},
                 *workers_, group.vehicles.empty() ? nullptr : &wheels_);

    acted_on_.assign(members_.size() + 1, 0);
    mark_acted_on(group.contacts);
    for_edges(group, [&](const auto& edge) { record_result(edge); });
    for (const Index vehicle : group.vehicles) record_result(graph_.vehicles()[vehicle]);
    for_each(group.bodies, [&](Index body) { store_body(body, settings); });
    for (const Index body : members_) solver_indices_[body] = no_index;
    charge_for(group, static_cast<Work>(substeps));
}

void IslandSolver::charge_for(const ConstraintGraph::Group& group, Work substeps) const {
    charge_afterward(*world_, [&](const auto& charge) {
        for (const Index edge : group.contacts) {
            const Contact& contact = world_->contacts[graph_.contacts()[edge].owner];
            charge(contact.a, contact.b, substeps * work_of::manifold_substep);
        }
        for (const Index edge : group.joints) {
            constexpr Index large_articulation = 100;
            const ConstraintGraph::Edge<JointConstraint>& link = graph_.joints()[edge];
            const bool lone = graph_.node(graph_.node(link.dynamic_body).root).joints > large_articulation;
            const Joint& joint = world_->joints[link.owner];
            charge(joint.a.body, joint.b.body,
                   substeps * (lone ? work_of::lone_joint_substep : work_of::joint_substep));
        }
    });
}

void IslandSolver::add_member(Index body) {
    if (body == no_index || solver_indices_[body] != no_index) return;
    members_.push_back(body);
    solver_indices_[body] = static_cast<Index>(members_.size());
}

void IslandSolver::load_body(Index index) {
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

void IslandSolver::add(const ConstraintGraph::Edge<Manifold>& edge) {
    solver_.add({solver_index(edge.a), solver_index(edge.b), edge.constraint}, edge.kind);
}

void IslandSolver::add(const ConstraintGraph::Edge<JointConstraint>& edge) {
    solver_.add({solver_index(edge.a), solver_index(edge.b), edge.constraint});
}

void IslandSolver::add(VehicleSolver& vehicle) {
    vehicle.bind([&](Index slot) {
        const Index body = graph_.solved_body(*world_, slot);
        return body == no_index ? no_index : solver_index(body);
    });
    wheels_.add(vehicle);
}

void IslandSolver::mark_acted_on(std::span<const Index> contacts) {
    const auto& edges = graph_.contacts();
    workers_->for_ranges(contacts.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            constexpr std::size_t prefetch_distance = 12;
            if (i + prefetch_distance < end) prefetch(edges[contacts[i + prefetch_distance]].constraint->impulse);
            const ConstraintGraph::Edge<Manifold>& edge = edges[contacts[i]];
            if (edge.constraint->impulse <= 0) continue;
            const std::uint8_t marks = edge.both_dynamic ? acted | leans : acted;
            for (const Index body : {edge.a, edge.b}) {
                std::atomic_ref mark(acted_on_[solver_index(body)]);
                if ((mark.load(std::memory_order_relaxed) & marks) != marks)
                    mark.fetch_or(marks, std::memory_order_relaxed);
            }
        }
    });
}

void IslandSolver::record_result(const ConstraintGraph::Edge<JointConstraint>& edge) {
    if (edge.constraint->intact == 0) movement_->broken_joints.push_back(edge.owner);
    acted_on_[solver_index(edge.a)] |= acted, acted_on_[solver_index(edge.b)] |= acted;
    const bool towed = !edge.both_dynamic && edge.a != no_index && edge.b != no_index;
    if (towed || is_driven(*edge.constraint)) body_at(edge.dynamic_body).still_time = 0;
}

void IslandSolver::record_result(const ConstraintGraph::Edge<Manifold>& edge) {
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

void IslandSolver::record_result(const VehicleSolver& vehicle) {
    const Index chassis = world_->activity[vehicle.slot()].awake_index;
    for (std::size_t i = 0; i < vehicle.grounds().size(); ++i) {
        if (!vehicle.pressed_on(i)) continue;
        const Ground& ground = vehicle.grounds()[i];
        acted_on_[solver_index(chassis)] |= acted;
        if (const Index body = graph_.solved_body(*world_, ground.slot); body != no_index) {
            acted_on_[solver_index(chassis)] |= leans, acted_on_[solver_index(body)] |= acted | leans;
        } else if (ground.moves && !world_->activity[ground.slot].dynamic) {
            body_at(chassis).still_time = 0;  // A kinematic body is carrying it.
        }
    }
}

void IslandSolver::store_body(Index index, IslandSettings settings) {
    const Index slot = world_->awake[index], member = solver_index(index);
    Body& body = world_->bodies[slot];
    const Shape& shape = world_->shape(slot);
    Path& path = movement_->paths[index];
    const auto duration = static_cast<float>(scope_.duration);
    const Mobility& mobility = solver_.mobility(member);
    const Twist correction = graph_.node(index).jointed ? limit_correction(solver_.correction(member), mobility, shape)
                                                        : solver_.correction(member);
    const bool corrected = correction.linear != Vec3{} || correction.angular != Vec3{};
    body.substep_level = settings.substep_level;
    if (acted_on_[member] == 0 && !corrected) {
        // None of its contacts applied an impulse, so it flies exactly as if it had none.
        body.velocity = path.velocity, body.spin = path.spin;
        move_freely(index);
        return;
    }

    const Twist &moved = solver_.displacement(member), &velocity = solver_.velocity(member);
    const Vec3 turn = from_solver(mobility, moved.angular + correction.angular) + Vec3{};
    const float farthest = (world_->settings.max_speed + max_push_speed) * duration;
    body.center += limit_length(widen(moved.linear + correction.linear), farthest) + DVec3{};
    if (world_->flat()) body.center.z = 0;
    body.velocity = widen(velocity.linear);
    if (settings.turning) {
        turn_with(body, shape, solver_.inertia_frame(member), velocity.angular);
        if (corrected) body.rotation = turned(body.rotation, from_solver(mobility, correction.angular));
        limit_motion(*world_, body);
    } else {
        body.spin = from_solver(mobility, velocity.angular);
        limit_motion(*world_, body);
        turn_to(body, shape, turned(body.rotation, turn), duration);
    }
    damp(body, scope_.duration / 2);
    body.flying = false, body.leans = (acted_on_[member] & leans) != 0;
    path.end_straight(body, turn, scope_.duration, world_->settings.gravity * body.gravity_scale);
    path.jumped |= corrected;
    if (body.leans) path.last_lean = path.until;
    if (corrected &&
        is_depenetrating(correction.linear, from_solver(mobility, correction.angular), shape.outer_radius, duration))
        body.still_time = 0;
}

}  // namespace tumble::physics
