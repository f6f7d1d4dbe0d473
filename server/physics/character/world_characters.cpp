#include <algorithm>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/validation.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {

Result<void> World::move_character(BodyId body, Vec3 velocity, float jump_speed) {
    if (const Checks checks = check_move(*state_, body, velocity, jump_speed); checks.failed()) return checks.error();
    CharacterState& character = *find_character(*state_, body.slot);
    character.resting = character.resting && velocity == character.wanted;
    character.wanted = velocity;
    character.jump_speed = std::max(character.jump_speed, jump_speed);
    return {};
}

std::optional<Gait> World::gait(BodyId body) const {
    const CharacterState* character = find_character(*state_, body.slot);
    if (character == nullptr) return {};
    return Gait{character->wanted, character->drift + character->slide, character->stride};
}

}  // namespace tumble::physics
