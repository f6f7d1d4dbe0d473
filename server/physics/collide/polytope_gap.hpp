#pragma once

#include "server/physics/collide/gap.hpp"

namespace tumble::physics {

/// Whether polytope_gap takes these two: a box or a small hull, and then a triangle, or a box if the first is a hull.
bool suits_polytope_gap(const Convex& solid, const Convex& other);

/// By separating axes. It is exact if the two overlap, and otherwise may be a lower bound. It has no point.
Gap polytope_gap(const Convex& solid, const Convex& other, float enough);

}  // namespace tumble::physics
