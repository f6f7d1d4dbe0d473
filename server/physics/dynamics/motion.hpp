#pragma once

#include <vector>

#include "tumble/physics/dynamics/islands.hpp"
#include "tumble/physics/dynamics/path.hpp"
#include "tumble/physics/dynamics/world_state.hpp"
#include "tumble/physics/workers.hpp"

namespace tumble::physics {

/// Moves every awake body to the end of the step: through the solver if a constraint acts on it, in free flight if not.
/// Gives each a path, by its place in the awake list, and finds the islands. Returns the joints that bore more than
/// they can.
std::span<const Index> move_bodies(WorldState& world, Workers& workers, Islands& islands, std::vector<Path>& paths);

}  // namespace tumble::physics
