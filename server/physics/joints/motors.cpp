#include "server/physics/joints/motors.hpp"

#include <bit>

#include "server/physics/joints/angles.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// Sets `value` if `wanted` is given. True if that changed it.
template <class T>
bool assign(T& value, const std::optional<T>& wanted) {
    if (!wanted || *wanted == value) return false;
    value = *wanted;
    return true;
}

bool edit_ball_motor(JointConstraint& ball, const MotorEdit& edit) {
    BallMotor motor = ball_motor_of(ball).value_or(BallMotor{});
    bool changed = edit.target_rotation && assign(motor.target, {in_joint_axes(ball, *edit.target_rotation)});
    changed |= assign(motor.stiffness, edit.stiffness);
    changed |= assign(motor.damping, edit.damping);
    changed |= assign(motor.max_force, edit.max_force);
    if (changed) set_ball_motor(ball, motor);
    return changed;
}

bool edit_axis_motor(JointConstraint::Freedom& freedom, const MotorEdit& edit) {
    bool changed = edit.target && assign(freedom.has_target, {1.0F});
    changed |= assign(freedom.rest, edit.target);
    changed |= assign(freedom.speed, edit.speed);
    changed |= assign(freedom.stiffness, edit.stiffness);
    changed |= assign(freedom.damping, edit.damping);
    changed |= assign(freedom.max_force, edit.max_force);
    return changed;
}

}  // namespace

void set_motor(JointConstraint::Freedom& freedom, const Motor& motor) {
    freedom.speed = motor.speed, freedom.max_force = motor.max_force;
    freedom.stiffness = motor.stiffness, freedom.damping = motor.damping;
    freedom.rest = motor.target.value_or(0), freedom.has_target = motor.target ? 1 : 0;
}

// The swing and the twist have no spring, so their `rest` is free to hold the rotation vector's Y and Z.
void set_first_frame(JointConstraint& ball, Quat frame) {
    const Vec3 turn = turn_of(frame);
    ball.freedoms[0].rest = turn.y, ball.freedoms[1].rest = turn.z;
}

void set_ball_motor(JointConstraint& ball, const BallMotor& motor) {
    ball.form = JointForm::Socket;
    ball.extension.resize(1);
    ball.extension[0].target = motor.target;
    for (std::size_t i = JointConstraint::ball_motor; i < ball.freedom_count(); ++i)
        set_motor(ball.freedom(i), {0, motor.max_force, 0, motor.stiffness, motor.damping});
}

std::optional<BallMotor> ball_motor_of(const JointConstraint& constraint) {
    if (!constraint.has_ball_motor()) return std::nullopt;
    const JointConstraint::Freedom& first = constraint.freedom(JointConstraint::ball_motor);
    return BallMotor{constraint.extension[0].target, first.stiffness, first.damping, first.max_force};
}

Quat in_joint_axes(const JointConstraint& ball, Quat target) {
    const Quat frame = rotation_by({0, ball.freedoms[0].rest, ball.freedoms[1].rest});
    return normalized(inverse(frame) * target * frame);
}

std::optional<GenericAxis> only_motor_axis(const JointConstraint& generic) {
    unsigned axes = 0;
    for (std::size_t i = 0; i < generic.freedom_count(); ++i) {
        const JointConstraint::Freedom& freedom = generic.freedom(i);
        if (freedom.max_force > 0 || freedom.speed != 0 || freedom.has_target != 0) axes |= 1U << i;
    }
    if (axes == 0) axes = (linear_axes | angular_axes) & ~generic.locked_axes;
    if (!std::has_single_bit(axes)) return std::nullopt;
    return static_cast<GenericAxis>(std::countr_zero(axes));
}

bool edit_motor(JointConstraint& constraint, const MotorEdit& edit) {
    if (constraint.form == JointForm::Ball || constraint.form == JointForm::Socket)
        return edit_ball_motor(constraint, edit);
    if (constraint.form != JointForm::Generic) return edit_axis_motor(constraint.freedoms[0], edit);
    const GenericAxis axis = edit.axis ? *edit.axis : *only_motor_axis(constraint);
    const bool changed = edit_axis_motor(constraint.freedom(static_cast<std::size_t>(axis)), edit);
    choose_angles(constraint);
    return changed;
}

}  // namespace tumble::physics
