#pragma once

#include <span>
#include <vector>

#include "tumble/physics/dynamics/impact.hpp"

// A character is a kinematic body whose velocity is chosen before each step so that it ends the step clear of
// everything.
namespace tumble::physics {

/// Null if the body is not a character.
const CharacterState* find_character(const WorldState& world, Index slot);
CharacterState* find_character(WorldState& world, Index slot);

void add_character(WorldState& world, Index slot, const Character& settings);
/// A character that is moved loses its ground, and one that is given a velocity is thrown.
void edit_character(WorldState& world, Index slot, const BodyEdit& edit);

/// The solver ends a step by looking one substep ahead, but a character stops where it meant to. This widens the gaps
/// of a pair's manifolds to match, or a character would knock on what it walks up to with no limit to its force.
void allow_for_stopping(const WorldState& world, BodyPair bodies, std::span<Manifold> manifolds);

/// Sets each character's velocity for this step and adds its pushes to the step's forces. `strikes` gets its touches
/// of dynamic bodies.
void steer_characters(WorldState& world, std::vector<Strike>& strikes);

}  // namespace tumble::physics
