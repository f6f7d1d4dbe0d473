// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <string>
#include <variant>

#include "protocol/message/basics.hpp"

namespace tumble {

/// Accelerates every dynamic body toward a point by strength / r^2.
struct Attractor {
    Vec3 position;        ///< The point that it pulls toward, in world space.
    double strength = 0;  ///< The acceleration at 1 m, m/s^2.
    std::string name;     ///< Lets RemoveField remove it. Unique among its world's fields.
    bool operator==(const Attractor&) const = default;
};

/// Pulls one body's centre of mass toward a point with the force F = -stiffness (x - anchor) - damping v.
struct Spring {
    BodyRef body;          ///< The body to pull.
    Vec3 anchor;           ///< The point that it pulls toward, in world space.
    double stiffness = 0;  ///< The force for each metre between the body's centre of mass and `anchor`, N/m.
    double damping = 0;    ///< The force against the body's motion for each m/s of its speed, N s/m.
    std::string name;      ///< Lets RemoveField remove it. Unique among its world's fields.
    bool operator==(const Spring&) const = default;
};

/// Slows every dynamic body with the force F = -coefficient v, where v is the body's velocity.
struct Drag {
    double coefficient = 0;  ///< The force against a body's motion for each m/s of its speed, N s/m.
    std::string name;        ///< Lets RemoveField remove it. Unique among its world's fields.
    bool operator==(const Drag&) const = default;
};

/// A box of water, whose top is its surface. Buoyancy acts at the centre of a body's submerged volume.
struct Water {
    Vec3 min;               ///< The box's corner with the least X, Y and Z, in world space. Required.
    Vec3 max;               ///< The opposite corner. Its Y is the height of the surface. Required.
    double density = 1000;  ///< In kg/m^3. A body floats if it is less dense than this.
    Vec3 flow;              ///< The velocity of the current, m/s. It carries bodies along through `linear_drag`.
    /// How fast it slows a body, 1/s. The force is this times the mass of water displaced times the body's velocity
    /// relative to `flow`. So with a drag of c, a floating body's speed falls by exp(-c t) in t seconds.
    double linear_drag = 2;
    /// How fast it slows a body's spin, 1/s. The rate is this times the mass of water displaced, divided by the body's
    /// mass.
    double angular_drag = 2;
    std::string name;  ///< Lets RemoveField remove it. Unique among its world's fields.
    bool operator==(const Water&) const = default;
};

/// A force that acts on bodies at every step, and depends on where they are or how they move.
using Field = std::variant<Attractor, Spring, Drag, Water>;

}  // namespace tumble
