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
    std::vector<std::shared_ptr<const Polyhedron>> hulls;
    std::optional<Surface> surface;
    std::vector<Material> materials;  ///< Empty if the whole shape has its body's surface.

    /// Set in a shape that with_mass_properties() made: what it was given.
    ShapeRef base;
    std::optional<Vec3> chosen_center, chosen_inertia;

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
    /// It is one piece whose own centre is the centre of mass.
    [[nodiscard]] bool is_centered_convex() const { return is_convex() && base == nullptr; }
    [[nodiscard]] bool is_sphere() const { return is_convex() && turn_radius == 0; }
    [[nodiscard]] bool is_plane() const { return is_convex() && parts[0].core == Convex::Core::HalfSpace; }
    [[nodiscard]] bool has_mass() const { return volume > 0; }

    /// An upper bound on how fast a spin moves the shape's surface, m/s. `spin` is in the shape's axes. A wheel on its
    /// axle gives 0.
    [[nodiscard]] float outline_speed(Vec3 spin) const;
    /// An upper bound on how fast a spin moves any point of the shape, m/s. `spin` is in the shape's axes.
    [[nodiscard]] float point_speed(Vec3 spin) const;
};

/// The shape of a body with a chosen centre of mass, in the body's frame, or chosen moments of inertia for its `mass`.
/// With neither it is `base`. A `mass` of 0 leaves the moments as they are.
ShapeRef with_mass_properties(const ShapeRef& base, std::optional<Vec3> center, std::optional<Vec3> inertia,
                              double mass);

/// The shape that a body's definition gave.
inline const ShapeRef& base_of(const ShapeRef& shape) { return shape->base != nullptr ? shape->base : shape; }

}  // namespace tumble::physics
