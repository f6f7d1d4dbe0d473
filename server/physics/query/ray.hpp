#pragma once

#include <optional>

#include "server/physics/geometry.hpp"
#include "server/physics/shapes/shape.hpp"

// Rays are cast in doubles in the target's own frame, so neither a long ray nor a far target costs precision.
namespace tumble::physics {

/// The points from + t move, for t from 0 to `end`.
struct Ray {
    DVec3 from;
    DVec3 move;
    double end = 1;

    [[nodiscard]] DVec3 at(double t) const { return from + move * t; }
};

struct RayHit {
    double t;
    DVec3 normal;  ///< Not normalised, and meaningless at t = 0.
};

/// A shape with its centre of mass at a place in the world.
struct PosedShape {
    const Shape& shape;
    DVec3 center;
    Quat rotation;
};

inline PosedShape posed(const Shape& shape, const Pose& pose) {
    const Quat rotation = shape.never_turns ? Quat{} : pose.rotation;
    return {shape, pose.position + rotate(rotation, widen(shape.center)), rotation};
}

/// The normal of a hit at t = 0.
inline Vec3 against(DVec3 move) { return narrow(normalized(DVec3{} - move)); }

/// `ray` is in the frame that the piece is placed in.
std::optional<RayHit> cast_ray(const Ray& ray, const Convex& piece);

std::optional<Hit> cast_ray(const Ray& ray, const PosedShape& target);

/// The first t at which a ray is within `radius` of the origin.
std::optional<double> enter_sphere(const Ray& ray, double radius);

}  // namespace tumble::physics
