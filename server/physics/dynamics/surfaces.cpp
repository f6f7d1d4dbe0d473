#include "server/physics/dynamics/surfaces.hpp"

namespace tumble::physics {

SurfacePoint surface_at(const WorldState& world, Index slot, DVec3 /*point*/) {
    const Body& body = world.bodies[slot];
    return {body.friction, body.restitution, rotate(body.rotation, body.surface_velocity)};
}

}  // namespace tumble::physics
