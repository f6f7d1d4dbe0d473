#pragma once

#include <span>

#include "server/physics/collide/gap.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {

struct PatchPoint {
    Vec3 position;  ///< Midway between the surfaces.
    float gap;
};

/// Where two pieces touch, or soon may: up to four points that share a normal.
struct Patch {
    static constexpr std::size_t max_points = 4;

    Vec3 normal;  ///< From a to b.
    FixedVector<PatchPoint, max_points> points;

    [[nodiscard]] float least_gap() const {
        float least = far_away;
        for (const PatchPoint& point : points) least = std::min(least, point.gap);
        return least;
    }
};

/// The points within `margin` where the pieces face each other along `normal`. There may be none.
Patch clip_patch(const Convex& a, const Convex& b, Vec3 normal, float margin);

/// The points within `margin`, or the nearest one, for a gap that find_gap gave.
Patch make_patch(const Convex& a, const Convex& b, const Gap& gap, float margin);

/// Adds up to four points, then keeps the deepest and those that span the most area with it.
void add_points(Patch& patch, std::span<const PatchPoint> points);

}  // namespace tumble::physics
