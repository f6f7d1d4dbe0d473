// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "protocol/message/basics.hpp"

namespace tumble {

/// A lower and an upper limit.
using Range = std::array<double, 2>;

/// Drives a joint at a speed, or as a servo toward a target.
struct Motor {
    /// The speed that it drives the joint at, rad/s or m/s. At 0 it is a brake. With a `target`, it matters only to
    /// `damping`.
    double speed = 0;
    double max_force = 0;  ///< The most torque or force that it can apply, N m or N. At 0 the joint runs free.
    /// An angle in radians or a travel in metres. It makes the motor a servo: a spring toward the target, which needs a
    /// `stiffness`.
    std::optional<double> target;
    /// A servo's torque or force for each unit of distance from `target`, N m/rad or N/m. It does nothing without a
    /// `target`.
    double stiffness = 0;
    /// The torque or force for each unit by which the joint's speed differs from `speed`, N m s/rad or N s/m. With
    /// neither this nor a `target`, the motor holds `speed` rigidly.
    double damping = 0;
    bool operator==(const Motor&) const = default;
};

/// A spring that turns a ball joint toward a pose.
struct BallMotor {
    /// The rotation of `a` relative to `b` to hold, measured from their pose when the joint was made, in the world's
    /// axes of that time. If left out, it holds that pose.
    Quat target;
    double stiffness = 0;  ///< The torque for each radian between the pose and `target`, N m/rad.
    double damping = 0;    ///< The torque against the joint's turning for each rad/s, N m s/rad.
    double max_force = 0;  ///< The most torque that it can apply, N m.
    bool operator==(const BallMotor&) const = default;
};

/// Welds the bodies together.
struct FixedJoint {
    Vec3 anchor;  ///< In world space.
    bool operator==(const FixedJoint&) const = default;
};

/// Lets the bodies turn about a point.
struct BallJoint {
    Vec3 anchor;  ///< In world space.
    /// The axis of `cone` and `twist`, in world space. From the anchor toward a's centre of mass if left out.
    std::optional<Vec3> axis;
    std::optional<double> cone;      ///< The most that the axis may swing, radians.
    std::optional<Range> twist;      ///< The lowest and highest angle about the axis, radians.
    std::optional<BallMotor> motor;  ///< Holds a pose, like a muscle.
    bool operator==(const BallJoint&) const = default;
};

/// Lets the bodies turn about an axis.
struct HingeJoint {
    Vec3 anchor;                  ///< In world space.
    Vec3 axis;                    ///< In world space.
    std::optional<Range> limits;  ///< The lowest and highest angle, radians.
    std::optional<Motor> motor;   ///< Drives the hinge. Its `max_force` is a torque.
    bool operator==(const HingeJoint&) const = default;
};

/// Lets the bodies slide along an axis.
struct SliderJoint {
    Vec3 anchor;                  ///< In world space.
    Vec3 axis;                    ///< In world space.
    std::optional<Range> limits;  ///< The lowest and highest travel, m.
    std::optional<Motor> motor;   ///< Drives the slider.
    bool operator==(const SliderJoint&) const = default;
};

/// Pulls a distance joint toward a length.
struct JointSpring {
    /// The force for each metre by which the length differs from `rest_length`, N/m. It both pulls and pushes.
    double stiffness = 0;
    double damping = 0;  ///< The force against a change of length for each m/s, N s/m.
    /// The length at which the spring gives no force, m. If left out, it is the length when the joint is made.
    std::optional<double> rest_length;
    bool operator==(const JointSpring&) const = default;
};

/// Holds two points at a distance. With neither limits nor a spring it is a rod. Limits from 0 make a rope.
struct DistanceJoint {
    Vec3 anchor_a;                      ///< On `a`, in world space.
    Vec3 anchor_b;                      ///< On `b`, in world space.
    std::optional<Range> limits;        ///< The least and greatest length, m.
    std::optional<JointSpring> spring;  ///< Pulls the joint toward a length.
    bool operator==(const DistanceJoint&) const = default;
};

/// A free axis of a generic joint.
struct JointAxis {
    std::optional<Range> limits;  ///< The lowest and highest travel in metres, or angle in radians.
    std::optional<Motor> motor;   ///< Drives this axis.
    bool operator==(const JointAxis&) const = default;
};

/// Three axes of a generic joint. One that is left out is locked.
struct JointAxes {
    std::optional<JointAxis> x;  ///< Frees the joint's X axis.
    std::optional<JointAxis> y;  ///< Frees the joint's Y axis.
    std::optional<JointAxis> z;  ///< Frees the joint's Z axis.
    bool operator==(const JointAxes&) const = default;
};

/// A joint with six axes, each of which is locked unless it is given.
struct GenericJoint {
    Vec3 anchor;        ///< In world space.
    Quat rotation;      ///< The orientation of the joint's axes in world space. If left out, they are the world's axes.
    JointAxes linear;   ///< The axes along which it slides.
    JointAxes angular;  ///< The axes about which it turns.
    bool operator==(const GenericJoint&) const = default;
};

/// The axes of a generic joint.
enum class GenericAxis : std::uint8_t { LinearX, LinearY, LinearZ, AngularX, AngularY, AngularZ };

/// Anchors and axes are in world space, as the bodies stand when the joint is made. Angles and travel are zero then,
/// and measure a's motion relative to b.
using JointType = std::variant<FixedJoint, BallJoint, HingeJoint, SliderJoint, DistanceJoint, GenericJoint>;

/// Joins a body to another or to the world. A joint goes when either body does.
struct JointDef {
    std::string name;          ///< Unique among its world's joints. If left out, the joint is called "#" and its id.
    BodyRef a;                 ///< The first body, which is required.
    std::optional<BodyRef> b;  ///< The second body, or the world if left out.
    JointType type;            ///< Required.
    /// It breaks if its force, as a mean over one tick, exceeds this, N. If left out, no force breaks it.
    std::optional<double> break_force;
    /// It breaks if its torque about a's anchor, as a mean over one tick, exceeds this, N m. If left out, no torque
    /// breaks it.
    std::optional<double> break_torque;
    bool collide = false;  ///< Lets the two bodies collide with each other.
    bool operator==(const JointDef&) const = default;
};

/// In the order of JointType.
enum class JointKind : std::uint8_t { Fixed, Ball, Hinge, Slider, Distance, Generic };

/// What it takes to draw a joint. Anchors and axes are in each body's own frame, about its origin.
struct JointInfo {
    JointId id = JointId::None;  ///< Laid out like a body's id. Joints are numbered separately from bodies.
    std::string name;
    JointKind kind = JointKind::Fixed;
    /// The player that added it, or 0 for the server. It becomes 0 when `a` is released.
    PlayerId owner = PlayerId::Server;
    BodyId a = BodyId::None;
    BodyId b = BodyId::None;  ///< 0 for the world.
    Vec3 anchor_a;
    Vec3 anchor_b;
    Vec3 axis_a;  ///< Of unit length, or zero for a joint that was given no axis.
    Vec3 axis_b;  ///< Of unit length, or zero if `axis_a` is.
    bool operator==(const JointInfo&) const = default;
};

}  // namespace tumble
