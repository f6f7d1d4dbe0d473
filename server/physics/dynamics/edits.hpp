#pragma once

#include "server/physics/dynamics/world_state.hpp"

// Changes to bodies between steps. The arguments have been checked.
namespace tumble::physics {

Motion motion_of(const BodyDef& def);
/// The mass in kg, or 0 unless the body is dynamic.
double mass_of(const BodyDef& def);
DVec3 origin_of(const Body& body, const Shape& shape);

inline bool in_bounds(const WorldState& world, DVec3 point) {
    return max(world.settings.bounds_min, min(point, world.settings.bounds_max)) == point;
}

Index add_body(WorldState& world, const BodyDef& def);
void remove_body(WorldState& world, Index slot);
void edit_body(WorldState& world, Index slot, const BodyEdit& edit);
void apply_impulse(WorldState& world, Index slot, Vec3 impulse, DVec3 point);

}  // namespace tumble::physics
