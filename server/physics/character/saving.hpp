#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/saved_world.hpp"

namespace tumble::physics {

/// Fills in the members of `saved` that only a character has, apart from its settings.
void save_character(const WorldState& world, SavedBody& saved);
/// Checks those members, and gives them to the body, which has been restored already.
Result<void> restore_character(WorldState& world, const SavedBody& saved);
/// Whether the numbers that a cache gave a character are safe to step with.
bool is_plausible(const CharacterState& character);

}  // namespace tumble::physics
