#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/saved_joint.hpp"

namespace tumble::physics {

SavedJoint save_joint(const WorldState& world, Index slot);
/// Checks everything in `saved`, and adds the joint in the next free slot, whatever its saved id.
Result<Index> restore_joint(WorldState& world, const SavedJoint& saved);

}  // namespace tumble::physics
