#pragma once

#include <vector>

#include "tumble/physics/dynamics/impact.hpp"

// A character is a kinematic body whose velocity is chosen before each step so that it ends the step clear of
// everything. The rest of the engine needs to know nothing more of it.
namespace tumble::physics {

/// Null if the body is not a character.
const Character* find_character(const WorldState& world, Index slot);
Character* find_character(WorldState& world, Index slot);

void add_character(WorldState& world, Index slot, const CharacterSettings& settings);
/// A character that is moved loses its ground, and one that is given a velocity is thrown.
void edit_character(WorldState& world, Index slot, const BodyEdit& edit);

/// Sets each character's velocity for this step and adds its pushes to the step's forces. `strikes` gets its touches
/// of dynamic bodies.
void steer_characters(WorldState& world, std::vector<Strike>& strikes);

}  // namespace tumble::physics
