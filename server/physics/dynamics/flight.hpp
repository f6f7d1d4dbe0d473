#pragma once

#include "server/physics/dynamics/world_state.hpp"

// How a body moves when no constraint acts on it.
namespace tumble::physics {

/// Sums this step's forces and torques on each body, and removes those that have expired.
void apply_pushes(WorldState& world);

/// Cuts a body's summed force and torque down so that they cannot overflow the sums of a step.
void limit_pushes(Body& body);

/// The acceleration from gravity, fields and this step's forces, for the body at `center` with `velocity`.
DVec3 acceleration_at(const WorldState& world, Index slot, DVec3 center, DVec3 velocity);

/// The acceleration half way through `duration`, if the body keeps its present velocity.
Vec3 mean_acceleration(const WorldState& world, Index slot, double duration);

/// Moves a dynamic body by the world's integrator.
void fly(WorldState& world, Index slot, double duration);

/// Moves a body at its present velocity and spin.
void glide(Body& body, double duration);

void damp(Body& body, double duration);

/// Keeps a body's velocity and spin within the world's limits, its free axes and, in a flat world, its plane.
void limit_motion(const WorldState& world, Body& body);

}  // namespace tumble::physics
