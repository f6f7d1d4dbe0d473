#pragma once

#include <span>

#include "server/physics/collide/shape_pair.hpp"

namespace tumble::physics {

/// Two normals count as equal if their dot product is at least this, which is about 2 degrees.
constexpr float same_normal = 0.9995F;

/// Contact reduction: fills `contacts` with a few manifolds that support the pair as well as all of `found`, which is
/// sorted nearest first. It keeps the points that bear load, and then those that the pair would tip onto first. Returns
/// how far the pair can move before a dropped point may matter, m.
float reduce_contacts(const ShapePair& pair, std::span<const ShapeContact> found, ShapeContacts& contacts);

}  // namespace tumble::physics
