#pragma once

#include "server/physics/collide/gjk.hpp"

namespace tumble::physics {

/// Whether a point is straight above or below a triangle, and at least `room` inside each of its edges, m.
bool is_over_triangle(const Convex& triangle, Vec3 point, float room);

/// A short cut for the usual case on a mesh, where one corner of the core is nearest the triangle, or the core is well
/// clear of it, or a capsule or a cylinder is nearest one of its edges. Nothing otherwise. It may report an overlap of
/// up to `depth`, or more where it is sure.
std::optional<CoreDistance> corner_distance(const Convex& triangle, const Convex& b, float depth, float enough);

}  // namespace tumble::physics
