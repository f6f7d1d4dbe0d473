#pragma once

#include <span>

#include "server/physics/dynamics/constraint_graph.hpp"

// Chooses how finely each island is stepped. The choices are stored in the settings of the island's root node.
namespace tumble::physics {

/// The cap on an island's body count times its collision steps.
constexpr Index collision_step_budget = 192;

/// Whether an island, given by its root, is too large for more than one collision step.
inline bool is_large_island(const ConstraintGraph::Node& root) { return 2 * root.size > collision_step_budget; }

/// In an island of more bodies than this, the small errors of one contact are lost among those of the others.
constexpr Index heap_size = 32;

/// Whether an island is like a limp ragdoll or a chain. It gives way to a blow, so how one part is hit matters little.
inline bool is_floppy(const ConstraintGraph::Node& root) {
    return root.ball_joints >= 5 && !root.driven && 3 * root.heaviest < root.total_mass;
}

/// The part of a body's spin that moves its outline, rad/s. Spin about an axis of symmetry does not count.
float swing_of(const WorldState& world, Index slot);

/// Sets a joint's `strain`, which exceeds 1 if `substep` is too long to follow its bodies, and grows with the square of
/// the substep. Its `span_strain` also counts what longer substeps than the usual ones would follow badly.
void measure_strain(const WorldState& world, float substep, ConstraintGraph::JointEdge& edge);

/// Raises the substep level of islands in which a body bears far more than its own weight, or spins fast on a joint.
/// More substeps make contacts stiffer. A calm island that has only joints gets fewer than the usual number.
void choose_substeps(const WorldState& world, const ConstraintGraph& graph, const SolveScope& scope,
                     std::span<ConstraintGraph::Node> nodes);

/// A manifold assumes a fixed plane and fixed lever arms. Where those would change much within a step, this gives a
/// small island several collision steps.
void choose_collision_steps(const WorldState& world, const ConstraintGraph& graph,
                            std::span<ConstraintGraph::Node> nodes);

}  // namespace tumble::physics
