#include "server/physics/character/characters.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/controller.hpp"
#include "server/physics/dynamics/metering.hpp"

namespace tumble::physics {
namespace {

/// Whether a step would leave a character as it is, given that no static body was added or edited.
bool can_rest(const WorldState& world, const CharacterState& character) {
    if (!character.resting || character.jump_speed > 0 || !world.simulates(character.ground)) return false;
    const auto stirs = [&](Index slot) { return world.activity[slot].awake() || world.bodies[slot].changed; };
    bool disturbed =
        stirs(character.ground.slot) || !world.simulates(character.carrier) || stirs(character.carrier.slot);
    world.tree(Tree::Kinematic).query(world.bodies[character.body].box, [&](Index slot) { disturbed |= stirs(slot); });
    return !disturbed;
}

}  // namespace

const CharacterState* find_character(const WorldState& world, Index slot) {
    const auto found = std::ranges::lower_bound(world.characters, slot, {}, &CharacterState::body);
    return found != world.characters.end() && found->body == slot ? &*found : nullptr;
}

CharacterState* find_character(WorldState& world, Index slot) {
    return const_cast<CharacterState*>(find_character(std::as_const(world), slot));
}

void set_character(WorldState& world, Index slot, const std::optional<Character>& settings) {
    const auto place = std::ranges::lower_bound(world.characters, slot, {}, &CharacterState::body);
    const bool was_character = place != world.characters.end() && place->body == slot;
    if (was_character && settings) {
        place->settings = *settings, place->resting = false;
    } else if (was_character) {
        world.characters.erase(place);
    } else if (settings) {
        world.characters.insert(place,
                                {.body = slot, .settings = *settings, .drift = narrow(world.bodies[slot].velocity)});
    }
}

void shove_character(WorldState&, Index, Vec3) {}                                     // TODO
void add_character_contacts(const WorldState&, Index, std::vector<ContactPoint>&) {}  // TODO

void edit_character(WorldState& world, Index slot, const BodyEdit& edit) {
    CharacterState* character = find_character(world, slot);
    if (character == nullptr) return;
    character->resting = false;
    if (edit.position || edit.velocity || edit.enabled) character->grounded = false;
    if (edit.velocity) character->drift = narrow(world.bodies[slot].velocity);
}

void update_characters(WorldState& world, CharacterStep& step) {
    step.clear();
    if (world.characters.empty()) return;
    const bool scenery_changed = std::ranges::any_of(
        world.pending_changed, [&](BodyId body) { return world.bodies[body.slot].motion == Motion::Static; });
    for (CharacterState& character : world.characters) {
        if (!world.bodies[character.body].enabled || (!scenery_changed && can_rest(world, character))) continue;
        run_between_passes(world, character.body, no_index, work_of::character,
                           [&] { update_character(world, character, step); });
    }
}

}  // namespace tumble::physics
