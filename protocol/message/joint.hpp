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
    double speed = 0;      ///< rad/s or m/s
    double max_force = 0;  ///< N m or N
    /// An angle or a travel. It makes the motor a servo: a spring toward the target, of at most `max_force`.
    std::optional<double> target;
    double stiffness = 0;  ///< N m/rad or N/m
    double damping = 0;    ///< N m s/rad or N s/m. It acts on the difference from `speed`.
    bool operator==(const Motor&) const = default;
};

/// A spring that turns a ball joint toward a pose.
struct BallMotor {
    Quat target;           ///< The rotation of `a` from where it began, relative to `b`.
    double stiffness = 0;  ///< N m/rad
    double damping = 0;    ///< N m s/rad
    double max_force = 0;  ///< N m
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
    double stiffness = 0;               ///< N/m
    double damping = 0;                 ///< N s/m
    std::optional<double> rest_length;  ///< The length at the start if left out.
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
    std::optional<double> break_force;   ///< The force above which it breaks, N.
    std::optional<double> break_torque;  ///< The torque above which it breaks, N m.
    bool collide = false;                ///< Lets the two bodies collide with each other.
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
