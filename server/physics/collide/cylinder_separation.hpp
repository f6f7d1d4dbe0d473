#pragma once

#include "server/physics/collide/gjk.hpp"

// GJK converges slowly on a round shape, so the usual ways in which a cylinder touches have methods of their own.
namespace tumble::physics {

/// A point on an edge, as a fraction of its length, and its offset from the nearest point of a cylinder.
struct EdgePlace {
    double fraction;
    DVec3 offset;
};

/// The point on an edge that is nearest to a cylinder along Y at the origin. A segment is a cylinder with no radius.
EdgePlace nearest_to_cylinder(DVec3 start, DVec3 edge, double radius, double half_height);

/// The signed distance from a cylinder to another core, if the nearest feature is a cap, the side, a face of a box, or
/// the rim of each of two cylinders. Below `least`, m, the direction between two points is unreliable. A result above
/// `max_distance` is only a lower bound.
std::optional<CoreDistance> cylinder_distance(const Convex& cylinder, const Convex& other, float least,
                                              float max_distance);

}  // namespace tumble::physics
