#include "server/physics/joints/validation.hpp"

#include <numbers>
#include <string>

#include "server/physics/character/characters.hpp"
#include "server/physics/joints/motors.hpp"
#include "server/physics/limits.hpp"

namespace tumble::physics {
namespace {

struct JointChecker {
    Checks& checks;

    void operator()(const FixedJoint& joint) const { check_anchor("anchor", joint.anchor); }

    void operator()(const BallJoint& joint) const {
        check_anchor("anchor", joint.anchor);
        checks.direction("axis", joint.axis.value_or(Vec3{1, 0, 0}))
            .range("cone", joint.cone.value_or(0), 0, std::numbers::pi);
        check_limits("twist", joint.twist, -std::numbers::pi, std::numbers::pi);
        if (joint.motor) check_drive(*joint.motor);
    }

    void operator()(const DistanceJoint& joint) const {
        check_anchor("anchor_a", joint.anchor_a);
        check_anchor("anchor_b", joint.anchor_b);
        check_limits("limits", joint.limits, 0, limits::max_position);
        const JointSpring spring = joint.spring.value_or(JointSpring{});
        checks.range("spring.stiffness", spring.stiffness, 0, limits::max_force)
            .range("spring.damping", spring.damping, 0, limits::max_force)
            .range("spring.rest_length", spring.rest_length.value_or(0), 0, limits::max_position);
    }

    void operator()(const GenericJoint& joint) const {
        check_anchor("anchor", joint.anchor);
        checks.rotation("rotation", joint.rotation);
        for (std::size_t i = 0; i < 6; ++i) {
            const std::optional<JointAxis>& axis = i < 3 ? joint.linear[i] : joint.angular[i - 3];
            if (!axis) continue;
            const std::string path = std::string(i < 3 ? "linear." : "angular.") + "xyz"[i % 3] + '.';
            check_limits(path + "limits", axis->limits, -limits::max_position, limits::max_position);
            if (axis->motor) check_drive(*axis->motor, path);
        }
    }

    /// A hinge or a slider.
    void operator()(const auto& joint) const {
        check_anchor("anchor", joint.anchor);
        checks.direction("axis", joint.axis);
        check_limits("limits", joint.limits, -limits::max_position, limits::max_position);
        if (joint.motor) check_drive(*joint.motor);
    }

    void check_anchor(std::string_view field, DVec3 anchor) const {
        checks.vector(field, anchor, limits::max_position);
    }

    void check_limits(std::string_view field, std::optional<Range> limits, double lowest, double highest) const {
        if (!limits) return;
        checks.range(field, limits->low, lowest, highest)
            .range(field, limits->high, lowest, highest)
            .that(limits->low <= limits->high, field, "must be [low, high], in that order");
    }

    /// `path` leads to the motor's parent, and is empty or ends in a dot.
    void check_drive(const Motor& motor, const std::string& path = {}) const {
        checks.range(path + "motor.speed", motor.speed, -limits::max_spin, limits::max_spin)
            .range(path + "motor.max_force", motor.max_force, 0, limits::max_force)
            .range(path + "motor.target", motor.target.value_or(0), -limits::max_position, limits::max_position)
            .range(path + "motor.stiffness", motor.stiffness, 0, limits::max_force)
            .range(path + "motor.damping", motor.damping, 0, limits::max_force);
    }

    void check_drive(const BallMotor& motor) const {
        checks.rotation("motor.target", motor.target);
        check_drive(Motor{.max_force = motor.max_force, .stiffness = motor.stiffness, .damping = motor.damping});
    }
};

Checks check_definition(const WorldState& world, const JointDef& def, bool must_move) {
    Checks checks = check_exists(world, def.a, "a");
    if (!checks.failed() && def.b) checks = check_exists(world, *def.b, "b");
    if (checks.failed()) return checks;
    const bool moves = is_movable(world, def.a.slot) || (def.b && is_movable(world, def.b->slot));
    checks.that(def.b != def.a, "b", "must be another body than a")
        .that(moves || !must_move, "a", "must be dynamic, unless b is")
        .range("break_force", def.break_force.value_or(0), 0, limits::max_force)
        .range("break_torque", def.break_torque.value_or(0), 0, limits::max_force);
    std::visit(JointChecker{checks}, def.type);
    return checks;
}

}  // namespace

Checks check_joint(const WorldState& world, const JointDef& def) { return check_definition(world, def, true); }
Checks check_kept_joint(const WorldState& world, const JointDef& def) { return check_definition(world, def, false); }

Checks check_exists(const WorldState& world, JointId joint) {
    return Checks().that(world.contains(joint), "joint", "is not in the world");
}

Checks check_motor(const WorldState& world, JointId joint, Motor motor) {
    Checks checks = check_exists(world, joint);
    if (checks.failed()) return checks;
    const JointForm form = world.joints[joint.slot].constraint.form;
    checks.that(form == JointForm::Hinge || form == JointForm::Slider, "joint", "must be a hinge or a slider");
    JointChecker{checks}.check_drive(motor);
    return checks;
}

Checks check_motor_edit(const WorldState& world, JointId joint, const MotorEdit& edit) {
    Checks checks = check_axis(world, joint, edit.axis);
    if (checks.failed()) return checks;
    const JointConstraint& constraint = world.joints[joint.slot].constraint;
    const JointForm form = constraint.form;
    checks.that(form != JointForm::Fixed && form != JointForm::Distance, "joint",
                "must be a hinge, a slider, a ball joint or a generic joint");
    if (form == JointForm::Generic && edit.axis) {
        checks.that(!constraint.is_locked(static_cast<std::size_t>(*edit.axis)), "axis", "is locked");
    } else if (form == JointForm::Generic) {
        checks.that(only_motor_axis(constraint).has_value(), "axis",
                    "must say which of the joint's free axes is meant");
    }
    if (form == JointForm::Ball || form == JointForm::Socket) {
        checks.that(!edit.target, "motor.target", "must be a rotation for a ball joint")
            .that(edit.speed.value_or(0) == 0, "motor.speed", "must be 0 for a ball joint")
            .rotation("motor.target", edit.target_rotation.value_or(Quat{}));
    } else {
        checks.that(!edit.target_rotation, "motor.target", "must be a number, except for a ball joint");
    }
    JointChecker{checks}.check_drive(Motor{edit.speed.value_or(0), edit.max_force.value_or(0), edit.target,
                                           edit.stiffness.value_or(0), edit.damping.value_or(0)});
    return checks;
}

Checks check_axis(const WorldState& world, JointId joint, std::optional<GenericAxis> axis) {
    Checks checks = check_exists(world, joint);
    if (checks.failed() || !axis) return checks;
    return checks
        .that(world.joints[joint.slot].constraint.form == JointForm::Generic, "axis", "is only for a generic joint")
        .that(*axis <= GenericAxis::AngularZ, "axis", "must be one of the six");
}

}  // namespace tumble::physics
