#include "server/physics/collide/triangle_separation.hpp"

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

/// A point on an edge, as a fraction of its length, and its offset from the nearest point of a cylinder.
struct EdgePlace {
    double fraction;
    DVec3 offset;
};

/// The point on an edge that is nearest to a cylinder along Y at the origin. A segment is a cylinder with no radius.
/// Beside the cylinder, it is the point nearest the axis. Past an end, the squared distance is convex along the edge,
/// and a bracketed Newton's method finds its minimum.
EdgePlace nearest_to_cylinder(DVec3 start, DVec3 edge, double radius, double half_height) {
    constexpr int max_steps = 12;
    const double across_squared = edge.x * edge.x + edge.z * edge.z, whole_squared = length_squared(edge);
    const double first = across_squared > 1e-12 * whole_squared
                             ? -(start.x * edge.x + start.z * edge.z) / across_squared
                             : -start.y / edge.y;
    double low = -1, high = 2, t = std::clamp(first, 0.0, 1.0);
    for (int step = 0;; ++step) {
        const DVec3 point = start + edge * t;
        const double from_axis = std::sqrt(point.x * point.x + point.z * point.z);
        const double outside = from_axis > radius ? 1 - radius / from_axis : 0;
        const DVec3 offset{point.x * outside, point.y - std::clamp(point.y, -half_height, half_height),
                           point.z * outside};
        const double slope = dot(offset, edge);
        const bool level = slope * slope <= 1e-10 * length_squared(offset) * whole_squared;
        if (level || (t == 0 && slope > 0) || (t == 1 && slope < 0) || step == max_steps) return {t, offset};

        double curvature = offset.y != 0 ? edge.y * edge.y : 0;
        if (outside > 0) {
            const double outward = (point.x * edge.x + point.z * edge.z) / from_axis;
            curvature += outside * across_squared + (1 - outside) * outward * outward;
        }
        (slope > 0 ? high : low) = t;
        const double next = std::clamp(t - slope / curvature, 0.0, 1.0);
        t = next > low && next < high ? next : (std::max(low, 0.0) + std::min(high, 1.0)) / 2;
    }
}

/// The distance from a segment or a cylinder to the triangle edges that `beside` lies outside of. It is returned only
/// if a separating plane confirms it to within a tenth of `least`, and only if it is at least `least`.
std::optional<CoreDistance> edge_distance(const Convex& triangle, const Convex& b, Vec3 beside, float least,
                                          float max_distance) {
    for (int i = 0; i < 3; ++i) {
        const Vec3 from = triangle.axes[i], edge = triangle.axes[(i + 1) % 3] - from;
        if (dot(cross(edge, beside - from), triangle.front) >= 0) continue;
        const DVec3 own_edge = widen(transpose_times(b.axes, edge));
        auto [fraction, offset] = nearest_to_cylinder(widen(transpose_times(b.axes, triangle.center - b.center + from)),
                                                      own_edge, b.half_size.x, b.half_size.y);
        const auto distance = static_cast<float>(length(offset));
        if (distance < least) return std::nullopt;
        if (fraction > 0 && fraction < 1) offset -= own_edge * (dot(offset, own_edge) / length_squared(own_edge));
        const Vec3 direction = -normalized(b.axes * narrow(offset));
        const float at_least = dot(b.support(-direction) - triangle.support(direction), direction);
        if (at_least > std::min(distance - 0.1F * least, max_distance)) {
            return CoreDistance{at_least, direction, triangle.center + from + edge * static_cast<float>(fraction)};
        }
    }
    return std::nullopt;
}

}  // namespace

bool is_over_triangle(const Convex& triangle, Vec3 point, float room) {
    for (int i = 0; i < 3; ++i) {
        const Vec3 from = triangle.axes[i], edge = triangle.axes[(i + 1) % 3] - from;
        if (dot(cross(edge, point - triangle.center - from), triangle.front) < room * length(edge)) return false;
    }
    return true;
}

[[gnu::flatten]] std::optional<CoreDistance> corner_distance(const Convex& triangle, const Convex& b, float depth,
                                                             float max_distance) {
    const Vec3 normal = triangle.triangle_normal_toward(b.center);
    const Vec3 corner = b.support(-normal), own = corner - triangle.center;
    const float height = dot(own, normal);
    const CoreDistance over_face{height, normal, corner - normal * height};
    if (height > max_distance) return over_face;
    const std::optional<Vec3> on_outline = nearest_on_outline(triangle.axes, triangle.front, own);
    if (!on_outline) {
        // If a cylinder's rim has sunk less than its distance from the edges, the face normal is the axis of least
        // penetration.
        const bool dented = b.core == Convex::Core::Cylinder && height > -0.25F * min_component(b.half_size);
        return height > -depth || (dented && is_over_triangle(triangle, corner, -height)) ? std::optional(over_face)
                                                                                          : std::nullopt;
    }
    if (b.core == Convex::Core::Segment || b.core == Convex::Core::Cylinder) {
        return edge_distance(triangle, b, own, 0.2F * depth, max_distance);
    }

    const float distance = length(own - *on_outline);
    if (distance < depth) return std::nullopt;
    const Vec3 direction = (own - *on_outline) / distance, nearest = triangle.center + *on_outline;
    const float at_least = dot(b.support(-direction) - triangle.support(direction), direction);
    if (at_least > std::min(distance - 0.01F * depth, max_distance)) return CoreDistance{at_least, direction, nearest};
    return std::nullopt;
}

}  // namespace tumble::physics
