#include "protocol/session/messages.hpp"
#include "server/sim/convert.hpp"

namespace tumble {
namespace {

std::optional<physics::Range> if_given(const std::optional<Range>& range) {
    if (!range) return {};
    return physics::Range{to_physics(range->front()), to_physics(range->back())};
}

std::optional<physics::Motor> if_given(const std::optional<Motor>& motor) {
    if (!motor) return {};
    return physics::Motor{to_physics(motor->speed), to_physics(motor->max_force), to_physics(motor->target),
                          to_physics(motor->stiffness), to_physics(motor->damping)};
}

physics::FixedJoint joint_type(const FixedJoint& joint) { return {to_dvec3(joint.anchor)}; }

physics::BallJoint joint_type(const BallJoint& joint) {
    physics::BallJoint out{
        .anchor = to_dvec3(joint.anchor), .cone = to_physics(joint.cone), .twist = if_given(joint.twist)};
    out.axis = to_physics(joint.axis);
    if (joint.motor) out.motor = to_physics(*joint.motor);
    return out;
}

physics::HingeJoint joint_type(const HingeJoint& joint) {
    return {to_dvec3(joint.anchor), to_physics(joint.axis), if_given(joint.limits), if_given(joint.motor)};
}

physics::SliderJoint joint_type(const SliderJoint& joint) {
    return {to_dvec3(joint.anchor), to_physics(joint.axis), if_given(joint.limits), if_given(joint.motor)};
}

physics::DistanceJoint joint_type(const DistanceJoint& joint) {
    physics::DistanceJoint out{to_dvec3(joint.anchor_a), to_dvec3(joint.anchor_b), if_given(joint.limits)};
    if (const auto& spring = joint.spring) {
        out.spring = {to_physics(spring->stiffness), to_physics(spring->damping), to_physics(spring->rest_length)};
    }
    return out;
}

std::array<std::optional<physics::JointAxis>, 3> free_axes(const JointAxes& axes) {
    const auto one = [](const std::optional<JointAxis>& axis) {
        return axis ? std::optional(physics::JointAxis{if_given(axis->limits), if_given(axis->motor)}) : std::nullopt;
    };
    return {one(axes.x), one(axes.y), one(axes.z)};
}

physics::GenericJoint joint_type(const GenericJoint& joint) {
    return {to_dvec3(joint.anchor), to_physics(joint.rotation), free_axes(joint.linear), free_axes(joint.angular)};
}

static_assert(static_cast<int>(GenericAxis::AngularZ) == static_cast<int>(physics::GenericAxis::AngularZ));

}  // namespace

physics::JointDef to_physics(const JointDef& def, BodyId a, BodyId b) {
    physics::JointDef out{.a = to_physics(a),
                          .break_force = to_physics(def.break_force),
                          .break_torque = to_physics(def.break_torque),
                          .collide = def.collide};
    std::visit([&](const auto& type) { out.type = joint_type(type); }, def.type);
    if (b != BodyId::None) out.b = to_physics(b);
    return out;
}

physics::BallMotor to_physics(const BallMotor& motor) {
    return {to_physics(motor.target), to_physics(motor.stiffness), to_physics(motor.damping),
            to_physics(motor.max_force)};
}

std::optional<physics::GenericAxis> to_physics(std::optional<GenericAxis> axis) {
    return axis ? std::optional(static_cast<physics::GenericAxis>(*axis)) : std::nullopt;
}

physics::MotorEdit to_physics(const SetMotor& motor) {
    const auto unless = [](bool kept, double value) { return kept ? std::nullopt : std::optional(to_physics(value)); };
    return {unless(motor.keep_speed, motor.speed),
            unless(motor.keep_max_force, motor.max_force),
            to_physics(motor.target),
            to_physics(motor.stiffness),
            to_physics(motor.damping),
            to_physics(motor.target_rotation),
            to_physics(motor.axis)};
}

StoredJoint from_physics(const physics::SavedJoint& joint, const JointInfo& info) {
    const auto end = [](const physics::SavedJoint::End& e) {
        return JointEnd{to_vector(e.anchor), from_physics(e.frame)};
    };
    const auto freedom = [](const physics::SavedJoint::Freedom& f) {
        return Freedom{f.low,     f.high, f.motor.speed, f.motor.max_force, f.stiffness,
                       f.damping, f.rest, f.value,       f.servo,           f.locked};
    };
    StoredJoint stored{info,
                       end(joint.a),
                       end(joint.b),
                       joint.break_force,
                       freedom(joint.freedoms[0]),
                       freedom(joint.freedoms[1]),
                       joint.break_torque,
                       joint.collide};
    for (const auto& axis : joint.axes) stored.axes.push_back(freedom(axis));
    if (const auto& motor = joint.ball_motor)
        stored.ball_motor = {from_physics(motor->target), motor->stiffness, motor->damping, motor->max_force};
    return stored;
}

physics::SavedJoint to_physics(const StoredJoint& joint) {
    const auto end = [](BodyId body, const JointEnd& e) {
        return physics::SavedJoint::End{to_physics(body), to_dvec3(e.anchor), to_physics(e.frame)};
    };
    const auto freedom = [](const Freedom& f) {
        return physics::SavedJoint::Freedom{
            f.low, f.high, {f.speed, f.max_force}, f.stiffness, f.damping, f.rest, f.value, f.servo, f.locked};
    };
    physics::SavedJoint saved{to_physics(joint.info.id),  static_cast<physics::SavedJoint::Kind>(joint.info.kind),
                              end(joint.info.a, joint.a), end(joint.info.b, joint.b),
                              joint.break_force,          {freedom(joint.first), freedom(joint.second)},
                              joint.break_torque,         joint.collide};
    for (const Freedom& axis : joint.axes) saved.axes.push_back(freedom(axis));
    if (joint.ball_motor) saved.ball_motor = to_physics(*joint.ball_motor);
    return saved;
}

}  // namespace tumble
