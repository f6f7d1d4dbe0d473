#pragma once

#include <optional>

#include "server/physics/collide/witness.hpp"
#include "server/physics/shapes/convex.hpp"

namespace tumble::physics {

/// The signed distance between two convex pieces, along their best separating axis.
struct Separation {
    float distance = far_away;  ///< Negative if they overlap.
    Vec3 normal;                ///< From a to b.
    std::optional<Vec3> point;  ///< Midway between their nearest points.
    Witness witness;            ///< It speeds up the next test of the same pieces.
};

/// The exact separation. `hint` is a recent normal of the pair, or zero. A result above `max_distance` is only a lower
/// bound.
Separation exact_separation(const Convex& a, const Convex& b, Vec3 hint = {}, float max_distance = far_away,
                            const Witness& witness = {});

/// A faster exact_separation. For pieces with flat faces the result may have no point, and is a lower bound if they are
/// apart.
Separation find_separation(const Convex& a, const Convex& b, Vec3 hint = {}, float max_distance = far_away,
                           const Witness& witness = {});

/// The separation along a given unit normal from a to b. For a half space, only its own normal is valid.
inline float separation_along(const Convex& a, const Convex& b, Vec3 normal) {
    return dot(b.support(-normal) - a.support(normal), normal) - a.radius - b.radius;
}

}  // namespace tumble::physics
