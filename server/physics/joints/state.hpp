#pragma once

#include "server/physics/dynamics/world_state.hpp"

namespace tumble::physics {

/// Measures a joint from its bodies as they are now, and gives its mean load in the last step that solved it.
JointState state_of(const WorldState& world, const Joint& joint, std::optional<GenericAxis> axis);

}  // namespace tumble::physics
