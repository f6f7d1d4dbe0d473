#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/query.hpp"

// Kinematic bodies that move to a pose.
namespace tumble::physics {

void start_journey(WorldState& world, Index slot, const Pose& pose, std::uint32_t ticks);
/// The body keeps its velocity.
void cancel_journey(WorldState& world, Index slot);

/// Gives each body the velocity that takes it to its pose in the steps that are left.
void steer_journeys(WorldState& world);
/// Counts the step, and stops the bodies that have arrived.
void finish_journeys(WorldState& world);

}  // namespace tumble::physics
