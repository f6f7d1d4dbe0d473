#pragma once

#include "server/physics/character/state.hpp"

// How a character's level velocity approaches the wanted one. `stride` follows the player's input alone, and `slide`
// takes all that the world does to it. So a predicting client has its own `stride` right, and gets `slide` from the
// server as a part of Gait::drift.
namespace tumble::physics {

/// What a character steers with in one step. All vectors are level.
struct Surroundings {
    Vec3 wanted;
    Vec3 field;        ///< The acceleration by fields and forces.
    Vec3 ground_gain;  ///< How much the velocity of the ground under it has changed since the last step.
    float gravity = 0;
    float tick = 0;
    bool swimming = false;
};

/// The result of steering for one step.
struct Pace {
    Vec3 mean;        ///< Its mean velocity relative to `drift`.
    Vec3 last;        ///< That velocity at the end of the step.
    Vec3 effort;      ///< The change of velocity that steering made.
    float spare = 0;  ///< The change that braking could still make, once it stands still, m/s.
};

/// Whether a character on the ground takes time to reach the velocity that it wants.
bool has_inertia(const Character& settings, Vec3 wanted);

/// Updates `stride` and `slide`.
Pace steer(CharacterState& character, const Surroundings& around);

/// The change of velocity that braking alone can make in a step, for a character that stands still on the ground.
float braking_in_step(const CharacterState& character, float gravity, float tick);

/// Takes away the level velocity with which it would enter a wall. `normal` is level and points out of the wall, and
/// `wall_speed` is along it, relative to `drift`.
void stop_at_wall(CharacterState& character, Vec3 normal, float wall_speed);

}  // namespace tumble::physics
