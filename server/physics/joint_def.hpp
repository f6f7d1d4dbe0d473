#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <variant>

#include "server/physics/body_def.hpp"

// A joint's anchors and axes are given in world space, with the bodies posed as they are when the joint is made. Angles
// and travel start at zero, and measure a's motion relative to b.
namespace tumble::physics {

struct JointId {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;
    bool operator==(const JointId&) const = default;
};

struct Range {
    float low = 0, high = 0;
};

struct Motor {
    float speed = 0;      ///< rad/s or m/s
    float max_force = 0;  ///< N m or N
    /// An angle or a travel. It makes the motor a servo: a spring toward the target, of at most `max_force`.
    std::optional<float> target;
    float stiffness = 0;  ///< N m/rad or N/m. It acts only with a `target`.
    float damping = 0;    ///< N m s/rad or N s/m. It acts on the difference from `speed`, with or without a `target`.
};

/// A spring that turns a ball joint toward a pose.
struct BallMotor {
    Quat target;          ///< The rotation of a from where it began, relative to b, in the world's axes of that time.
    float stiffness = 0;  ///< N m/rad
    float damping = 0;    ///< N m s/rad
    float max_force = 0;  ///< N m
};

struct FixedJoint {
    DVec3 anchor;
};

struct BallJoint {
    DVec3 anchor;
    /// The axis of `cone` and `twist`. By default it points from the anchor to a's centre of mass.
    std::optional<Vec3> axis;
    std::optional<float> cone;   ///< The largest angle by which the axis may swing, radians.
    std::optional<Range> twist;  ///< Limits on the rotation about the axis, within half a turn either way.
    std::optional<BallMotor> motor;
};

struct HingeJoint {
    DVec3 anchor;
    Vec3 axis;
    std::optional<Range> limits;  ///< May exceed half a turn.
    std::optional<Motor> motor;
};

struct SliderJoint {
    DVec3 anchor;
    Vec3 axis;
    std::optional<Range> limits;
    std::optional<Motor> motor;
};

struct JointSpring {
    float stiffness = 0;               ///< N/m
    float damping = 0;                 ///< N s/m
    std::optional<float> rest_length;  ///< By default the length at the start.
};

/// With neither limits nor a spring it is a rod. Limits from 0 make a rope.
struct DistanceJoint {
    DVec3 anchor_a, anchor_b;
    std::optional<Range> limits;  ///< Limits on the distance between the anchors, m.
    std::optional<JointSpring> spring;
};

/// A free axis of a generic joint.
struct JointAxis {
    std::optional<Range> limits;
    std::optional<Motor> motor;
};

/// A joint with six axes, each of which is locked unless it is given. The linear axes turn with b. Of two free angular
/// axes, the first of Y, X and Z is fixed in b, and the other in a.
struct GenericJoint {
    DVec3 anchor;
    Quat rotation;  ///< Turns the world's axes into the joint's.
    std::array<std::optional<JointAxis>, 3> linear, angular;
};

/// Joined bodies do not collide with each other, unless `collide` is set. Removing either body removes the joint.
struct JointDef {
    std::variant<FixedJoint, BallJoint, HingeJoint, SliderJoint, DistanceJoint, GenericJoint> type;
    BodyId a;
    std::optional<BodyId> b;            ///< By default the world.
    std::optional<float> break_force;   ///< N, as a mean over one step.
    std::optional<float> break_torque;  ///< N m about a's anchor, as a mean over one step.
    bool collide = false;
};

/// The axes of a generic joint.
enum class GenericAxis : std::uint8_t { LinearX, LinearY, LinearZ, AngularX, AngularY, AngularZ };

/// Members that are unset leave the motor's value unchanged.
struct MotorEdit {
    std::optional<float> speed, max_force, target, stiffness, damping;
    std::optional<Quat> target_rotation;  ///< A ball joint's target.
    std::optional<GenericAxis> axis;      ///< Which motor of a generic joint.
};

struct JointState {
    float position = 0;  ///< An angle, a travel or a length. A ball joint's is its whole angle from where it began.
    float speed = 0;     ///< The rate of `position`.
    float force = 0;     ///< The size of the mean force that the joint bore in the last step, N.
    float torque = 0;    ///< The size of the mean torque about a's anchor, N m.
};

}  // namespace tumble::physics
