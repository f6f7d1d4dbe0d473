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

/// F = -stiffness (x - anchor) - damping v, on one body's centre of mass.
struct Spring {
    BodyRef body;          ///< The body to pull.
    Vec3 anchor;           ///< In world space.
    double stiffness = 0;  ///< N/m
    double damping = 0;    ///< N s/m
    std::string name;      ///< Lets RemoveField remove it. Unique among its world's fields.
    bool operator==(const Spring&) const = default;
};

/// Slows every dynamic body with the force F = -coefficient v, where v is the body's velocity.
struct Drag {
    double coefficient = 0;  ///< N s/m
    std::string name;        ///< Lets RemoveField remove it. Unique among its world's fields.
    bool operator==(const Drag&) const = default;
};

/// A box of water, whose top is its surface. Lift acts at the centre of a body's submerged volume.
struct Water {
    Vec3 min;               ///< The box's lowest corner. Required.
    Vec3 max;               ///< The box's highest corner. Required.
    double density = 1000;  ///< In kg a cubic metre.
    Vec3 flow;              ///< The water's own velocity, m/s.
    /// The force against a body's velocity through the water, for each m/s and each kg of water that it displaces.
    double linear_drag = 2;
    double angular_drag = 2;  ///< The same against its spin.
    std::string name;         ///< Lets RemoveField remove it. Unique among its world's fields.
    bool operator==(const Water&) const = default;
};

/// A force that acts on bodies at every step, and depends on where they are or how they move.
using Field = std::variant<Attractor, Spring, Drag, Water>;

}  // namespace tumble
