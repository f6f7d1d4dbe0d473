#include "server/physics/dynamics/fields.hpp"

#include <algorithm>

#include "server/physics/character/characters.hpp"
#include "server/physics/dynamics/sleep.hpp"

namespace tumble::physics {
namespace {

void for_field_lists(auto& world, const auto& visit) {
    visit(world.attractors), visit(world.springs), visit(world.named_drags), visit(world.waters);
}

void wake_all(WorldState& world) {
    for (Index slot = 0; slot < world.bodies.size(); ++slot) {
        world.bodies[slot].afloat = false;
        if (world.activity[slot].asleep()) wake(world, slot);
    }
    for (const CharacterState& character : world.characters) edit_character(world, character.body, {});
}

}  // namespace

void add_field(WorldState& world, const Field& field) {
    if (const auto* spring = std::get_if<Spring>(&field)) {
        const auto slot_of = [](const Spring& other) { return other.body.slot; };
        world.springs.insert(std::ranges::upper_bound(world.springs, spring->body.slot, {}, slot_of), *spring);
        edit_character(world, spring->body.slot, {});
        wake(world, spring->body.slot);
    } else if (const auto* drag = std::get_if<Drag>(&field)) {
        if (drag->name.empty()) {
            world.drag += drag->coefficient;
        } else {
            world.named_drags.push_back(*drag);
        }
    } else if (const auto* water = std::get_if<Water>(&field)) {
        world.waters.push_back(*water);
        wake_all(world);
    } else {
        world.attractors.push_back(std::get<Attractor>(field));
        wake_all(world);
    }
}

bool has_field(const WorldState& world, std::string_view name) {
    bool found = false;
    if (name.empty()) return found;
    for_field_lists(world, [&](const auto& list) {
        found = found || std::ranges::any_of(list, [&](const auto& field) { return field.name == name; });
    });
    return found;
}

void remove_field(WorldState& world, std::string_view name) {
    const auto is_named = [&](const auto& field) { return field.name == name; };
    const auto spring = std::ranges::find_if(world.springs, is_named);
    spring != world.springs.end() ? wake(world, spring->body.slot) : wake_all(world);
    for_field_lists(world, [&](auto& list) { std::erase_if(list, is_named); });
}

void remove_fields(WorldState& world) {
    wake_all(world);
    for_field_lists(world, [](auto& list) { list.clear(); });
    world.drag = 0;
}

std::vector<Field> fields_of(const WorldState& world) {
    std::vector<Field> fields;
    for_field_lists(world, [&](const auto& list) { fields.insert(fields.end(), list.begin(), list.end()); });
    return fields;
}

}  // namespace tumble::physics
