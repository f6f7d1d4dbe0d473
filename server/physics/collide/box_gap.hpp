#pragma once

#include "server/physics/collide/gap.hpp"

namespace tumble::physics {

/// The best of the fifteen separating axes of two boxes, with a slight preference for faces.
Gap box_gap(const Convex& a, const Convex& b, float enough);

/// Whether two boxes share no more than a sliver along an edge: they overlap by less than `graze` across two of a's
/// faces, and still will across one of them when b has moved by `move`.
bool boxes_only_graze(const Convex& a, const Convex& b, Vec3 move, float graze);

}  // namespace tumble::physics
