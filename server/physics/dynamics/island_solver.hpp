#pragma once

#include <vector>

#include "server/physics/dynamics/constraint_graph.hpp"
#include "server/physics/dynamics/motion.hpp"

namespace tumble::physics {

/// Moves the bodies of a scope through the solver or in free flight, and ends a segment of each one's path. It keeps no
/// state between uses except allocated memory.
class IslandSolver {
public:
    /// Skips the islands that need several collision steps, which the caller must move.
    void run(WorldState& world, Workers& workers, const SolveScope& scope, Movement& movement);

    ConstraintGraph& graph() { return graph_; }

private:
    void solve_groups(WorldState& world, Workers& workers, const SolveScope& scope, Paths& paths);
    void charge_for(const WorldState& world, const SolveScope& scope, const ConstraintGraph::Group& group) const;

    ConstraintGraph graph_;
    std::vector<const ConstraintGraph::Group*> small_groups_;
};

}  // namespace tumble::physics
