#pragma once

#include "server/physics/character/character_step.hpp"

// A character is a kinematic body whose velocity is chosen before each step so that it ends the step clear of
// everything.
namespace tumble::physics {

/// Null if the body is not a character.
const CharacterState* find_character(const WorldState& world, Index slot);
CharacterState* find_character(WorldState& world, Index slot);

void add_character(WorldState& world, Index slot, const Character& settings);
/// Moving a character takes it off its ground, and setting its velocity throws it.
void edit_character(WorldState& world, Index slot, const BodyEdit& edit);

/// Sets each character's velocity for this step and adds its pushes to the step's forces.
void update_characters(WorldState& world, CharacterStep& step);

}  // namespace tumble::physics
