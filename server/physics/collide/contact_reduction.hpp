#pragma once

#include <span>

#include "server/physics/collide/shape_pair.hpp"

namespace tumble::physics {

/// Normals with this cosine or more between them, about 2 degrees, count as one.
constexpr float same_normal = 0.9995F;

/// Fills a list with as few touches as hold the pair like all those `found`, which come nearest first. It keeps the
/// points that bear load, and then those that the pair would tip onto first. Returns how far the pair can move before a
/// point that it left out may matter, m.
float reduce_contacts(const ShapePair& pair, std::span<const Touch> found, Touches& touches);

}  // namespace tumble::physics
