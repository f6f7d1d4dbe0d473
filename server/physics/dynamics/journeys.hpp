#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/query.hpp"

// A journey is a kinematic body's move to a pose, which World::move_to starts.
namespace tumble::physics {

void start_journey(WorldState& world, Index slot, const Pose& pose, std::uint32_t ticks);
/// Replaces any journey of that body, and leaves its velocity until the next step.
void set_journey(WorldState& world, const Journey& journey);
/// The body keeps its velocity.
void cancel_journey(WorldState& world, Index slot);

/// Gives each body the velocity that takes it to its pose in the steps that are left.
void steer_journeys(WorldState& world);
/// Counts the step, and stops the bodies that have arrived.
void finish_journeys(WorldState& world);

}  // namespace tumble::physics
