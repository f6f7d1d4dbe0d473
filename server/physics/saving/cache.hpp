#pragma once

#include <span>

#include "server/physics/dynamics/world_state.hpp"

// The part of a world that its description leaves out. The trees are not in it, as their shape never shows in a result.
namespace tumble::physics {

std::vector<std::uint8_t> write_cache(const WorldState& world);

/// For a world that was just built from the description, and has no contacts. False if the bytes do not fit it, which
/// leaves it unusable.
[[nodiscard]] bool read_cache(WorldState& world, std::span<const std::uint8_t> bytes);

}  // namespace tumble::physics
