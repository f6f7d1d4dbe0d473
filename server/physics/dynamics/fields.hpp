#pragma once

#include <string_view>

#include "server/physics/dynamics/world_state.hpp"

// The world's lists of force fields. The arguments have been checked.
namespace tumble::physics {

void add_field(WorldState& world, const Field& field);
/// False for an empty name.
bool has_field(const WorldState& world, std::string_view name);
void remove_field(WorldState& world, std::string_view name);
void remove_fields(WorldState& world);
/// Every field except the drags without a name.
std::vector<Field> fields_of(const WorldState& world);

}  // namespace tumble::physics
