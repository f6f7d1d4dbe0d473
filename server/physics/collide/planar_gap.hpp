#pragma once

#include "server/physics/collide/gap.hpp"

namespace tumble::physics {

/// The gap of two overlapping pieces along a unit normal of the caller's choice, at the smaller one's deepest point.
Gap overlap_along(const Convex& a, const Convex& b, Vec3 normal, float distance);

/// For a 2D world. If the shortest way out of an overlap leads off the XY plane, this replaces it with the shortest way
/// within the plane, and returns true.
bool keep_in_plane(const Convex& a, const Convex& b, Gap& gap);

}  // namespace tumble::physics
