#pragma once

#include "tumble/physics/collide/gjk.hpp"

namespace tumble::physics {

/// A short cut for the usual case on a mesh, where one corner of the core is nearest the triangle, or the core is well
/// clear of it. Nothing otherwise. It may report an overlap of up to `depth`.
std::optional<CoreDistance> corner_distance(const Convex& triangle, const Convex& b, float depth, float enough);

}  // namespace tumble::physics
