#include "server/physics/collide/triangle_separation.hpp"

#include "server/physics/collide/cylinder_separation.hpp"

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

/// The distance from a segment or a cylinder to the triangle edges that `beside` lies outside of. It is returned only
/// if a separating plane confirms it to within a tenth of `least`. A segment must be at least `least` away.
std::optional<CoreDistance> edge_distance(const Convex& triangle, const Convex& b, Vec3 beside, float least,
                                          float max_distance) {
    for (int i = 0; i < 3; ++i) {
        const Vec3 from = triangle.axes[i], edge = triangle.axes[(i + 1) % 3] - from;
        if (dot(cross(edge, beside - from), triangle.front) >= 0) continue;
        const DVec3 start = widen(transpose_times(b.axes, triangle.center - b.center + from));
        const DVec3 own_edge = widen(transpose_times(b.axes, edge));
        EdgePlace place = nearest_to_cylinder(start, own_edge, b.half_size.x, b.half_size.y);
        DVec3 lift;
        if (length_squared(place.offset) < least * least) {
            if (b.core != Convex::Core::Cylinder) return std::nullopt;
            // A slightly smaller cylinder shows which way is out. The edge is then lifted that way, just clear.
            const double inset = 0.05 * min_component(b.half_size);
            place = nearest_to_cylinder(start, own_edge, b.half_size.x - inset, b.half_size.y - inset);
            const double clearance = length(place.offset);
            if (clearance < least) return std::nullopt;
            const DVec3 out = place.offset / clearance;
            const double grown = inset * (std::abs(out.y) + std::sqrt(out.x * out.x + out.z * out.z));
            lift = out * (grown - clearance + 5 * least);
            place = nearest_to_cylinder(start + lift, own_edge, b.half_size.x, b.half_size.y);
            if (length_squared(place.offset) < least * least) return std::nullopt;
        }
        auto& [fraction, offset] = place;
        const float distance = length(narrow(offset));
        if (fraction > 0 && fraction < 1) offset -= own_edge * (dot(offset, own_edge) / length_squared(own_edge));
        const Vec3 out = normalized(narrow(offset)), direction = -(b.axes * out);
        const float at_least = dot(b.support(-direction) - triangle.support(direction), direction);
        if (at_least > std::min(distance - dot(narrow(lift), out) - 0.1F * least, max_distance)) {
            return CoreDistance{at_least, direction, triangle.center + from + edge * static_cast<float>(fraction)};
        }
    }
    return std::nullopt;
}

}  // namespace

bool is_over_triangle(const Convex& triangle, Vec3 point, float room) {
    for (int i = 0; i < 3; ++i) {
        const Vec3 from = triangle.axes[i], edge = triangle.axes[(i + 1) % 3] - from;
        const float inside = dot(cross(edge, point - triangle.center - from), triangle.front);
        if (inside * std::abs(inside) < room * std::abs(room) * length_squared(edge)) return false;
    }
    return true;
}

[[gnu::flatten]] std::optional<CoreDistance> triangle_distance(const Convex& triangle, const Convex& b, float depth,
                                                               float max_distance) {
    const Vec3 normal = triangle.triangle_normal_toward(b.center);
    const Vec3 corner = b.support(-normal), own = corner - triangle.center;
    const float height = dot(own, normal);
    const CoreDistance over_face{height, normal, corner - normal * height};
    if (height > max_distance) return over_face;
    if (is_over_triangle(triangle, corner, 0)) {
        // If a cylinder's rim has sunk less than its distance from the edges, the face normal is the axis of least
        // penetration.
        const bool dented = b.core == Convex::Core::Cylinder && height > -0.25F * min_component(b.half_size);
        return height > -depth || (dented && is_over_triangle(triangle, corner, -height)) ? std::optional(over_face)
                                                                                          : std::nullopt;
    }
    if (b.core == Convex::Core::Segment || b.core == Convex::Core::Cylinder) {
        return edge_distance(triangle, b, own, 0.2F * depth, max_distance);
    }

    const std::optional<Vec3> on_outline = nearest_on_outline(triangle.axes, triangle.front, own);
    if (!on_outline) return std::nullopt;
    const float distance = length(own - *on_outline);
    if (distance < depth) return std::nullopt;
    const Vec3 direction = (own - *on_outline) / distance, nearest = triangle.center + *on_outline;
    const float at_least = dot(b.support(-direction) - triangle.support(direction), direction);
    if (at_least > std::min(distance - 0.01F * depth, max_distance)) return CoreDistance{at_least, direction, nearest};
    return std::nullopt;
}

}  // namespace tumble::physics
