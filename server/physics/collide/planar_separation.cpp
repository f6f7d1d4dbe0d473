#include "server/physics/collide/planar_separation.hpp"

#include <algorithm>

#include "server/physics/collide/tolerances.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {
namespace {

/// EPA in two dimensions, on the projections of the cores onto the XY plane.
Separation shallowest_in_plane(const Convex& a, const Convex& b) {
    const float tolerance = 1e-4F * std::min(a.bounding_radius(), b.bounding_radius());
    const float radii = a.radius + b.radius;
    Separation best{.distance = -far_away};
    const auto probe = [&](Vec3 direction) {
        const Vec3 corner = a.support(direction) - b.support(-direction);
        const float distance = -dot(corner, direction) - radii;
        if (distance > best.distance) best = {distance, direction};
        return Vec3{corner.x, corner.y, 0};
    };

    FixedVector<Vec3, 32> outline;  // Counter-clockwise, inside the projection of a - b.
    for (const Vec3 axis : {Vec3{0, 1, 0}, Vec3{-1, 0, 0}, Vec3{0, -1, 0}, Vec3{1, 0, 0}})
        outline.push_back(probe(axis));
    while (!outline.full()) {
        float min_depth = far_away;
        std::size_t nearest = 0;
        Vec3 outward;
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const Vec3 edge = outline[(i + 1) % outline.size()] - outline[i];
            if (length_squared(edge) < tolerance * tolerance) continue;
            const Vec3 normal = normalized(Vec3{edge.y, -edge.x, 0});
            const float depth = dot(outline[i], normal) + radii;
            if (depth < min_depth) min_depth = depth, nearest = i, outward = normal;
        }
        if (min_depth > -best.distance - tolerance) break;
        outline.push_back(probe(outward));
        std::rotate(outline.begin() + nearest + 1, outline.end() - 1, outline.end());
    }
    return best;
}

}  // namespace

Separation overlap_along(const Convex& a, const Convex& b, Vec3 normal, float distance) {
    // Never use a triangle's corner, however small the triangle, since it may be far from the other piece.
    const bool on_a = b.core == Convex::Core::Triangle ||
                      (a.core != Convex::Core::Triangle && a.core_bounding_radius() < b.core_bounding_radius());
    return {distance, normal,
            on_a ? a.support(normal) + normal * (a.radius + distance / 2)
                 : b.support(-normal) - normal * (b.radius + distance / 2)};
}

bool keep_in_plane(const Convex& a, const Convex& b, Separation& separation) {
    if (separation.distance > -touch_distance || std::abs(separation.normal.z) < 0.01F) return false;
    for (const Convex* piece : {&a, &b}) {
        // A half space can only push along its normal, and a triangle that faces along Z is a backdrop.
        if (piece->core == Convex::Core::HalfSpace || std::abs(piece->front.z) > 0.98F) return false;
    }
    const Separation planar = shallowest_in_plane(a, b);
    if (planar.distance * length(Vec3{separation.normal.x, separation.normal.y, 0}) < separation.distance) return false;
    separation = overlap_along(a, b, planar.normal, planar.distance);
    return true;
}

}  // namespace tumble::physics
