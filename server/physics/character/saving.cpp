#include "server/physics/character/saving.hpp"

#include "server/physics/character/characters.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/saving/leeway.hpp"
#include "server/physics/support/checks.hpp"

namespace tumble::physics {

void save_character(const WorldState& world, SavedBody& saved) {
    const CharacterState* character = find_character(world, saved.id.slot);
    if (character == nullptr) return;
    saved.walk = character->wanted, saved.jump_speed = character->jump_speed;
    saved.drift = character->drift, saved.stride = character->stride;
}

Result<void> restore_character(WorldState& world, const SavedBody& saved) {
    Checks checks;
    checks.vector("walk", saved.walk, limits::max_character_speed)
        .range("jump", saved.jump_speed, 0, limits::max_character_speed)
        .vector("drift", saved.drift, leeway * limits::max_speed)
        .vector("stride", saved.stride, leeway * limits::max_speed);
    if (checks.failed()) return checks.error();
    if (CharacterState* character = find_character(world, saved.id.slot)) {
        character->wanted = saved.walk, character->jump_speed = saved.jump_speed;
        character->drift = saved.drift, character->stride = saved.stride;
    }
    return {};
}

}  // namespace tumble::physics
