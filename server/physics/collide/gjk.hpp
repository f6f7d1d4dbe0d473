#pragma once

#include <optional>

#include "server/physics/shapes/convex.hpp"

namespace tumble::physics {

struct CoreDistance {
    float distance;
    Vec3 normal;  ///< From a to b.
    Vec3 on_a;
};

/// The closest points of two cores, with b moved by `shift`, by the method of Gilbert, Johnson and Keerthi (1988).
/// Nothing if they meet. `guess` is a direction from a to b. Once the distance is known to exceed `enough` it stops,
/// with a lower bound.
std::optional<CoreDistance> core_distance(const Convex& a, const Convex& b, Vec3 shift, Vec3 guess, float enough);

}  // namespace tumble::physics
