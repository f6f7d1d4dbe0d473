#pragma once

#include <variant>

#include "protocol/message/basics.hpp"

namespace tumble {

/// Accelerates every dynamic body toward a point by strength / r^2.
struct Attractor {
    Vec3 position;
    double strength = 0;
    bool operator==(const Attractor&) const = default;
};

/// F = -stiffness (x - anchor) - damping v, on one body's centre of mass.
struct Spring {
    BodyRef body;
    Vec3 anchor;
    double stiffness = 0;
    double damping = 0;
    bool operator==(const Spring&) const = default;
};

/// F = -coefficient v, on every dynamic body.
struct Drag {
    double coefficient = 0;
    bool operator==(const Drag&) const = default;
};

/// A force that depends on the state.
using Field = std::variant<Attractor, Spring, Drag>;

}  // namespace tumble
