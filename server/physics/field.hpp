#pragma once

#include <variant>

#include "server/physics/body_def.hpp"

namespace tumble::physics {

/// Accelerates every dynamic body toward a point by strength / r^2.
struct Attractor {
    DVec3 position;
    double strength = 0;
};

/// F = -stiffness (x - anchor) - damping v, on one body's centre of mass.
struct Spring {
    BodyId body;
    DVec3 anchor;
    double stiffness = 0;
    double damping = 0;
};

/// F = -coefficient v, on every dynamic body.
struct Drag {
    double coefficient = 0;
};

/// A force that depends on a body's position or velocity.
using Field = std::variant<Attractor, Spring, Drag>;

}  // namespace tumble::physics
