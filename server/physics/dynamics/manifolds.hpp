#pragma once

#include "server/physics/collide/shape_pair.hpp"
#include "server/physics/dynamics/world_state.hpp"

// Converts between bodies and the collision code, which knows only shapes.
namespace tumble::physics {

/// If exactly one of the bodies is dynamic, adds its other supports to the pair as support planes.
void add_support_planes(const WorldState& world, BodyPair bodies, ShapePair& pair);

/// Fills in a blank solver manifold. False if a one-way body lets the other through, or if, in a 2D world, the contact
/// could only push out of the plane.
bool fill_manifold(const WorldState& world, BodyPair bodies, const ShapeContact& contact, Manifold& manifold);

/// Warm starting: passes an old manifold's forces to the nearest points of a new one. Also estimates the curvature from
/// the two.
void inherit_forces(const Manifold& old, Manifold& fresh);

inline bool bounces(const WorldState& world, const Manifold& manifold) {
    return manifold.restitution > 0 && manifold.approach > 0 && manifold.approach >= world.settings.bounce_threshold;
}

/// The mean of the deepest points, in the manifold's frame.
Vec3 contact_point(const Manifold& manifold);

/// The origin of a manifold's frame in world space, once its bodies have moved. It follows the slower body, which has
/// moved least since the points were found.
DVec3 manifold_origin(const WorldState& world, const Contact& contact, const Manifold& manifold);

}  // namespace tumble::physics
