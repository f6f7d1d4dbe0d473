#pragma once

#include <optional>

#include "server/physics/shapes/convex.hpp"

namespace tumble::physics {

/// How far apart two pieces are along the axis that parts them best.
struct Gap {
    float distance = far_away;  ///< Negative if they overlap.
    Vec3 normal;                ///< From a to b.
    std::optional<Vec3> point;  ///< Midway between their nearest points.
};

/// The exact gap. `hint` is a recent normal of the pair, or zero. A gap wider than `enough` is only a lower bound.
Gap exact_gap(const Convex& a, const Convex& b, Vec3 hint = {}, float enough = far_away);

/// The same but quicker: between pieces with flat faces it may have no point, and if they are apart be a lower bound.
Gap find_gap(const Convex& a, const Convex& b, Vec3 hint = {}, float enough = far_away);

/// The gap along a given unit normal from a to b. For a half space only its own normal has a meaning.
inline float gap_along(const Convex& a, const Convex& b, Vec3 normal) {
    return dot(b.support(-normal) - a.support(normal), normal) - a.radius - b.radius;
}

}  // namespace tumble::physics
