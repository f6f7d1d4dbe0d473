#pragma once

#include "server/physics/character/character_step.hpp"
#include "server/physics/query.hpp"

// A character is a kinematic body whose velocity is chosen before each step so that it ends the step clear of
// everything.
namespace tumble::physics {

/// Null if the body is not a character.
const CharacterState* find_character(const WorldState& world, Index slot);
CharacterState* find_character(WorldState& world, Index slot);

/// Makes the body a character, changes its settings, or with none makes it an ordinary body. Call it whenever a body
/// has been defined, since its shape may have changed too.
void set_character(WorldState& world, Index slot, const std::optional<Character>& settings);
/// The body must be a character.
void shove_character(WorldState& world, Index slot, Vec3 impulse);
/// Appends what a character touches and has no Contact with, such as its static ground.
void add_character_contacts(const WorldState& world, Index slot, std::vector<ContactPoint>& points);
/// Moving a character takes it off its ground, and setting its velocity throws it.
void edit_character(WorldState& world, Index slot, const BodyEdit& edit);

/// Sets each character's velocity for this step and adds its pushes to the step's forces.
void update_characters(WorldState& world, CharacterStep& step);

}  // namespace tumble::physics
