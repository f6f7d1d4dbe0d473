#pragma once

#include "server/physics/dynamics/world_state.hpp"

namespace tumble::physics {

/// Adds buoyancy and drag to the step's force and torque on each awake dynamic body.
void apply_water(WorldState& world);

/// The mean acceleration that buoyancy and drag give a body in this step, if it has this mass and velocity and cannot
/// turn. It is zero out of water.
Vec3 water_acceleration(const WorldState& world, Index slot, float mass, Vec3 velocity);

}  // namespace tumble::physics
