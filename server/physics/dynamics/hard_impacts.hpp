#pragma once

#include <span>
#include <vector>

#include "server/physics/dynamics/constraint_graph.hpp"

namespace tumble::physics {

/// Finds the manifolds around each hard impact, which must be solved exactly. An iterative solver passes an impulse
/// through a light body only slowly, and meanwhile the soft contacts store the impact like springs and later give it
/// back.
void find_hard_impacts(WorldState& world, const ConstraintGraph& graph, std::span<ConstraintGraph::Node> nodes,
                       std::vector<ConstraintGraph::ExactContact>& exact);

}  // namespace tumble::physics
