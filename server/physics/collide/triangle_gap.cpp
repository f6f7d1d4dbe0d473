#include "tumble/physics/collide/triangle_gap.hpp"

namespace tumble::physics {
namespace {

/// The nearest point of the outline, if `point` is not straight above or below the triangle.
std::optional<Vec3> nearest_on_outline(const Mat3& corners, Vec3 normal, Vec3 point) {
    Vec3 nearest;
    float least = far_away * far_away;
    const auto try_edge = [&](Vec3 from, Vec3 to) {
        const Vec3 edge = to - from, offset = point - from;
        if (dot(cross(edge, offset), normal) >= 0) return;
        const Vec3 found = from + edge * std::clamp(dot(offset, edge) / length_squared(edge), 0.0F, 1.0F);
        if (const float squared = length_squared(found - point); squared < least) nearest = found, least = squared;
    };
    try_edge(corners.x, corners.y);
    try_edge(corners.y, corners.z);
    try_edge(corners.z, corners.x);
    return least < far_away * far_away ? std::optional(nearest) : std::nullopt;
}

}  // namespace

[[gnu::flatten]] std::optional<CoreDistance> corner_distance(const Convex& triangle, const Convex& b, float depth,
                                                             float enough) {
    const Vec3 normal = triangle.triangle_normal_toward(b.center);
    const Vec3 corner = b.support(-normal), own = corner - triangle.center;
    const float height = dot(own, normal);
    const CoreDistance over_face{height, normal, corner - normal * height};
    if (height > enough) return over_face;
    const std::optional<Vec3> on_outline = nearest_on_outline(triangle.axes, triangle.front, own);
    if (!on_outline) return height > -depth ? std::optional(over_face) : std::nullopt;

    const float distance = length(own - *on_outline);
    if (distance < depth) return std::nullopt;
    const Vec3 direction = (own - *on_outline) / distance, nearest = triangle.center + *on_outline;
    const float at_least = dot(b.support(-direction) - triangle.support(direction), direction);
    if (at_least > std::min(distance - 0.01F * depth, enough)) return CoreDistance{at_least, direction, nearest};
    return std::nullopt;
}

}  // namespace tumble::physics
