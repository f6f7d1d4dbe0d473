#pragma once

#include "server/physics/collide/separation.hpp"

namespace tumble::physics {

/// The best of the fifteen separating axes of two boxes, with a slight preference for faces.
Separation box_separation(const Convex& a, const Convex& b, float max_distance);

/// Whether two boxes overlap only in a sliver along an edge: by less than `graze` along two of a's face normals, and
/// still along one of those after b has moved by `move`.
bool boxes_only_graze(const Convex& a, const Convex& b, Vec3 move, float graze);

}  // namespace tumble::physics
