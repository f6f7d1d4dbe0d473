// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <variant>

#include "protocol/message/basics.hpp"

namespace tumble {

/// Accelerates every dynamic body toward a point by strength / r^2.
struct Attractor {
    Vec3 position;        ///< The point.
    double strength = 0;  ///< The acceleration at 1 m, m/s^2.
    bool operator==(const Attractor&) const = default;
};

/// F = -stiffness (x - anchor) - damping v, on one body's centre of mass.
struct Spring {
    BodyRef body;          ///< The body to pull.
    Vec3 anchor;           ///< In world space.
    double stiffness = 0;  ///< N/m
    double damping = 0;    ///< N s/m
    bool operator==(const Spring&) const = default;
};

/// F = -coefficient v, on every dynamic body.
struct Drag {
    double coefficient = 0;  ///< N s/m
    bool operator==(const Drag&) const = default;
};

/// A force that depends on the state.
using Field = std::variant<Attractor, Spring, Drag>;

}  // namespace tumble
