// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <cstdint>
#include <optional>

#include "protocol/message/body.hpp"
#include "protocol/message/joint.hpp"

namespace tumble {

/// Finds the nearest body on a segment.
struct RayCast {
    Vec3 from;                         ///< Where it starts.
    Vec3 to;                           ///< Where it ends.
    bool all = false;                  ///< Asks for the first hit on every body, besides the nearest.
    std::uint32_t mask = 0xFFFF'FFFF;  ///< The collision layers that it sees, a bit for each.
    bool triggers = false;             ///< Whether it sees triggers.
    std::optional<BodyRef> ignore;     ///< A body that it does not see.
    /// The fractional tick at which to see the bodies, for lag compensation. The present if left out.
    std::optional<double> moment;
    bool operator==(const RayCast&) const = default;
};

/// Finds the first body that a moving shape touches.
struct ShapeCast {
    Shape shape;                       ///< Convex, or a compound.
    Vec3 from;                         ///< Where the shape's origin starts.
    Vec3 to;                           ///< Where it ends.
    Quat rotation;                     ///< A unit quaternion: x, y, z, w.
    std::uint32_t mask = 0xFFFF'FFFF;  ///< The collision layers that it sees, a bit for each.
    bool triggers = false;             ///< Whether it sees triggers.
    std::optional<BodyRef> ignore;     ///< A body that it does not see.
    /// The fractional tick at which to see the bodies, for lag compensation. The present if left out.
    std::optional<double> moment;
    bool operator==(const ShapeCast&) const = default;
};

/// Finds the bodies that a shape touches.
struct Overlap {
    Shape shape;                       ///< Convex, or a compound.
    Vec3 position;                     ///< The position of the shape's origin.
    Quat rotation;                     ///< A unit quaternion: x, y, z, w.
    std::uint32_t mask = 0xFFFF'FFFF;  ///< The collision layers that it sees, a bit for each.
    bool triggers = false;             ///< Whether it sees triggers.
    std::optional<BodyRef> ignore;     ///< A body that it does not see.
    bool operator==(const Overlap&) const = default;
};

/// Reads a joint's angle, travel or length, its speed, and the force and torque that it bears.
struct JointState {
    JointRef joint;                   ///< The joint to read.
    std::optional<GenericAxis> axis;  ///< For a generic joint, the axis to read. Its first free one if left out.
    bool operator==(const JointState&) const = default;
};

/// Lists what a body touches.
struct Contacts {
    BodyRef body;  ///< The body to ask about.
    bool operator==(const Contacts&) const = default;
};

/// One point where a body touches another.
struct ContactPoint {
    BodyId body = BodyId::None;  ///< The other body.
    Vec3 point;
    Vec3 normal;         ///< Points out of the other body.
    double impulse = 0;  ///< The impulse along the normal in the last step, N s.
    bool operator==(const ContactPoint&) const = default;
};

/// Where a cast meets a body.
struct Hit {
    BodyId body = BodyId::None;
    double t = 0;  ///< The fraction of the way from `from` to `to`, in [0, 1].
    Vec3 point;
    Vec3 normal;  ///< Points out of the body. At t = 0 it opposes the cast.
    bool operator==(const Hit&) const = default;
};

}  // namespace tumble
