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

/// A sphere with a position.
struct Ball {
    DVec3 center;
    double radius = 0;
};

/// A sphere whose centre moves along a segment as t goes from 0 to 1.
struct SweptBall {
    Segment path;
    double radius = 0;
};

/// An axis-aligned box with a position.
struct Aabb3 {
    DVec3 min, max;
};

struct Point2 {
    double x = 0, y = 0;
};

struct Aabb2 {
    Point2 min, max;
};

/// The plane through a point. The result's normal has unit length.
Plane plane_through(DVec3 point, Vec3 normal);
/// Negative behind the plane. The plane's normal may have any length but zero.
double signed_distance(const Plane& plane, DVec3 point);
DVec3 closest_point(const Plane& plane, DVec3 point);
DVec3 closest_point(const Segment& segment, DVec3 point);

bool overlaps(const Ball& a, const Ball& b);
bool overlaps(const Aabb2& a, const Aabb2& b);
bool overlaps(const Aabb3& a, const Aabb3& b);
/// The half space behind the plane counts as solid.
bool overlaps(const Ball& ball, const Plane& plane);
/// Any two shapes, of which at least one is convex or a compound.
bool overlaps(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b);

/// How a segment meets the surface of a plane, from either side.
struct PlaneCrossing {
    enum class Kind : std::uint8_t {
        Crosses,   ///< The segment crosses the plane at `t`, in [0, 1].
        Misses,    ///< The segment's line crosses the plane at `t`, outside [0, 1].
        Parallel,  ///< The segment is parallel to the plane, and not in it.
        InPlane    ///< The whole segment lies in the plane, and `t` is 0.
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
    double distance = 0;  ///< Negative if they overlap: then b must move that far along the normal to separate them.
    DVec3 on_a, on_b;
    Vec3 normal;  ///< From a to b.
};

/// The closest points of two convex shapes, of which one may be a plane. For compounds it uses the nearest or deepest
/// pair of parts. Empty for a mesh, a height field or two planes.
std::optional<ClosestPoints> closest_points(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b);

/// The first t at which two moving spheres touch, or 0 if they touch at the start.
std::optional<double> time_of_impact(const SweptBall& a, const SweptBall& b);

}  // namespace tumble::physics
