#pragma once

#include <optional>

#include "server/physics/shapes/convex.hpp"

namespace tumble::physics {

/// The axis of least penetration of two cores, from a to b, by the expanding polytope algorithm (EPA; van den Bergen,
/// 2001). Empty if no axis is shallower than the unit vector `known` by `tolerance`, m.
std::optional<Vec3> epa_penetration_axis(const Convex& a, const Convex& b, Vec3 known, float tolerance);

}  // namespace tumble::physics
