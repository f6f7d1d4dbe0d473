#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/support/disjoint_sets.hpp"

namespace tumble::physics {

/// Wakes a body and, if it is dynamic, its whole island. It has no effect on a static body.
void wake(WorldState& world, Index slot);

/// For a body that is edited or removed: wakes its neighbours and marks all of its contacts stale.
void disturb_neighbours(WorldState& world, Index slot);

void leave_awake_list(WorldState& world, Index slot);

/// Puts to sleep each island whose bodies have all been still for a while, and each kinematic body that has stopped.
void fall_asleep(WorldState& world, DisjointSets& islands);

}  // namespace tumble::physics
