#pragma once

#include <optional>

#include "server/physics/collide/witness.hpp"
#include "server/physics/shapes/convex.hpp"

namespace tumble::physics {

struct CoreDistance {
    float distance;
    Vec3 normal;  ///< From a to b.
    Vec3 on_a;
    Witness witness;
};

/// The closest points of two cores, with b moved by `shift`, by GJK (Gilbert, Johnson and Keerthi, 1988). Empty if they
/// intersect. `guess` is a direction from a to b. It stops with a lower bound once the distance is known to exceed
/// `max_distance`.
std::optional<CoreDistance> core_distance(const Convex& a, const Convex& b, Vec3 shift, Vec3 guess, float max_distance);

/// The signed distance of two cores, if the feature that `witness` names is still the nearest, or if it shows that the
/// distance exceeds `max_distance`. `tolerance` is in metres. An overlap may be up to 200 times that.
std::optional<CoreDistance> witnessed_distance(const Convex& a, const Convex& b, const Witness& witness,
                                               float tolerance, float max_distance);

}  // namespace tumble::physics
