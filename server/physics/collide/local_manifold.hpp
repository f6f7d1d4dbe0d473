#pragma once

#include "server/physics/collide/separation.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {

struct ManifoldPoint {
    Vec3 position;  ///< Midway between the surfaces.
    float separation;
};

/// The geometry of a contact between two pieces that touch or soon may: up to four points that share a normal. The
/// solver's Manifold adds materials and forces to it.
struct LocalManifold {
    static constexpr std::size_t max_points = 4;

    Vec3 normal;  ///< From a to b.
    FixedVector<ManifoldPoint, max_points> points;

    [[nodiscard]] float min_separation() const {
        float least = far_away;
        for (const ManifoldPoint& point : points) least = std::min(least, point.separation);
        return least;
    }
};

/// Clips the two features that face each other along `normal`, and keeps the points within `margin`. There may be none.
LocalManifold clip_manifold(const Convex& a, const Convex& b, Vec3 normal, float margin);

/// The manifold for a result of find_separation: the points within `margin`, or else the nearest one.
LocalManifold make_manifold(const Convex& a, const Convex& b, const Separation& separation, float margin);

}  // namespace tumble::physics
