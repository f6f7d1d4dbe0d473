#pragma once

#include <span>
#include <vector>

#include "server/physics/dynamics/constraint_graph.hpp"

namespace tumble::physics {

/// Iterating passes an impulse through a light body only a little at a time. Meanwhile the contacts store the impact
/// like springs, and later give it back. This lists the manifolds around each such impact, to be solved exactly.
void find_hard_impacts(WorldState& world, const ConstraintGraph& graph, std::span<ConstraintGraph::Node> nodes,
                       std::vector<Manifold*>& exact);

}  // namespace tumble::physics
