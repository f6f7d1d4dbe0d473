#pragma once

#include "server/physics/validation.hpp"

namespace tumble::physics {

Checks check_joint(const WorldState& world, const JointDef& def);
Checks check_exists(const WorldState& world, JointId joint);
Checks check_motor(const WorldState& world, JointId joint, Motor motor);

}  // namespace tumble::physics
