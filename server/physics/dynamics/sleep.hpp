#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/support/disjoint_sets.hpp"

namespace tumble::physics {

/// Wakes a body and, if it is dynamic, all that it touches, and so on. A static body stays as it is.
void wake(WorldState& world, Index slot);

/// For a body that is edited or removed: wakes what is near it, and has all its contacts looked at again.
void disturb_neighbours(WorldState& world, Index slot);

void leave_awake_list(WorldState& world, Index slot);

/// Puts to sleep each island whose bodies have all been still for a while, and each kinematic body that has stopped.
void fall_asleep(WorldState& world, DisjointSets& islands);

}  // namespace tumble::physics
