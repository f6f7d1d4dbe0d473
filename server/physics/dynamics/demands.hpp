#pragma once

#include <span>

#include "server/physics/dynamics/constraint_graph.hpp"

// How finely each island must be stepped. These raise the demands of the islands' roots.
namespace tumble::physics {

/// An island's bodies times its slices are at most this many.
constexpr Index slice_budget = 192;

/// Whether an island, given by its root, is too large for slices.
inline bool is_heap(const ConstraintGraph::Node& root) { return 2 * root.size > slice_budget; }

/// The spin that moves a body's outline, rad/s. That about an axis of symmetry does not.
float swing_of(const WorldState& world, Index slot);

/// More substeps make contacts stiffer, for a body that bears far more than its own weight, and follow a fast spin.
void demand_substeps(const WorldState& world, const ConstraintGraph& graph, const Scope& scope,
                     std::span<ConstraintGraph::Node> nodes);

/// A manifold stands for a plane and for fixed levers. Where those would change much within the step, a small island
/// takes it in slices.
void demand_slices(const WorldState& world, const ConstraintGraph& graph, std::span<ConstraintGraph::Node> nodes);

}  // namespace tumble::physics
