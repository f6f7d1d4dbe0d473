#pragma once

#include "server/physics/dynamics/definition.hpp"

// Changes to bodies between steps. The arguments have been checked.
namespace tumble::physics {

inline bool in_bounds(const WorldState& world, DVec3 point) {
    return max(world.settings.bounds_min, min(point, world.settings.bounds_max)) == point;
}

Index add_body(WorldState& world, const BodyDef& def);
void redefine_body(WorldState& world, Index slot, const BodyDef& def);
void remove_body(WorldState& world, Index slot);
void edit_body(WorldState& world, Index slot, const BodyEdit& edit);
void apply_impulse(WorldState& world, Index slot, Vec3 impulse, DVec3 point);

}  // namespace tumble::physics
