#pragma once

#include <span>

#include "server/physics/dynamics/world_state.hpp"

namespace tumble::physics {

/// Warm starts the contacts between bodies that were just placed at rest, by passing weight down from the top. Starting
/// from zero force, a tall stack would drop, rebound and shift before it settled. True if it set any force.
bool preload(WorldState& world, std::span<const Index> contacts);

/// Whether a contact is new and between bodies at rest, so that `preload` applies to it.
inline bool needs_preload(const WorldState& world, const Contact& contact, const Manifold& manifold) {
    return !contact.touching && manifold.load == 0 && manifold.approach == 0 && manifold.min_separation < 1e-4F &&
           world.bodies[contact.a].velocity == DVec3{} && world.bodies[contact.b].velocity == DVec3{};
}

}  // namespace tumble::physics
