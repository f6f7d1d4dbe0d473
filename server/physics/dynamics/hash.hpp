#pragma once

#include <cstdint>

#include "server/physics/dynamics/world_state.hpp"

namespace tumble::physics {

/// Covers the tick, each body's identity, mass and motion, the joints, and the forces still to act. Caches are left
/// out: a difference in one shows in the bodies a step later.
std::uint64_t hash_of(const WorldState& world);

}  // namespace tumble::physics
