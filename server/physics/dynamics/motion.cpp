#include "tumble/physics/dynamics/motion.hpp"

#include <algorithm>
#include <atomic>

#include "tumble/physics/dynamics/constraint_graph.hpp"
#include "tumble/physics/dynamics/flight.hpp"
#include "tumble/physics/dynamics/inertia.hpp"
#include "tumble/physics/joints/joints.hpp"
#include "tumble/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

constexpr std::size_t bodies_per_job = 256;

class Mover {
public:
    void run(WorldState& world, Workers& workers, Islands& islands, std::vector<Path>& paths) {
        world_ = &world, workers_ = &workers, paths_ = &paths;
        paths.resize(world.awake.size());
        for_each(world.awake.size(), [&](Index body) { begin_path(body); });
        graph_.build(world, workers, islands, paths);

        overloaded_.clear();
        reserve_amply(solver_indices_, world.awake.size());
        reserve_amply(acted_on_, world.awake.size() + 1);
        solver_indices_.assign(world.awake.size(), no_index);
        for (const Demand demand : graph_.demands()) solve(demand);
        for_each(world.awake.size(), [&](Index body) {
            if (!graph_.demand_of(body)) move_freely(body);
        });
    }

    [[nodiscard]] std::span<const Index> overloaded_joints() const { return overloaded_; }

private:
    template <class Job>
    void for_each(std::size_t count, const Job& job) {
        workers_->for_ranges(count, bodies_per_job, [&](std::size_t begin, std::size_t end) {
            for (auto i = static_cast<Index>(begin); i < end; ++i) job(i);
        });
    }

    Body& body_at(Index awake_index) { return world_->bodies[world_->awake[awake_index]]; }

    void begin_path(Index index) {
        Body& body = body_at(index);
        (*paths_)[index].begin_step(body);
        body.flying = body.is_dynamic();
        body.supports = {};
    }

    void move_freely(Index index) {
        Body& body = body_at(index);
        Path& path = (*paths_)[index];
        const double tick = world_->tick_length();
        if (body.is_dynamic()) {
            fly(*world_, world_->awake[index], tick);
            path.end_in_flight(body, tick);
            path.jumped = true;
        } else {
            glide(body, tick);
            path.end_straight(body, body.spin * static_cast<float>(tick), tick);
        }
    }

    template <class Visit>
    void for_edges(Demand demand, const Visit& visit) const {
        const bool only_demand = graph_.demands().size() == 1;
        const auto visit_all = [&](const auto& edges) {
            for (const auto& edge : edges) {
                if (only_demand || graph_.demand_of(edge.mover) == demand) visit(edge);
            }
        };
        visit_all(graph_.joints());
        visit_all(graph_.contacts());
    }

    void solve(Demand demand) {
        members_.clear();
        for (Index body = 0; body < solver_indices_.size(); ++body) {
            if (graph_.demand_of(body) == demand) enrol(body);
        }
        const std::size_t dynamic_count = members_.size();
        for_edges(demand, [&](const auto& edge) {
            if (!edge.ties) enrol(edge.a), enrol(edge.b);
        });

        solver_.clear();
        solver_.add_bodies(members_.size());
        for_each(members_.size(), [&](Index member) { load_body(members_[member]); });
        for_edges(demand, [&](const auto& edge) {
            solver_.add({solver_index(edge.a), solver_index(edge.b), edge.constraint}, edge.kind);
        });

        const double tick = world_->tick_length();
        const int substeps = world_->least_substeps() << demand.effort;
        solver_.step({static_cast<float>(tick), substeps, world_->settings.bounce_threshold, demand.bounces},
                     *workers_);

        acted_on_.assign(members_.size() + 1, 0);
        mark_acted_on(demand);
        for_edges(demand, [&](const auto& edge) { note_result(edge); });
        for_each(dynamic_count, [&](Index member) { store_body(members_[member], demand); });
        for (const Index body : members_) solver_indices_[body] = no_index;
    }

    void enrol(Index body) {
        if (body == no_index || solver_indices_[body] != no_index) return;
        members_.push_back(body);
        solver_indices_[body] = static_cast<Index>(members_.size());
    }

    [[nodiscard]] Index solver_index(Index body) const {
        return body == no_index ? Solver::fixed_body : solver_indices_[body];
    }

    void load_body(Index index) {
        const Index slot = world_->awake[index];
        Body& body = world_->bodies[slot];
        std::optional<Vec3> acceleration;
        if (body.is_dynamic()) {
            acceleration = mean_acceleration(*world_, slot);
            damp(body, world_->tick_length() / 2);
        }
        solver_.set_body(solver_index(index), to_solver(body, world_->shape(slot), acceleration));
    }

    void mark_acted_on(Demand demand) {
        const auto& edges = graph_.contacts();
        workers_->for_ranges(edges.size(), 1024, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                constexpr std::size_t lead = 12;
                if (i + lead < end) prefetch(edges[i + lead].constraint->impulse);
                if (graph_.demand_of(edges[i].mover) != demand || edges[i].constraint->impulse <= 0) continue;
                for (const Index body : {edges[i].a, edges[i].b}) {
                    std::atomic_ref mark(acted_on_[solver_index(body)]);
                    if (mark.load(std::memory_order_relaxed) == 0) mark.store(1, std::memory_order_relaxed);
                }
            }
        });
    }

    void note_result(const ConstraintGraph::Edge<Linkage>& edge) {
        if (edge.constraint->load > world_->joints[edge.owner].break_force) overloaded_.push_back(edge.owner);
        acted_on_[solver_index(edge.a)] = acted_on_[solver_index(edge.b)] = 1;
        const bool towed = !edge.ties && edge.a != no_index && edge.b != no_index;
        if (towed || is_driven(*edge.constraint)) body_at(edge.mover).still_time = 0;
    }

    void note_result(const ConstraintGraph::Edge<Manifold>& edge) {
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

    void store_body(Index index, Demand demand) {
        const Index slot = world_->awake[index], member = solver_index(index);
        Body& body = world_->bodies[slot];
        Path& path = (*paths_)[index];
        const double tick = world_->tick_length();
        const Mobility& mobility = solver_.mobility(member);
        const Twist& shove = solver_.shove(member);
        const bool shoved = shove.linear != Vec3{} || shove.angular != Vec3{};
        body.effort = demand.effort;
        if (acted_on_[member] == 0 && !shoved) {
            // Its contacts were only near, and a near miss changes nothing.
            body.velocity = path.velocity, body.spin = path.spin;
            move_freely(index);
            return;
        }

        const Twist& moved = solver_.displacement(member);
        const Vec3 turn = from_solver(mobility, moved.angular + shove.angular) + Vec3{};
        const float farthest = (world_->settings.max_speed + max_push_speed) * static_cast<float>(tick);
        body.center += limit_length(widen(moved.linear + shove.linear), farthest) + DVec3{};
        if (world_->flat()) body.center.z = 0;
        body.velocity = widen(solver_.velocity(member).linear);
        body.spin = from_solver(mobility, solver_.velocity(member).angular);
        limit_motion(*world_, body);
        const std::optional<Quat> exact = solver_.turn(member);
        const Quat rotation = exact ? turned(normalized(*exact * body.rotation), from_solver(mobility, shove.angular))
                                    : turned(body.rotation, turn);
        turn_to(body, world_->shape(slot), rotation, static_cast<float>(tick));
        damp(body, tick / 2);
        body.flying = false;
        path.end_straight(body, turn, tick);
        path.jumped = shoved;
        if (shoved && is_working_free(shove.linear, from_solver(mobility, shove.angular),
                                      world_->shape(slot).outer_radius, static_cast<float>(tick)))
            body.still_time = 0;
    }

    WorldState* world_ = nullptr;
    Workers* workers_ = nullptr;
    std::vector<Path>* paths_ = nullptr;

    ConstraintGraph graph_;
    Solver solver_;
    std::vector<Index> overloaded_;
    std::vector<Index> members_;          ///< The solver's bodies after the fixed one: dynamic, then kinematic.
    std::vector<Index> solver_indices_;   ///< By place in the awake list.
    std::vector<std::uint8_t> acted_on_;  ///< By solver index.
};

}  // namespace

std::span<const Index> move_bodies(WorldState& world, Workers& workers, Islands& islands, std::vector<Path>& paths) {
    thread_local Mover mover;
    mover.run(world, workers, islands, paths);
    return mover.overloaded_joints();
}

}  // namespace tumble::physics
