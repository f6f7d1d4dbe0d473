#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/physics/shapes/convex.hpp"
#include "server/physics/shapes/surface.hpp"

namespace tumble::physics {

/// Torque-free rotation, split into three simple rotations. The rate of each is its coefficient here times the angular
/// momentum.
struct Tumbling {
    Vec3 inverse_moments;
    float steady = 0;  ///< For the rotation about the momentum vector: the middle inverse moment.
    /// For the axes of least and greatest inertia: that axis's inverse moment minus `steady`.
    Vec3 lightest, heaviest;
    float coupling = 0;  ///< How strongly the rotations about those two axes disturb each other.
};

/// Either convex parts or a surface of triangles. Everything is relative to the centre of mass.
struct Shape {
    std::vector<Convex> parts;
    Bvh part_tree;  ///< Built only if there are several parts.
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

    bool rolls = false;  ///< It has a sphere, capsule or cylinder part.
    bool never_turns = false;
    bool needs_2d = false;     ///< It contains a 2D polygon.
    bool only_static = false;  ///< A plane or a height field.

    [[nodiscard]] bool is_convex() const { return parts.size() == 1; }
    [[nodiscard]] bool is_sphere() const { return is_convex() && turn_radius == 0; }
    [[nodiscard]] bool is_plane() const { return is_convex() && parts[0].core == Convex::Core::HalfSpace; }
    [[nodiscard]] bool has_mass() const { return volume > 0; }

    /// An upper bound on how fast a spin moves the shape's surface, m/s. `spin` is in the shape's axes. A wheel on its
    /// axle gives 0.
    [[nodiscard]] float outline_speed(Vec3 spin) const;
    /// An upper bound on how fast a spin moves any point of the shape, m/s. `spin` is in the shape's axes.
    [[nodiscard]] float point_speed(Vec3 spin) const;
};

}  // namespace tumble::physics
