#include "tumble/physics/shapes/convex.hpp"

namespace tumble::physics {
namespace {

/// All of space, less what is in front of a plane that faces along an axis.
Bounds half_space_bounds(Vec3 point, Vec3 normal) {
    Bounds box = bounds_around({}, splat(far_away));
    const int axis = largest_axis(abs(normal));
    if (normal[(axis + 1) % 3] == 0 && normal[(axis + 2) % 3] == 0) {
        (normal[axis] > 0 ? box.high : box.low)[axis] = point[axis];
    }
    return box;
}

}  // namespace

Bounds Convex::bounds() const {
    switch (core) {
        case Core::Point: return bounds_around(center, splat(radius));
        case Core::Triangle:
            return {center + min(min(axes.x, axes.y), axes.z), center + max(max(axes.x, axes.y), axes.z)};
        case Core::HalfSpace: return half_space_bounds(center, axes.y);
        case Core::Hull: {
            Bounds box;
            for (const Vec3 vertex : hull->vertices) box = merged(box, axes * vertex);
            return {center + box.low, center + box.high};
        }
        default: return bounds_around(center, turned_half_size(axes, half_size) + splat(radius));
    }
}

float Convex::core_reach() const {
    switch (core) {
        case Core::Triangle:
            return std::sqrt(std::max({length_squared(axes.x), length_squared(axes.y), length_squared(axes.z)}));
        case Core::HalfSpace: return far_away;
        default: return length(half_size);
    }
}

Convex make_triangle(Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 center = (a + b + c) * (1.0F / 3);
    return {.core = Convex::Core::Triangle, .center = center, .axes = {a - center, b - center, c - center}};
}

}  // namespace tumble::physics
