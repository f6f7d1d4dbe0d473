#pragma once

#include <cstdint>

#include "server/physics/math/bounds.hpp"
#include "server/physics/shapes/polyhedron.hpp"
#include "server/physics/support/work.hpp"

namespace tumble::physics {

/// One convex piece of a shape, placed in some frame: a core shape inflated by `radius`. All collision code works on
/// these.
struct Convex {
    enum class Core : std::uint8_t {
        Point,
        Segment,   ///< Along `axes.y`, `half_size.y` each way.
        Box,       ///< `half_size` along `axes`.
        Cylinder,  ///< Its axis is as for a segment, and its radius is `half_size.x`.
        Hull,
        Triangle,  ///< `axes` holds the corners, relative to `center`.
        HalfSpace  ///< Behind `center`, with normal `axes.y`.
    };

    Core core = Core::Point;
    float radius = 0;
    Vec3 center;
    Mat3 axes = diagonal({1, 1, 1});
    Vec3 half_size;  ///< The core's bounding box along `axes`. Unset for triangles and half spaces.
    const Polyhedron* hull = nullptr;
    Vec3 front;                  ///< A triangle's unit normal. Its corners run counter-clockwise about it.
    std::uint16_t material = 0;  ///< An index into its shape's materials, if that has any.

    [[nodiscard]] bool is_round() const { return core <= Core::Segment; }
    /// The radius that the piece rolls on, or 0 if it has only flat sides.
    [[nodiscard]] float rolling_radius() const { return core == Core::Cylinder ? half_size.x : radius; }
    [[nodiscard]] Vec3 half_segment() const { return axes.y * half_size.y; }
    [[nodiscard]] Vec3 triangle_normal_toward(Vec3 point) const {
        return dot(front, point - center) < 0 ? -front : front;
    }

    /// The point of the core that is farthest along `direction`. A half space gives a point on its plane.
    [[nodiscard, gnu::always_inline]] Vec3 support(Vec3 direction) const {
        if (core == Core::Point) return center;
        // Adding zero makes -0 count as 0.
        const auto toward = [](float along, float half) { return std::copysign(half, along + 0.0F); };
        const Vec3 local = transpose_times(axes, direction);
        switch (core) {
            case Core::Segment: return center + axes.y * toward(local.y, half_size.y);
            case Core::Box:
                return center + axes * Vec3{toward(local.x, half_size.x), toward(local.y, half_size.y),
                                            toward(local.z, half_size.z)};
            case Core::Cylinder: {
                const Vec3 rim = normalized(Vec3{local.x, 0, local.z}, {1, 0, 0}) * half_size.x;
                return center + axes * Vec3{rim.x, toward(local.y, half_size.y), rim.z};
            }
            case Core::Hull: return center + axes * hull->vertices[hull->farthest_vertex(local)];
            case Core::Triangle: return center + axes[largest_axis(local)];
            default: return center;
        }
    }

    /// The work of one call of support().
    [[nodiscard]] Work support_work() const { return core == Core::Hull ? 10 + hull->vertices.size() / 2 : 10; }

    /// The same piece after a rotation about the origin and then a move.
    [[nodiscard]] Convex transformed(const Mat3& rotation, Vec3 move) const {
        return {core,
                radius,
                rotation * center + move,
                rotation * axes,
                half_size,
                hull,
                core == Core::Triangle ? rotation * front : Vec3{},
                material};
    }

    [[nodiscard]] Bounds bounds() const;
    /// The radius of a sphere about `center` that encloses the core.
    [[nodiscard]] float core_bounding_radius() const;
    /// The radius of a sphere about `center` that encloses the whole piece.
    [[nodiscard]] float bounding_radius() const { return core_bounding_radius() + radius; }
    /// An upper bound on how fast a spin about the centre moves the piece's surface, m/s. A spin about an axis of
    /// symmetry gives 0.
    [[nodiscard]] float outline_speed(Vec3 spin) const;
};

/// An upper bound on the speed of any point of a box that spins about its centre, m/s. `spin` is in the box's axes.
inline float corner_speed(Vec3 half_size, Vec3 spin) {
    const Vec3 w = abs(spin), h = half_size;
    const Vec3 fastest{w.y * h.z + w.z * h.y, w.z * h.x + w.x * h.z, w.x * h.y + w.y * h.x};
    return std::sqrt(std::min(length_squared(fastest), length_squared(w) * length_squared(h)));
}

/// Right-handed axes whose Y is a given unit vector.
inline Mat3 axes_with_y(Vec3 y) {
    const Vec3 x = perpendicular(y);
    return {x, y, cross(x, y)};
}

[[gnu::always_inline]] inline Convex make_triangle(Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 center = (a + b + c) * (1.0F / 3);
    return {.core = Convex::Core::Triangle,
            .center = center,
            .axes = {a - center, b - center, c - center},
            .front = normalized(cross(b - a, c - a))};
}

}  // namespace tumble::physics
