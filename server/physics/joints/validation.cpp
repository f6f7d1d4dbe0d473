#include "server/physics/joints/validation.hpp"

#include <numbers>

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

    void operator()(const GenericJoint&) const {}  // TODO

    /// A hinge or a slider.
    void operator()(const auto& joint) const {
        check_anchor("anchor", joint.anchor);
        checks.direction("axis", joint.axis);
        check_limits("limits", joint.limits, -limits::max_position, limits::max_position);
        check_drive(joint.motor.value_or(Motor{}));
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

    void check_drive(Motor motor) const {
        checks.range("motor.speed", motor.speed, -limits::max_spin, limits::max_spin)
            .range("motor.max_force", motor.max_force, 0, limits::max_force);
    }
};

}  // namespace

Checks check_joint(const WorldState& world, const JointDef& def) {
    Checks checks = check_exists(world, def.a, "a");
    if (!checks.failed() && def.b) checks = check_exists(world, *def.b, "b");
    if (checks.failed()) return checks;
    const bool moves = world.bodies[def.a.slot].is_dynamic() || (def.b && world.bodies[def.b->slot].is_dynamic());
    checks.that(def.b != def.a, "b", "must be another body than a")
        .that(moves, "a", "must be dynamic, unless b is")
        .range("break_force", def.break_force.value_or(0), 0, limits::max_force);
    std::visit(JointChecker{checks}, def.type);
    return checks;
}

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

}  // namespace tumble::physics
