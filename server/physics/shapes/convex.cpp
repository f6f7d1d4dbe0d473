#include "server/physics/shapes/convex.hpp"

namespace tumble::physics {
namespace {

/// The bounds of a half space: all of space, cut off at the plane only if its normal is along an axis.
Bounds half_space_bounds(Vec3 point, Vec3 normal) {
    Bounds box = bounds_around({}, splat(far_away));
    const int axis = largest_axis(abs(normal));
    if (normal[(axis + 1) % 3] == 0 && normal[(axis + 2) % 3] == 0) {
        (normal[axis] > 0 ? box.high : box.low)[axis] = point[axis];
    }
    return box;
}

Bounds hull_bounds(const Polyhedron& hull, Vec3 center, const Mat3& rows) {
    Bounds box;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
        Float4 low = Float4{} + far_away, high = -low;
        for (const auto& [x, y, z] : hull.vertices_by_four) {
            const Float4 along = x * rows[axis].x + y * rows[axis].y + z * rows[axis].z;
            low = along < low ? along : low;
            high = along > high ? along : high;
        }
        box.low[axis] = center[axis] - highest_lane(-low)[0];
        box.high[axis] = center[axis] + highest_lane(high)[0];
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
        case Core::Hull: return hull_bounds(*hull, center, transpose(axes));
        default: return bounds_around(center, turned_half_size(axes, half_size) + splat(radius));
    }
}

float Convex::core_bounding_radius() const {
    switch (core) {
        case Core::Triangle:
            return std::sqrt(std::max({length_squared(axes.x), length_squared(axes.y), length_squared(axes.z)}));
        case Core::HalfSpace: return far_away;
        default: return length(half_size);
    }
}

float Convex::outline_speed(Vec3 spin) const {
    const auto squared_at = [&](Vec3 offset) { return length_squared(cross(spin, offset)); };
    switch (core) {
        case Core::Point: return 0;
        case Core::Segment:
        case Core::Cylinder:
            return std::sqrt(squared_at(axes.y) * (half_size.x * half_size.x + half_size.y * half_size.y));
        case Core::Triangle: return std::sqrt(std::max({squared_at(axes.x), squared_at(axes.y), squared_at(axes.z)}));
        case Core::HalfSpace: return std::sqrt(squared_at(axes.y)) * far_away;
        default: return corner_speed(half_size, transpose_times(axes, spin));
    }
}

}  // namespace tumble::physics
