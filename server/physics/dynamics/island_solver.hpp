#pragma once

#include <vector>

#include "server/physics/dynamics/constraint_graph.hpp"
#include "server/physics/dynamics/motion.hpp"
#include "server/physics/solver/solver.hpp"
#include "server/physics/support/work.hpp"
#include "server/physics/vehicle/wheel_constraints.hpp"

namespace tumble::physics {

/// Moves the bodies of a scope through the solver or in free flight, and ends a segment of each one's path. It keeps no
/// state between uses except allocated memory.
class IslandSolver {
public:
    /// Skips the islands that need several collision steps, which the caller must move.
    void run(WorldState& world, Workers& workers, const SolveScope& scope, Movement& movement);

    ConstraintGraph& graph() { return graph_; }

private:
    template <class Job>
    void for_each(std::span<const Index> bodies, const Job& job);
    template <class Visit>
    void for_edges(const ConstraintGraph::Group& group, const Visit& visit) const;

    Body& body_at(Index awake_index) { return world_->bodies[world_->awake[awake_index]]; }
    [[nodiscard]] Index solver_index(Index body) const {
        return body == no_index ? Solver::fixed_body : solver_indices_[body];
    }

    void move_freely(Index index);
    void solve(const ConstraintGraph::Group& group);
    void charge_for(const ConstraintGraph::Group& group, Work substeps) const;
    void add_member(Index body);
    void load_body(Index index);
    void add(const ConstraintGraph::Edge<Manifold>& edge);
    void add(const ConstraintGraph::Edge<JointConstraint>& edge);
    void add(VehicleSolver& vehicle);
    void mark_acted_on(std::span<const Index> contacts);
    void record_result(const ConstraintGraph::Edge<JointConstraint>& edge);
    void record_result(const ConstraintGraph::Edge<Manifold>& edge);
    void record_result(const VehicleSolver& vehicle);
    void store_body(Index index, IslandSettings settings);

    WorldState* world_ = nullptr;
    Workers* workers_ = nullptr;
    Movement* movement_ = nullptr;
    SolveScope scope_;

    ConstraintGraph graph_;
    Solver solver_;
    WheelConstraints wheels_;
    std::vector<Index> members_;          ///< The solver's bodies after the fixed one: dynamic, then kinematic.
    std::vector<Index> solver_indices_;   ///< Indexed like the awake list. All `no_index` between solves.
    std::vector<std::uint8_t> acted_on_;  ///< By solver index.
};

}  // namespace tumble::physics
