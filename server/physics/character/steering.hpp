#pragma once

#include "server/physics/character/character_step.hpp"

namespace tumble::physics {

/// Tries one character's move against what is near, and gives it the velocity that brings it to the end of that move.
void steer(WorldState& world, CharacterState& character, CharacterStep& step);

}  // namespace tumble::physics
