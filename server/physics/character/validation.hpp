#pragma once

#include "server/physics/validation.hpp"

namespace tumble::physics {

void check_character(Checks& checks, const BodyDef& def);
/// Refuses a valid character `def` for the body in `slot` if its shape does not fit at its place.
void check_fit(Checks& checks, const WorldState& world, Index slot, const BodyDef& def);
Checks check_move(const WorldState& world, BodyId body, Vec3 velocity, float jump_speed);

}  // namespace tumble::physics
