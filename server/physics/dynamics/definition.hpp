#pragma once

#include "server/physics/dynamics/world_state.hpp"

// Converts between a body's definition and what the world keeps of it.
namespace tumble::physics {

Motion motion_of(const BodyDef& def);
/// The mass in kg, or 0 unless the body is dynamic.
double mass_of(const BodyDef& def);
/// With the chosen centre of mass and inertia, if any.
ShapeRef shape_of(const BodyDef& def);
BodyDef definition_of(const WorldState& world, Index slot);
DVec3 origin_of(const Body& body, const Shape& shape);

/// Gives a body all of its definition except its pose, its velocities, `enabled`, `character` and `vehicle`.
void set_properties(WorldState& world, Index slot, const BodyDef& def);

}  // namespace tumble::physics
