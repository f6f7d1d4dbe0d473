#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/physics/shapes/convex.hpp"
#include "server/physics/shapes/surface.hpp"

namespace tumble::physics {

/// A free body's motion about its principal axes, as three turns whose rates are these times its angular momentum.
struct Tumbling {
    Vec3 inverse_moments;
    float steady = 0;         ///< About the momentum itself: the middle one of those.
    Vec3 lightest, heaviest;  ///< About one axis each: what its own exceeds that by.
    float coupling = 0;       ///< How fast those two disturb each other.
};

/// Either convex parts or a surface of triangles. Everything is relative to the centre of mass.
struct Shape {
    std::vector<Convex> parts;
    Bvh part_tree;  ///< Only if there are several.
    std::vector<std::unique_ptr<Polyhedron>> hulls;
    std::optional<Surface> surface;

    Vec3 center;  ///< The centre of mass, from the body's origin.
    double volume = 0;
    Vec3 moments;  ///< Principal moments of inertia, per kilogram.
    Quat principal_axes;
    Tumbling tumbling;

    Bounds bounds;
    float outer_radius = 0;
    float turn_radius = 0;   ///< Turning by one radian moves the outline at most this far. 0 for a sphere.
    float inner_radius = 0;  ///< Half the thickness of the thinnest part. Surfaces and planes do not limit it.

    bool rolls = false;  ///< A part of it is round.
    bool never_turns = false;
    bool needs_2d = false;     ///< It holds a polygon.
    bool only_static = false;  ///< A plane or a height field.

    [[nodiscard]] bool is_convex() const { return parts.size() == 1; }
    [[nodiscard]] bool is_sphere() const { return is_convex() && turn_radius == 0; }
    [[nodiscard]] bool is_plane() const { return is_convex() && parts[0].core == Convex::Core::HalfSpace; }
    [[nodiscard]] bool has_mass() const { return volume > 0; }

    /// The most that a spin, in the shape's own axes, moves its outline, m/s. It is 0 for a wheel on its axle.
    [[nodiscard]] float outline_speed(Vec3 spin) const;
    /// The most that a spin, in the shape's own axes, moves any point of it, m/s.
    [[nodiscard]] float point_speed(Vec3 spin) const;
};

}  // namespace tumble::physics
