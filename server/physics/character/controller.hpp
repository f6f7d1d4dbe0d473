#pragma once

#include "server/physics/character/character_step.hpp"

namespace tumble::physics {

/// The character controller: tests one character's move against nearby obstacles, and sets the velocity that takes it
/// to the end of that move.
void update_character(WorldState& world, CharacterState& character, CharacterStep& step);

}  // namespace tumble::physics
