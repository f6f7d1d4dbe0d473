#pragma once

#include <algorithm>

#include "server/physics/dynamics/path.hpp"

// The controller plans a pushable character's move as it does any other's. If a movable body is near or a joint holds
// it, the character then goes through the solver as a mass that cannot turn, with the planned velocity. It has one
// contact point for its feet, and frictionless contacts with walls. Afterward it walks or flies from the end of the
// planned move to where the solver took it, so it follows steps and slopes and never enters the scenery.
namespace tumble::physics {

/// How far a crowd may push a character off its planned move in a step, m. Its contacts with walls and with other
/// characters begin this much earlier.
inline float jostle_distance(const WorldState& world) {
    constexpr float walking_speed = 3, farthest = 0.25F;
    return std::min(walking_speed * static_cast<float>(world.tick_length()), farthest);
}

/// The coefficient of friction that can change a velocity by `braking` in one step.
float friction_for(float braking, float gravity, float tick);

/// Couples each pushable character that something may act on in this step, which makes it a dynamic body in the solver.
/// Call it again when more bodies have woken. Until `uncouple_characters`, their bodies must not be moved in the trees.
void couple_characters(WorldState& world);

/// After the solve, makes them kinematic again.
void uncouple_characters(WorldState& world);
/// Gives them the solver's results. Every character must be kinematic again.
void finish_couplings(WorldState& world, Paths& paths);

}  // namespace tumble::physics
