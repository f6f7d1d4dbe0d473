#pragma once

#include <span>

#include "server/physics/dynamics/world_state.hpp"

// Serialises the state that the rest of SavedWorld leaves out. The trees are not included, since their structure never
// affects a result.
namespace tumble::physics {

std::vector<std::uint8_t> write_cache(const WorldState& world);

/// Reads the cache into a world that was just restored and has no contacts. False if the bytes do not match the world,
/// which is then unusable.
[[nodiscard]] bool read_cache(WorldState& world, std::span<const std::uint8_t> bytes);

}  // namespace tumble::physics
