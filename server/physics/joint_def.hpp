#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "server/physics/body_def.hpp"

// Identifies a joint. In the definitions below, anchors and axes are in world space, with the bodies posed as they are
// when the joint is made. Angles and travel start at zero, and measure a's motion relative to b.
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

/// Joined bodies do not collide with each other. Removing either body removes the joint.
struct JointDef {
    std::variant<FixedJoint, BallJoint, HingeJoint, SliderJoint, DistanceJoint> type;
    BodyId a;
    std::optional<BodyId> b;           ///< By default the world.
    std::optional<float> break_force;  ///< N, as a mean over one step.
};

}  // namespace tumble::physics
