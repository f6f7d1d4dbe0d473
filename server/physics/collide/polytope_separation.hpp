#pragma once

#include "server/physics/collide/separation.hpp"

namespace tumble::physics {

/// Whether polytope_separation supports this pair: a box against a triangle, or a small hull against a triangle or a
/// box.
bool suits_polytope_separation(const Convex& solid, const Convex& other);

/// The separating axis test (SAT). The result is exact if the two overlap, and otherwise may be a lower bound. It has
/// no point.
Separation polytope_separation(const Convex& solid, const Convex& other, float max_distance);

}  // namespace tumble::physics
