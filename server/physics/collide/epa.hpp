#pragma once

#include <optional>

#include "server/physics/shapes/convex.hpp"

namespace tumble::physics {

/// The direction from a to b in which two cores overlap least, by the expanding polytope method (van den Bergen, 2001).
/// Nothing if none beats the unit vector `known` by `tolerance`, m.
std::optional<Vec3> shallower_way_out(const Convex& a, const Convex& b, Vec3 known, float tolerance);

}  // namespace tumble::physics
