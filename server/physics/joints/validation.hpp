#pragma once

#include "server/physics/validation.hpp"

namespace tumble::physics {

Checks check_joint(const WorldState& world, const JointDef& def);
/// Like check_joint, but neither body need be dynamic, since a joint outlasts its bodies' redefinitions.
Checks check_kept_joint(const WorldState& world, const JointDef& def);
Checks check_exists(const WorldState& world, JointId joint);
Checks check_motor(const WorldState& world, JointId joint, Motor motor);
Checks check_motor_edit(const WorldState& world, JointId joint, const MotorEdit& edit);
/// Checks that the joint exists, and has the axis if one is given.
Checks check_axis(const WorldState& world, JointId joint, std::optional<GenericAxis> axis);

}  // namespace tumble::physics
