#pragma once

#include <optional>

#include "server/physics/joint_def.hpp"
#include "server/physics/solver/joint_constraint.hpp"

// The motors of a joint's constraint. The arguments must have been validated.
namespace tumble::physics {

/// Replaces the motor of one degree of freedom.
void set_motor(JointConstraint::Freedom& freedom, const Motor& motor);

/// Stores the rotation from the world's axes to a new ball joint's frames, which in_joint_axes() needs. `frame` must be
/// a turn about an axis in the YZ plane.
void set_first_frame(JointConstraint& ball, Quat frame);

/// Gives a ball joint a motor, or replaces it. Its target is in the axes of the joint's frames.
void set_ball_motor(JointConstraint& ball, const BallMotor& motor);
std::optional<BallMotor> ball_motor_of(const JointConstraint& constraint);
/// Turns a target from the world's axes, as they were when a ball joint was made, into those of the joint's frames.
Quat in_joint_axes(const JointConstraint& ball, Quat target);

/// The axis of a generic joint that an edit means if it names none: the only one with a motor, or else the only free
/// one.
std::optional<GenericAxis> only_motor_axis(const JointConstraint& generic);

/// False if the edit changed nothing.
bool edit_motor(JointConstraint& constraint, const MotorEdit& edit);

}  // namespace tumble::physics
