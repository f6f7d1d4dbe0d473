#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/workers.hpp"

// The broad phase. Which pairs exist depends only on the bodies' boxes, and their order only on slots, so the kind of
// tree never shows in a result.
namespace tumble::physics {

/// Up to this speed, a body's box covers its whole move in a step, so it has a contact with all that it can hit, m/s.
constexpr float max_speculative_speed = 60;

Bounds bounds_of(const WorldState& world, Index slot);

/// Computes a body's expected motion, and gives it a new broad-phase box if the old one no longer fits. True if the box
/// changed. It writes only to that body, so it can run in parallel.
bool plan_motion(WorldState& world, Index slot);

/// Passes a body's new box on to its tree.
void move_in_tree(WorldState& world, Index slot);
void add_to_tree(WorldState& world, Index slot);

/// Removes an enabled body's contacts, for the next step to find them anew. What it still touches then has no events.
void find_pairs_again(WorldState& world, Index slot);

/// Makes a contact for each pair whose boxes have come to overlap.
void find_new_pairs(WorldState& world, Workers& workers);

}  // namespace tumble::physics
