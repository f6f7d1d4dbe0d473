#pragma once

#include <optional>

#include "server/physics/shapes/convex.hpp"

namespace tumble::physics {

struct CoreDistance {
    float distance;
    Vec3 normal;  ///< From a to b.
    Vec3 on_a;
};

/// The closest points of two cores, with b moved by `shift`, by GJK (Gilbert, Johnson and Keerthi, 1988). Empty if they
/// intersect. `guess` is a direction from a to b. It stops with a lower bound once the distance is known to exceed
/// `max_distance`.
std::optional<CoreDistance> core_distance(const Convex& a, const Convex& b, Vec3 shift, Vec3 guess, float max_distance);

}  // namespace tumble::physics
