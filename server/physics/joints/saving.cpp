#include "server/physics/joints/saving.hpp"

#include <cmath>

#include "server/physics/joints/angles.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/joints/motors.hpp"
#include "server/physics/joints/validation.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/saving/leeway.hpp"

namespace tumble::physics {
namespace {

SavedJoint::Kind kind_of(JointForm form) {
    switch (form) {
        case JointForm::Fixed: return SavedJoint::Kind::Fixed;
        case JointForm::Hinge: return SavedJoint::Kind::Hinge;
        case JointForm::Slider: return SavedJoint::Kind::Slider;
        case JointForm::Distance: return SavedJoint::Kind::Distance;
        case JointForm::Generic: return SavedJoint::Kind::Generic;
        default: return SavedJoint::Kind::Ball;
    }
}

SavedJoint::Freedom save_freedom(const JointConstraint::Freedom& f) {
    const auto limit = [](float at) {
        return std::abs(at) < JointConstraint::unlimited ? std::optional(at) : std::nullopt;
    };
    return {limit(f.low), limit(f.high), {f.speed, f.max_force}, f.stiffness, f.damping,
            f.rest,       f.value,       f.has_target != 0};
}

JointForm form_of(const SavedJoint& saved) {
    switch (saved.kind) {
        case SavedJoint::Kind::Fixed: return JointForm::Fixed;
        case SavedJoint::Kind::Hinge: return JointForm::Hinge;
        case SavedJoint::Kind::Slider: return JointForm::Slider;
        case SavedJoint::Kind::Distance: return JointForm::Distance;
        case SavedJoint::Kind::Generic: return JointForm::Generic;
        default: return saved.freedoms[0].high || saved.freedoms[1].high ? JointForm::Socket : JointForm::Ball;
    }
}

JointConstraint::Freedom restore_freedom(Checks& checks, const SavedJoint::Freedom& saved) {
    constexpr float far = JointConstraint::unlimited;
    const JointConstraint::Freedom f{.low = saved.low.value_or(-far),
                                     .high = saved.high.value_or(far),
                                     .speed = saved.motor.speed,
                                     .max_force = saved.motor.max_force,
                                     .stiffness = saved.stiffness,
                                     .damping = saved.damping,
                                     .rest = saved.rest,
                                     .has_target = saved.servo ? 1.0F : 0,
                                     .value = saved.value};
    checks.range("low", f.low, -far, far)
        .range("high", f.high, f.low, far)
        .range("speed", f.speed, -limits::max_spin, limits::max_spin)
        .range("max_force", f.max_force, 0, limits::max_force)
        .range("stiffness", f.stiffness, 0, limits::max_force)
        .range("damping", f.damping, 0, limits::max_force)
        .range("rest", f.rest, -far, far)
        .range("value", f.value, -far, far);
    return f;
}

void restore_axes(Checks& checks, const SavedJoint& saved, JointConstraint& generic) {
    if (checks.that(saved.axes.size() == generic.freedom_count(), "axes", "must be six").failed()) return;
    generic.extension.resize(1);
    for (std::size_t i = 0; i < saved.axes.size(); ++i) {
        if (saved.axes[i].locked) generic.locked_axes |= 1U << i;
        generic.freedom(i) = restore_freedom(checks, saved.axes[i].locked ? SavedJoint::Freedom{} : saved.axes[i]);
    }
    choose_angles(generic);
}

JointConstraint restore_constraint(Checks& checks, const SavedJoint& saved) {
    JointConstraint constraint{
        .freedoms = {restore_freedom(checks, saved.freedoms[0]), restore_freedom(checks, saved.freedoms[1])},
        .form = form_of(saved)};
    JointConstraint::Freedom& first = constraint.freedoms[0];
    if (constraint.form == JointForm::Generic) restore_axes(checks, saved, constraint);
    if (constraint.form == JointForm::Distance) first.has_target = first.max_force > 0 ? 1 : 0;
    if (kind_of(constraint.form) == SavedJoint::Kind::Ball) {
        for (const JointConstraint::Freedom& freedom : constraint.freedoms)
            checks.that(freedom.max_force == 0, "max_force", "must be 0 for a ball joint's swing and twist");
        if (saved.ball_motor) set_ball_motor(constraint, *saved.ball_motor);
    }
    return constraint;
}

std::optional<float> if_finite(float value) { return std::isinf(value) ? std::nullopt : std::optional(value); }

}  // namespace

SavedJoint save_joint(const WorldState& world, Index slot) {
    const Joint& joint = world.joints[slot];
    const auto save_end = [&](const Joint::End& end) {
        return SavedJoint::End{end.body == no_index ? BodyId{} : world.id(end.body), end.anchor, end.frame};
    };
    const JointConstraint& constraint = joint.constraint;
    SavedJoint saved{.id = {slot, joint.generation},
                     .kind = kind_of(constraint.form),
                     .a = save_end(joint.a),
                     .b = save_end(joint.b),
                     .break_force = if_finite(joint.break_force),
                     .break_torque = if_finite(joint.break_torque),
                     .collide = joint.collide,
                     .ball_motor = ball_motor_of(constraint)};
    if (constraint.form != JointForm::Generic) {
        saved.freedoms = {save_freedom(constraint.freedoms[0]), save_freedom(constraint.freedoms[1])};
        return saved;
    }
    for (std::size_t i = 0; i < constraint.freedom_count(); ++i)
        saved.axes.emplace_back(save_freedom(constraint.freedom(i))).locked = constraint.is_locked(i);
    return saved;
}

Result<Index> restore_joint(WorldState& world, const SavedJoint& saved) {
    // The definition's type serves only to check a ball joint's motor. The joint's constraint is replaced below.
    JointDef def{
        BallJoint{.motor = saved.ball_motor}, saved.a.body, {}, saved.break_force, saved.break_torque, saved.collide};
    if (saved.b.body != BodyId{}) def.b = saved.b.body;
    Checks checks = check_kept_joint(world, def);
    for (const SavedJoint::End& end : {saved.a, saved.b}) {
        checks.vector("anchor", end.anchor, leeway * limits::max_position).rotation("frame", end.frame);
    }
    JointConstraint constraint = restore_constraint(checks, saved);
    if (checks.failed()) return checks.error();

    const Index index = physics::add_joint(world, def);
    Joint& joint = world.joints[index];
    joint.a.anchor = saved.a.anchor, joint.a.frame = saved.a.frame;
    joint.b.anchor = saved.b.anchor, joint.b.frame = saved.b.frame;
    joint.constraint = std::move(constraint);
    return index;
}

}  // namespace tumble::physics
