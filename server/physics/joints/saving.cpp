#include "server/physics/joints/saving.hpp"

#include <cmath>

#include "server/physics/joints/joints.hpp"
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
        default: return SavedJoint::Kind::Ball;
    }
}

SavedJoint::Freedom save_freedom(const JointConstraint::Freedom& f) {
    const auto limit = [](float at) {
        return std::abs(at) < JointConstraint::unlimited ? std::optional(at) : std::nullopt;
    };
    return {limit(f.low), limit(f.high), {f.speed, f.max_force}, f.stiffness, f.damping, f.rest, f.value};
}

JointForm form_of(const SavedJoint& saved) {
    switch (saved.kind) {
        case SavedJoint::Kind::Fixed: return JointForm::Fixed;
        case SavedJoint::Kind::Hinge: return JointForm::Hinge;
        case SavedJoint::Kind::Slider: return JointForm::Slider;
        case SavedJoint::Kind::Distance: return JointForm::Distance;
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
                                     .value = saved.value};
    checks.range("low", f.low, -far, far)
        .range("high", f.high, f.low, far)
        .range("speed", f.speed, -limits::max_spin, limits::max_spin)
        .range("max_force", f.max_force, 0, limits::max_force)
        .range("stiffness", f.stiffness, 0, limits::max_force)
        .range("damping", f.damping, 0, limits::max_force)
        .range("rest", f.rest, 0, far)
        .range("value", f.value, -far, far);
    return f;
}

}  // namespace

SavedJoint save_joint(const WorldState& world, Index slot) {
    const Joint& joint = world.joints[slot];
    const auto save_end = [&](const Joint::End& end) {
        return SavedJoint::End{end.body == no_index ? BodyId{} : world.id(end.body), end.anchor, end.frame};
    };
    return {{slot, joint.generation},
            kind_of(joint.constraint.form),
            save_end(joint.a),
            save_end(joint.b),
            std::isinf(joint.break_force) ? std::nullopt : std::optional(joint.break_force),
            {save_freedom(joint.constraint.freedoms[0]), save_freedom(joint.constraint.freedoms[1])}};
}

Result<void> restore_joint(WorldState& world, const SavedJoint& saved) {
    JointDef def{.a = saved.a.body, .break_force = saved.break_force};
    if (saved.b.body != BodyId{}) def.b = saved.b.body;
    Checks checks = check_joint(world, def);
    for (const SavedJoint::End& end : {saved.a, saved.b}) {
        checks.vector("anchor", end.anchor, leeway * limits::max_position).rotation("frame", end.frame);
    }
    const JointConstraint constraint{
        .freedoms = {restore_freedom(checks, saved.freedoms[0]), restore_freedom(checks, saved.freedoms[1])},
        .form = form_of(saved)};
    if (checks.failed()) return checks.error();

    world.free_joints = {saved.id.slot};
    Joint& joint = world.joints[physics::add_joint(world, def)];
    joint.a.anchor = saved.a.anchor, joint.a.frame = saved.a.frame;
    joint.b.anchor = saved.b.anchor, joint.b.frame = saved.b.frame;
    joint.constraint = constraint;
    return {};
}

}  // namespace tumble::physics
