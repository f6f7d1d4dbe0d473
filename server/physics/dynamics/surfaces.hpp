#pragma once

#include "server/physics/dynamics/world_state.hpp"

// Materials, conveyor belts and one-way platforms.
namespace tumble::physics {

/// What a body's surface is like at one point.
struct SurfacePoint {
    float friction = 0;
    float restitution = 0;
    Vec3 belt_velocity;  ///< The body's `surface_velocity` in the world's axes. Only its part along the surface acts.
};

/// `point` is in world space, on or near the body's surface.
SurfacePoint surface_at(const WorldState& world, Index slot, DVec3 point);

/// Gives a manifold the friction, restitution, belt velocity and rolling resistance of its bodies' surfaces, if either
/// has a special one. False if a one-way body lets the other through.
bool apply_surfaces(const WorldState& world, BodyPair bodies, Manifold& manifold);

/// False where a one-way body lets things through. `normal` points out of the body.
inline bool is_solid_toward(const Body& body, Vec3 normal) {
    constexpr float min_cosine = 0.5F;
    return !body.special_surface || body.one_way == Vec3{} ||
           dot(rotate(body.rotation, normalized(body.one_way)), normal) >= min_cosine;
}

}  // namespace tumble::physics
