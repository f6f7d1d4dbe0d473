#pragma once

#include "server/physics/collide/gjk.hpp"

namespace tumble::physics {

/// Whether a point is straight above or below a triangle, and at least `room` inside each of its edges, m.
bool is_over_triangle(const Convex& triangle, Vec3 point, float room);

/// A fast path for the usual cases on a mesh: one corner of the core is nearest the triangle, the core is well clear of
/// it, or a capsule or a cylinder is nearest one of its edges. Empty in other cases. It can report an overlap of up to
/// `depth`, or a deeper one where that is certain.
std::optional<CoreDistance> triangle_distance(const Convex& triangle, const Convex& b, float depth, float max_distance);

}  // namespace tumble::physics
