#pragma once

#include <vector>

#include "server/physics/dynamics/constraint_graph.hpp"
#include "server/physics/dynamics/path.hpp"
#include "server/physics/solver/solver.hpp"
#include "server/physics/vehicle/wheel_constraints.hpp"

namespace tumble::physics {

/// Moves a body that no constraint acts on, and ends a segment of its path.
void move_freely(WorldState& world, Index slot, Path& path, double duration);

int substeps_for(const SolveScope& scope, IslandSettings settings);

/// Takes one group of islands through the solver. It writes only to that group's bodies and constraints, so several
/// can run at once. It keeps no state between uses except allocated memory.
class GroupSolver {
public:
    struct Context {
        WorldState& world;
        Workers& workers;
        const SolveScope& scope;
        Paths& paths;
        ConstraintGraph& graph;
    };

    void run(const Context& context, const ConstraintGraph::Group& group);

private:
    template <class Job>
    void for_each(std::span<const Index> bodies, const Job& job);
    template <class Visit>
    void for_edges(const ConstraintGraph::Group& group, const Visit& visit) const;

    Body& body_at(Index awake_index) { return world_->bodies[world_->awake[awake_index]]; }
    [[nodiscard]] Index solver_index(Index body) const {
        return body == no_index ? Solver::fixed_body : solver_indices_[body];
    }

    [[nodiscard]] bool is_fine(const ConstraintGraph::ContactEdge& edge) const;
    Index choose_members(const ConstraintGraph::Group& group);
    [[nodiscard]] SolveSettings settings_for(const ConstraintGraph::Group& group, Index first_coarse_body) const;
    void add_member(Index body);
    void load_body(Index index);
    void add(const ConstraintGraph::ContactEdge& edge);
    void add(const ConstraintGraph::JointEdge& edge);
    void add(VehicleSolver& vehicle);
    void mark_acted_on(std::span<const Index> contacts);
    void record_result(const ConstraintGraph::JointEdge& edge);
    void record_result(const ConstraintGraph::ContactEdge& edge);
    void record_result(const VehicleSolver& vehicle);
    void store_body(Index index);

    WorldState* world_ = nullptr;
    Workers* workers_ = nullptr;
    Paths* paths_ = nullptr;
    ConstraintGraph* graph_ = nullptr;
    SolveScope scope_;
    IslandSettings settings_;

    Solver solver_;
    WheelConstraints wheels_;
    std::vector<Index> members_;          ///< The solver's bodies after the fixed one.
    std::vector<Index> solver_indices_;   ///< Indexed like the awake list. All `no_index` between solves.
    std::vector<std::uint8_t> acted_on_;  ///< By solver index.
};

}  // namespace tumble::physics
