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

/// Gives a body the keys of its definition, apart from its state and `enabled`.
void set_keys(WorldState& world, Index slot, const BodyDef& def);

}  // namespace tumble::physics
