#include "server/physics/joints/joints.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "server/physics/character/characters.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/joints/angles.hpp"
#include "server/physics/joints/motors.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// A joint's definition, reduced to what all forms share.
struct Placement {
    DVec3 anchor_a, anchor_b;
    Quat frame;
    JointConstraint constraint;
};

Quat frame_along(Vec3 axis) { return rotation_between({1, 0, 0}, normalized(axis)); }

JointConstraint::Freedom make_freedom(std::optional<Range> limits, std::optional<Motor> motor = {}) {
    JointConstraint::Freedom freedom;
    if (limits) freedom.low = limits->low, freedom.high = limits->high;
    if (motor) set_motor(freedom, *motor);
    return freedom;
}

struct Placer {
    DVec3 center_a;

    Placement operator()(const FixedJoint& def) const {
        return {def.anchor, def.anchor, frame_along({1, 0, 0}), {.form = JointForm::Fixed}};
    }

    Placement operator()(const BallJoint& def) const {
        const auto cone = def.cone ? std::optional(Range{-JointConstraint::unlimited, *def.cone}) : std::nullopt;
        const Quat frame = frame_along(def.axis.value_or(narrow(center_a - def.anchor)));
        JointConstraint ball{.freedoms = {make_freedom(cone), make_freedom(def.twist)},
                             .form = def.cone || def.twist ? JointForm::Socket : JointForm::Ball};
        set_first_frame(ball, frame);
        if (std::optional<BallMotor> motor = def.motor) {
            motor->target = in_joint_axes(ball, motor->target);
            set_ball_motor(ball, *motor);
        }
        return {def.anchor, def.anchor, frame, std::move(ball)};
    }

    Placement operator()(const HingeJoint& def) const { return on_axis(def, JointForm::Hinge); }
    Placement operator()(const SliderJoint& def) const { return on_axis(def, JointForm::Slider); }

    Placement operator()(const DistanceJoint& def) const {
        const Vec3 span = narrow(def.anchor_a - def.anchor_b);
        const Range rod{length(span), length(span)};
        JointConstraint::Freedom freedom = make_freedom(def.spring ? def.limits : def.limits.value_or(rod));
        if (freedom.low <= 0 && freedom.high > 0)
            freedom.low = -JointConstraint::unlimited;  // A rope's ends may pass each other.
        if (def.spring && def.spring->stiffness + def.spring->damping > 0) {
            freedom.stiffness = def.spring->stiffness, freedom.damping = def.spring->damping;
            freedom.rest = def.spring->rest_length.value_or(length(span)), freedom.has_target = 1;
            freedom.max_force = limits::max_force;
        }
        return {def.anchor_a, def.anchor_b, frame_along(span), {.freedoms = {freedom}, .form = JointForm::Distance}};
    }

    Placement operator()(const GenericJoint& def) const {
        JointConstraint generic{.form = JointForm::Generic};
        generic.extension.resize(1);
        for (std::size_t i = 0; i < generic.freedom_count(); ++i) {
            if (const std::optional<JointAxis>& axis = i < 3 ? def.linear[i] : def.angular[i - 3]) {
                generic.freedom(i) = make_freedom(axis->limits, axis->motor);
            } else {
                generic.locked_axes |= 1U << i;
            }
        }
        choose_angles(generic);
        return {def.anchor, def.anchor, normalized(def.rotation), std::move(generic)};
    }

    template <class Def>
    static Placement on_axis(const Def& def, JointForm form) {
        return {def.anchor,
                def.anchor,
                frame_along(def.axis),
                {.freedoms = {make_freedom(def.limits, def.motor)}, .form = form}};
    }
};

Joint::End attach(WorldState& world, Index joint, Index slot, DVec3 anchor, Quat frame) {
    if (slot == no_index) return {.anchor = anchor, .frame = frame};
    Body& body = world.bodies[slot];
    return {slot, std::exchange(body.first_joint, joint), unrotate(body.rotation, anchor - body.center),
            inverse(body.rotation) * frame};
}

void detach(WorldState& world, Index joint, const Joint::End& end) {
    if (end.body == no_index) return;
    Index* link = &world.bodies[end.body].first_joint;
    while (*link != joint) link = &world.joints[*link].end_on(end.body).next;
    *link = end.next;
}

/// Wakes both bodies and marks their contact stale, since joined bodies do not collide.
void disturb_ends(WorldState& world, const Joint& joint) {
    wake(world, joint.a.body);
    if (joint.b.body == no_index) return;
    wake(world, joint.b.body);
    if (const Index contact = find_contact(world, {joint.a.body, joint.b.body}); contact != no_index) {
        world.contacts[contact].joined = are_joined(world, joint.a.body, joint.b.body);
        mark_stale(world, contact);
    }
}

bool can_act(const WorldState& world, const Joint& joint) {
    const Index a = joint.a.body, b = joint.b.body;
    if (!world.bodies[a].enabled || (b != no_index && !world.bodies[b].enabled)) return false;
    return is_movable(world, a) || (b != no_index && is_movable(world, b));
}

/// An angle's count of whole turns starts again before it uses up a float's precision. No limit or target is so far.
void restart_count(JointConstraint::Freedom& angle) {
    if (std::abs(angle.value) > 2 * limits::max_position) angle.value = 0;
}

bool is_driven(const JointConstraint::Freedom& freedom) {
    constexpr float settled_rate = 2e-3F;  // m/s or rad/s
    if (!freedom.has_drive()) return false;
    if (freedom.has_target != 0 && freedom.stiffness > 0) return std::abs(freedom.rate) > settled_rate;
    const float room = freedom.speed > 0 ? freedom.high - freedom.value : freedom.value - freedom.low;
    return freedom.speed != 0 && std::abs(freedom.drive_force) < 0.99F * freedom.max_force && room > 1e-4F;
}

}  // namespace

Index add_joint(WorldState& world, const JointDef& def) {
    if (world.free_joints.empty()) {
        world.free_joints.push_back(static_cast<Index>(world.joints.size()));
        world.joints.emplace_back();
    }
    const Index index = world.free_joints.back();
    world.free_joints.pop_back();

    Placement placed = std::visit(Placer{world.bodies[def.a.slot].center}, def.type);
    Joint& joint = world.joints[index];
    joint = {.a = attach(world, index, def.a.slot, placed.anchor_a, placed.frame),
             .b = attach(world, index, def.b ? def.b->slot : no_index, placed.anchor_b, placed.frame),
             .break_force = def.break_force.value_or(std::numeric_limits<float>::infinity()),
             .break_torque = def.break_torque.value_or(std::numeric_limits<float>::infinity()),
             .generation = joint.generation + 1,
             .alive = true,
             .collide = def.collide,
             .constraint = std::move(placed.constraint)};
    joint.acts = can_act(world, joint);
    disturb_ends(world, joint);
    return index;
}

void remove_joint(WorldState& world, Index index) {
    Joint& joint = world.joints[index];
    detach(world, index, joint.a);
    detach(world, index, joint.b);
    joint.alive = false;
    if (joint.generation < std::numeric_limits<std::uint32_t>::max()) world.free_joints.push_back(index);
    disturb_ends(world, joint);
}

void set_motor(WorldState& world, Index index, Motor motor) {
    Joint& joint = world.joints[index];
    set_motor(joint.constraint.freedoms[0], motor);
    disturb_ends(world, joint);
}

void edit_motor(WorldState& world, Index index, const MotorEdit& edit) {
    Joint& joint = world.joints[index];
    if (!edit_motor(joint.constraint, edit)) return;
    wake(world, joint.a.body);
    if (joint.b.body != no_index) wake(world, joint.b.body);
}

void shift_anchors_of(WorldState& world, Index slot, Vec3 shift) {
    for (Index index = world.bodies[slot].first_joint; index != no_index;) {
        Joint::End& end = world.joints[index].end_on(slot);
        end.anchor -= widen(shift);
        index = end.next;
    }
}

void update_joints_of(WorldState& world, Index slot) {
    for (Index index = world.bodies[slot].first_joint; index != no_index;) {
        Joint& joint = world.joints[index];
        const bool acted = std::exchange(joint.acts, can_act(world, joint));
        // The body's mass may have changed, and with it the forces that the next solve would start from.
        if (acted && joint.acts) joint.constraint.forget_warm_start();
        if (!joint.acts) joint.constraint.transmitted_impulse = joint.constraint.transmitted_angular_impulse = {};
        if (joint.acts && joint.other(slot) != no_index) wake(world, joint.other(slot));
        index = joint.end_on(slot).next;
    }
}

bool are_joined(const WorldState& world, Index a, Index b) {
    // Either body may have thousands of joints, so walk both lists in step until the shorter ends.
    Index on_a = world.bodies[a].first_joint, on_b = world.bodies[b].first_joint;
    while (on_a != no_index && on_b != no_index) {
        const Joint &of_a = world.joints[on_a], &of_b = world.joints[on_b];
        if ((of_a.other(a) == b && !of_a.collide) || (of_b.other(b) == a && !of_b.collide)) return true;
        on_a = of_a.end_on(a).next, on_b = of_b.end_on(b).next;
    }
    return false;
}

void measure_joint(const WorldState& world, Joint& joint, const Pose& a, const Pose& b) {
    const auto place = [&](const Joint::End& end, const Pose& pose, Vec3& arm) {
        const DVec3 exact_arm = rotate(pose.rotation, end.anchor);
        // The arm of something that stands still does not matter, and may be too long for a float.
        arm = end.body != no_index && world.activity[end.body].awake() ? narrow(exact_arm) : Vec3{};
        return pose.position + exact_arm;
    };
    JointConstraint& constraint = joint.constraint;
    const DVec3 anchor = place(joint.a, a, constraint.arm_a);
    constraint.offset = narrow(anchor - place(joint.b, b, constraint.arm_b));
    if (constraint.intact != 0) joint.place = anchor;
    if (constraint.form != JointForm::Ball) {
        constraint.frame_a = a.rotation * joint.a.frame, constraint.frame_b = b.rotation * joint.b.frame;
    }
    if (constraint.form == JointForm::Hinge) restart_count(constraint.freedoms[0]);
    for (std::size_t i = 3; i < 6 && constraint.form == JointForm::Generic; ++i) restart_count(constraint.freedom(i));
    if (std::exchange(joint.measured_in, world.tick) == world.tick) return;
    const auto in_one_tick = [tick = world.tick_length()](float force) {
        return static_cast<float>(std::min<double>(force * tick, JointConstraint::unbreakable));
    };
    constraint.transmitted_impulse = constraint.transmitted_angular_impulse = {};
    constraint.break_impulse = in_one_tick(joint.break_force);
    constraint.break_angular_impulse = in_one_tick(joint.break_torque);
}

void measure_joint(const WorldState& world, Joint& joint) {
    const auto pose_of = [&](Index slot) {
        return slot == no_index ? Pose{} : Pose{world.bodies[slot].center, world.bodies[slot].rotation};
    };
    measure_joint(world, joint, pose_of(joint.a.body), pose_of(joint.b.body));
}

bool is_driven(const JointConstraint& constraint) {
    for (std::size_t i = 0, count = constraint.freedom_count(); i < count; ++i) {
        if (is_driven(constraint.freedom(i))) return true;
    }
    return false;
}

void break_joints(WorldState& world, std::span<const Index> joints) {
    for (const Index index : joints) {
        const Joint& joint = world.joints[index];
        if (!joint.alive) continue;
        world.pending_events.push_back({.kind = EventKind::JointBreak,
                                        .a = world.id(joint.a.body),
                                        .b = joint.b.body != no_index ? world.id(joint.b.body) : BodyId{},
                                        .point = joint.place,
                                        .joint = {index, joint.generation}});
        remove_joint(world, index);
    }
}

}  // namespace tumble::physics
