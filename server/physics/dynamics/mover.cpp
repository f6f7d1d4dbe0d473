#include "server/physics/dynamics/mover.hpp"

#include <algorithm>
#include <atomic>

#include "server/physics/dynamics/demands.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// The bits of `acted_on_`.
constexpr std::uint8_t acted = 1, leans = 2;

/// A shove moves one body alone. Its joints take the rest along in the next step, and until then are open by as much.
Twist gentle(const Twist& shove, const Mobility& mobility, const Shape& shape) {
    constexpr float farthest = 0.008F;  // m
    const float size = length(shove.linear) + length(from_solver(mobility, shove.angular)) * shape.outer_radius;
    const float share = farthest / std::max(size, farthest);
    return {.linear = shove.linear * share, .angular = shove.angular * share};
}

}  // namespace

template <class Job>
void Mover::for_each(std::span<const Index> bodies, const Job& job) {
    workers_->for_ranges(bodies.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (const Index body : bodies.subspan(begin, end - begin)) job(body);
    });
}

template <class Visit>
void Mover::for_edges(const ConstraintGraph::Group& group, const Visit& visit) const {
    for (const Index edge : group.joints) visit(graph_.joints()[edge]);
    for (const Index edge : group.contacts) visit(graph_.contacts()[edge]);
}

void Mover::run(WorldState& world, Workers& workers, const Scope& scope, Movement& movement) {
    world_ = &world, workers_ = &workers, scope_ = scope, movement_ = &movement;
    graph_.build(world, workers, scope);
    reserve_amply(solver_indices_, world.awake.size());
    reserve_amply(acted_on_, world.awake.size() + 1);
    solver_indices_.resize(std::max(solver_indices_.size(), world.awake.size()), no_index);
    for (const ConstraintGraph::Group& group : graph_.groups()) {
        if (group.demand.slices == 1) solve(group);
    }
    for_each(scope.bodies, [&](Index body) {
        const ConstraintGraph::Node& node = graph_.node(body);
        movement.paths[body].must_sweep |= node.must_sweep;
        if (node.jointed && node.bound && is_heap(graph_.node(node.root))) movement.paths[body].heap = node.root;
        if (!node.bound) move_freely(body);
    });
}

void Mover::move_freely(Index index) {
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

void Mover::solve(const ConstraintGraph::Group& group) {
    const Demand demand = group.demand;
    members_.clear();
    for (const Index body : group.bodies) enrol(body);
    for_edges(group, [&](const auto& edge) {
        if (!edge.ties) enrol(edge.a), enrol(edge.b);
    });

    solver_.clear(demand.turning);
    solver_.add_bodies(members_.size());
    for_each(members_, [&](Index body) { load_body(body); });
    for_edges(group, [&](const auto& edge) { add(edge); });
    if (demand.turning) {
        for (const Manifold* manifold : graph_.exact_contacts()) solver_.solve_exactly(*manifold);
    }
    // A short slice needs no shorter substeps than the most effort gives a whole step.
    const int substeps = std::min(
        substeps_in(scope_.duration) << demand.effort,
        std::max(substeps_in(scope_.duration * (1 << Demand::max_effort)), scope_.whole ? 1 << Demand::max_effort : 1));
    solver_.step({static_cast<float>(scope_.duration), substeps, world_->settings.bounce_threshold, demand.bounces,
                  world_->flat(), demand.carried},
                 *workers_);

    acted_on_.assign(members_.size() + 1, 0);
    mark_acted_on(group.contacts);
    for_edges(group, [&](const auto& edge) { note_result(edge); });
    for_each(group.bodies, [&](Index body) { store_body(body, demand); });
    for (const Index body : members_) solver_indices_[body] = no_index;
}

void Mover::enrol(Index body) {
    if (body == no_index || solver_indices_[body] != no_index) return;
    members_.push_back(body);
    solver_indices_[body] = static_cast<Index>(members_.size());
}

void Mover::load_body(Index index) {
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

void Mover::add(const ConstraintGraph::Edge<Manifold>& edge) {
    solver_.add({solver_index(edge.a), solver_index(edge.b), edge.constraint}, edge.kind);
}

void Mover::add(const ConstraintGraph::Edge<Linkage>& edge) {
    solver_.add({solver_index(edge.a), solver_index(edge.b), edge.constraint});
}

void Mover::mark_acted_on(std::span<const Index> contacts) {
    const auto& edges = graph_.contacts();
    workers_->for_ranges(contacts.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            constexpr std::size_t lead = 12;
            if (i + lead < end) prefetch(edges[contacts[i + lead]].constraint->impulse);
            const ConstraintGraph::Edge<Manifold>& edge = edges[contacts[i]];
            if (edge.constraint->impulse <= 0) continue;
            const std::uint8_t marks = edge.ties ? acted | leans : acted;
            for (const Index body : {edge.a, edge.b}) {
                std::atomic_ref mark(acted_on_[solver_index(body)]);
                if ((mark.load(std::memory_order_relaxed) & marks) != marks)
                    mark.fetch_or(marks, std::memory_order_relaxed);
            }
        }
    });
}

void Mover::note_result(const ConstraintGraph::Edge<Linkage>& edge) {
    if (edge.constraint->intact == 0) movement_->broken_joints.push_back(edge.owner);
    acted_on_[solver_index(edge.a)] |= acted, acted_on_[solver_index(edge.b)] |= acted;
    const bool towed = !edge.ties && edge.a != no_index && edge.b != no_index;
    if (towed || is_driven(*edge.constraint)) body_at(edge.mover).still_time = 0;
}

void Mover::note_result(const ConstraintGraph::Edge<Manifold>& edge) {
    const Manifold& manifold = *edge.constraint;
    if (edge.ties || manifold.impulse <= 0) return;
    const Contact& contact = world_->contacts[edge.owner];
    const bool a_moves = edge.mover == edge.a;
    Body& body = body_at(edge.mover);
    if ((a_moves ? edge.b : edge.a) != no_index) body.still_time = 0;  // A kinematic body is carrying it.
    Support& least = *std::ranges::min_element(body.supports, {}, &Support::load);
    if (manifold.load <= least.load) return;
    least = {a_moves ? contact.b : contact.a, a_moves ? -manifold.normal : manifold.normal,
             std::min(manifold.least_gap, 0.0F), manifold.load};
}

void Mover::store_body(Index index, Demand demand) {
    const Index slot = world_->awake[index], member = solver_index(index);
    Body& body = world_->bodies[slot];
    const Shape& shape = world_->shape(slot);
    Path& path = movement_->paths[index];
    const auto duration = static_cast<float>(scope_.duration);
    const Mobility& mobility = solver_.mobility(member);
    const Twist shove =
        graph_.node(index).jointed ? gentle(solver_.shove(member), mobility, shape) : solver_.shove(member);
    const bool shoved = shove.linear != Vec3{} || shove.angular != Vec3{};
    body.effort = demand.effort;
    if (acted_on_[member] == 0 && !shoved) {
        // Its contacts were only near, and a near miss changes nothing.
        body.velocity = path.velocity, body.spin = path.spin;
        move_freely(index);
        return;
    }

    const Twist &moved = solver_.displacement(member), &velocity = solver_.velocity(member);
    const Vec3 turn = from_solver(mobility, moved.angular + shove.angular) + Vec3{};
    const float farthest = (world_->settings.max_speed + max_push_speed) * duration;
    body.center += limit_length(widen(moved.linear + shove.linear), farthest) + DVec3{};
    if (world_->flat()) body.center.z = 0;
    body.velocity = widen(velocity.linear);
    if (demand.turning) {
        turn_with(body, shape, solver_.rotor(member), velocity.angular);
        if (shoved) body.rotation = turned(body.rotation, from_solver(mobility, shove.angular));
        limit_motion(*world_, body);
    } else {
        body.spin = from_solver(mobility, velocity.angular);
        limit_motion(*world_, body);
        turn_to(body, shape, turned(body.rotation, turn), duration);
    }
    damp(body, scope_.duration / 2);
    body.flying = false, body.leans = (acted_on_[member] & leans) != 0;
    path.end_straight(body, turn, scope_.duration, world_->settings.gravity * body.gravity_scale);
    path.jumped |= shoved;
    if (body.leans) path.last_lean = path.until;
    if (shoved && is_working_free(shove.linear, from_solver(mobility, shove.angular), shape.outer_radius, duration))
        body.still_time = 0;
}

}  // namespace tumble::physics
