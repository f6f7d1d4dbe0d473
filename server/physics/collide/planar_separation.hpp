#pragma once

#include "server/physics/collide/separation.hpp"

namespace tumble::physics {

/// A Separation for two overlapping pieces with a given unit normal and distance. Its point is the smaller piece's
/// deepest.
Separation overlap_along(const Convex& a, const Convex& b, Vec3 normal, float distance);

/// For 2D worlds. If the axis of least penetration leaves the XY plane, replaces it with the best axis in the plane and
/// returns true.
bool keep_in_plane(const Convex& a, const Convex& b, Separation& separation);

}  // namespace tumble::physics
