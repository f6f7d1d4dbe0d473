#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "protocol/message/basics.hpp"

// Anchors and axes are in world space, as the bodies stand when the joint is made. Angles and travel are zero then, and
// measure a's motion relative to b.
namespace tumble {

/// Low and high.
using Range = std::array<double, 2>;

struct Motor {
    double speed = 0;      ///< rad/s or m/s
    double max_force = 0;  ///< N m or N
    bool operator==(const Motor&) const = default;
};

struct FixedJoint {
    Vec3 anchor;
    bool operator==(const FixedJoint&) const = default;
};

struct BallJoint {
    Vec3 anchor;
    std::optional<Vec3> axis;    ///< For the limits. By default from the anchor toward a's centre of mass.
    std::optional<double> cone;  ///< The most that the axis may swing, radians.
    std::optional<Range> twist;  ///< About the axis.
    bool operator==(const BallJoint&) const = default;
};

struct HingeJoint {
    Vec3 anchor;
    Vec3 axis;
    std::optional<Range> limits;
    std::optional<Motor> motor;
    bool operator==(const HingeJoint&) const = default;
};

struct SliderJoint {
    Vec3 anchor;
    Vec3 axis;
    std::optional<Range> limits;
    std::optional<Motor> motor;
    bool operator==(const SliderJoint&) const = default;
};

struct JointSpring {
    double stiffness = 0;               ///< N/m
    double damping = 0;                 ///< N s/m
    std::optional<double> rest_length;  ///< By default the length at the start.
    bool operator==(const JointSpring&) const = default;
};

/// With neither limits nor a spring it is a rod. Limits from 0 make a rope.
struct DistanceJoint {
    Vec3 anchor_a, anchor_b;
    std::optional<Range> limits;  ///< Of the length itself.
    std::optional<JointSpring> spring;
    bool operator==(const DistanceJoint&) const = default;
};

using JointType = std::variant<FixedJoint, BallJoint, HingeJoint, SliderJoint, DistanceJoint>;
/// In the order of JointType.
enum class JointKind : std::uint8_t { Fixed, Ball, Hinge, Slider, Distance };

/// Joined bodies do not collide with each other. A joint goes when either body does.
struct JointDef {
    std::string name;  ///< Empty: the joint is called "#" and its id.
    BodyRef a;
    std::optional<BodyRef> b;  ///< By default the world.
    JointType type;
    std::optional<double> break_force;  ///< N
    bool operator==(const JointDef&) const = default;
};

/// What it takes to draw a joint. Anchors and axes are in each body's own frame, about its origin.
struct JointInfo {
    JointId id = JointId::None;
    std::string name;
    JointKind kind = JointKind::Fixed;
    PlayerId owner = PlayerId::Server;  ///< The server, or a's owner.
    BodyId a = BodyId::None;
    BodyId b = BodyId::None;  ///< None for the world.
    Vec3 anchor_a, anchor_b;
    Vec3 axis_a, axis_b;  ///< Of unit length, or zero for a joint that was given no axis.
    bool operator==(const JointInfo&) const = default;
};

}  // namespace tumble
