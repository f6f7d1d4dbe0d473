#pragma once

#include <span>

#include "server/physics/dynamics/world_state.hpp"

namespace tumble::physics {

/// Gives contacts between bodies that were just placed at rest a first guess of their forces, by handing weight down
/// from the top. Starting from no force, a tall stack would drop, rebound and shuffle before it settled.
/// True if it gave any.
bool preload(WorldState& world, std::span<const Index> contacts);

/// Whether a contact is one of those.
inline bool needs_preload(const WorldState& world, const Contact& contact, const Manifold& manifold) {
    return !contact.touching && manifold.load == 0 && manifold.approach == 0 && manifold.least_gap < 1e-4F &&
           world.bodies[contact.a].velocity == DVec3{} && world.bodies[contact.b].velocity == DVec3{};
}

}  // namespace tumble::physics
