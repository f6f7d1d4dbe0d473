#pragma once

#include "server/physics/collide/shape_pair.hpp"
#include "server/physics/dynamics/world_state.hpp"

// Between bodies and the collision code, which knows only shapes.
namespace tumble::physics {

/// Adds what supports either body as guards, if the other cannot move.
void add_guards(const WorldState& world, BodyPair bodies, ShapePair& pair);

/// Fills in a blank manifold. False if, in a flat world, the touch could only push out of the plane.
bool fill_manifold(const WorldState& world, BodyPair bodies, const Touch& touch, Manifold& manifold);

/// Hands an old manifold's forces on to the nearest points of a new one, as the solver's first guess.
/// Also tells the curvature from the two.
void inherit_forces(const Manifold& old, Manifold& fresh);

inline bool bounces(const WorldState& world, const Manifold& manifold) {
    return manifold.restitution > 0 && manifold.approach > 0 && manifold.approach >= world.settings.bounce_threshold;
}

/// The middle of the points that touch, in the manifold's frame.
Vec3 touch_point(const Manifold& manifold);

}  // namespace tumble::physics
