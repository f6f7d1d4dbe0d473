#pragma once

#include <optional>

#include "server/physics/query.hpp"

// Geometry that needs no world. Solids include their surfaces, so touching counts. Nothing here checks its arguments:
// numbers must be finite, and rotations of unit length.
namespace tumble::physics {

/// The points start + t (end - start), for t in [0, 1].
struct Segment {
    DVec3 start, end;

    [[nodiscard]] constexpr DVec3 at(double t) const { return start + (end - start) * t; }
};

/// A sphere at a place.
struct Ball {
    DVec3 center;
    double radius = 0;
};

/// A sphere whose centre moves along a segment as t goes from 0 to 1.
struct SweptBall {
    Segment path;
    double radius = 0;
};

/// An axis-aligned box at a place.
struct Aabb3 {
    DVec3 min, max;
};

struct Point2 {
    double x = 0, y = 0;
};

struct Aabb2 {
    Point2 min, max;
};

/// The plane through a point. Its normal comes out of unit length.
Plane plane_through(DVec3 point, Vec3 normal);
/// Negative behind the plane, whose normal may have any length but zero.
double signed_distance(const Plane& plane, DVec3 point);
DVec3 closest_point(const Plane& plane, DVec3 point);
DVec3 closest_point(const Segment& segment, DVec3 point);

bool overlaps(const Ball& a, const Ball& b);
bool overlaps(const Aabb2& a, const Aabb2& b);
bool overlaps(const Aabb3& a, const Aabb3& b);
/// A plane is solid behind.
bool overlaps(const Ball& ball, const Plane& plane);
/// Any two shapes, of which at least one is convex or a compound.
bool overlaps(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b);

/// How a segment meets the surface of a plane, from either side.
struct PlaneCrossing {
    enum class Kind : std::uint8_t {
        Crosses,   ///< At `t`, in [0, 1].
        Misses,    ///< Its line crosses at `t`, outside [0, 1].
        Parallel,  ///< And off the plane.
        InPlane    ///< All of it lies in the plane; `t` is 0.
    };

    Kind kind = Kind::Parallel;
    double t = 0;
};

PlaneCrossing intersect(const Segment& segment, const Plane& plane);

/// The first point of a segment that is in a shape of any kind.
std::optional<Hit> ray_cast(const Segment& segment, const Shape& target, const Pose& pose = {});

/// Where a convex or compound shape, with its origin moving along `path`, first meets a shape of any kind.
/// One that starts touching can move along the surface or away from it.
std::optional<Hit> shape_cast(const Shape& shape, const Segment& path, Quat rotation, const Shape& target,
                              const Pose& pose = {});

struct ClosestPoints {
    double distance = 0;  ///< If they overlap, minus how far b must move along the normal to part them.
    DVec3 on_a, on_b;
    Vec3 normal;  ///< From a to b.
};

/// For convex shapes. Of compounds it gives the nearest or deepest pair of parts, and one shape may be a plane.
/// Nothing for a mesh, a height field or two planes.
std::optional<ClosestPoints> closest_points(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b);

/// The first t at which two moving spheres touch: 0 if they start so.
std::optional<double> time_of_impact(const SweptBall& a, const SweptBall& b);

}  // namespace tumble::physics
