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
    saved.drift = character->drift + character->slide, saved.stride = character->stride;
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
        character->center = world.bodies[saved.id.slot].center;
    }
    return {};
}

bool is_plausible(const CharacterState& character) {
    constexpr double fastest = 4 * limits::max_speed;
    Checks checks;
    checks.vector("", character.stride, fastest)
        .vector("", character.slide, fastest)
        .range("", character.traction, 0, 2 * limits::max_friction);
    return !checks.failed() && (!character.pressed || character.settings.pushable);
}

}  // namespace tumble::physics
