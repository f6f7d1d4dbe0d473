#include "server/physics/character/characters.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/controller.hpp"
#include "server/physics/character/ground.hpp"
#include "server/physics/character/obstacles.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/teleport.hpp"

namespace tumble::physics {
namespace {

/// Whether a step would leave a character as it is, given that no static body was added or edited.
bool can_rest(const WorldState& world, const CharacterState& character) {
    if (!character.resting || character.jump_speed > 0) return false;
    if (character.settings.pushable) {
        if (world.activity[character.body].awake()) return false;
        if (std::ranges::count(world.pushes, character.body, &Push::body) > 0) return false;
        bool hangs = false;
        for_joints_holding(world, character.body, [&](Index, Index) { hangs = true; });
        if (!character.grounded) return hangs;
    }
    if (!world.simulates(character.ground)) return false;
    const auto stirs = [&](Index slot) { return world.activity[slot].awake() || world.bodies[slot].changed; };
    bool disturbed =
        stirs(character.ground.slot) || !world.simulates(character.carrier) || stirs(character.carrier.slot);
    world.tree(Tree::Kinematic).query(world.bodies[character.body].box, [&](Index slot) { disturbed |= stirs(slot); });
    return !disturbed;
}

/// Keeps a character on its ground when its shape, and so its centre, has changed.
void keep_footing(WorldState& world, CharacterState& character) {
    Body& body = world.bodies[character.body];
    if (character.grounded) {
        const Vec3 up = up_of(world, character);
        character.ground_point += narrow(character.center - body.center);
        const float lift = lift_over(world.placed(character.body, body.center).part(0), character.ground_point, up);
        if (lift > 2 * touch_distance) body.center += widen(up * lift), character.ground_point -= up * lift;
    }
    character.center = body.center;
}

}  // namespace

const CharacterState* find_character(const WorldState& world, Index slot) {
    const auto found = std::ranges::lower_bound(world.characters, slot, {}, &CharacterState::body);
    return found != world.characters.end() && found->body == slot ? &*found : nullptr;
}

CharacterState* find_character(WorldState& world, Index slot) {
    return const_cast<CharacterState*>(find_character(std::as_const(world), slot));
}

bool is_pushable(const WorldState& world, Index slot) {
    const Body& body = world.bodies[slot];
    // A character is dynamic during some solves, but never has inertia.
    if (body.motion == Motion::Static || body.sqrt_inverse_inertia != Vec3{}) return false;
    const CharacterState* character = find_character(world, slot);
    return character != nullptr && character->settings.pushable;
}

void set_character(WorldState& world, Index slot, const std::optional<Character>& settings) {
    const Body& body = world.bodies[slot];
    const auto place = std::ranges::lower_bound(world.characters, slot, {}, &CharacterState::body);
    const bool was_character = place != world.characters.end() && place->body == slot;
    const bool was_pushable = was_character && place->settings.pushable;
    if (was_character && settings) {
        place->settings = *settings, place->resting = false;
        place->pressed = place->pressed && settings->pushable;
        keep_footing(world, *place);
        world.mark_changed(slot);
    } else if (was_character) {
        world.characters.erase(place);
    } else if (settings) {
        world.characters.insert(place, {.body = slot,
                                        .settings = *settings,
                                        .drift = narrow(body.velocity),
                                        .traction = body.friction,
                                        .center = body.center});
    }
    if (was_pushable == (settings && settings->pushable)) return;
    if (body.enabled) find_pairs_again(world, slot);
    update_joints_of(world, slot);
}

void edit_character(WorldState& world, Index slot, const BodyEdit& edit) {
    CharacterState* character = find_character(world, slot);
    if (character == nullptr) return;
    const Body& body = world.bodies[slot];
    const bool corrects = edit.position && !is_teleport(character->center, body.center);
    character->center = body.center;
    character->resting = false;
    if (edit.position || edit.velocity || edit.enabled) character->grounded = false, character->placed = true;
    if (!edit.velocity) return;
    character->drift = narrow(body.velocity), character->slide = {};
    if (!corrects) character->stride = {};
}

bool has_scenery_changed(const WorldState& world) {
    return std::ranges::any_of(world.pending_changed,
                               [&](BodyId body) { return world.bodies[body.slot].motion == Motion::Static; });
}

void update_characters(WorldState& world, CharacterStep& step) {
    step.clear();
    if (world.characters.empty()) return;
    const bool scenery_changed = has_scenery_changed(world);
    for (CharacterState& character : world.characters) {
        if (!world.bodies[character.body].enabled || (!scenery_changed && can_rest(world, character))) continue;
        run_between_passes(world, character.body, no_index, work_of::character,
                           [&] { update_character(world, character, step); });
    }
}

}  // namespace tumble::physics
