#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "server/physics/body_def.hpp"

namespace tumble::physics {

/// Accelerates every dynamic body toward a point by strength / r^2.
struct Attractor {
    DVec3 position;
    double strength = 0;
    std::string name;
};

/// F = -stiffness (x - anchor) - damping v, on one body's centre of mass.
struct Spring {
    BodyId body;
    DVec3 anchor;
    double stiffness = 0;
    double damping = 0;
    std::string name;
};

/// F = -coefficient v, on every dynamic body.
struct Drag {
    double coefficient = 0;
    std::string name;
};

/// A box of water, whose top is its surface. Lift acts at the centre of a body's submerged volume.
struct Water {
    DVec3 min, max;
    double density = 1000;  ///< kg/m^3
    DVec3 flow;             ///< The water's own velocity.
    /// The force against a body's velocity through the water, for each m/s and each kg of water displaced.
    double linear_drag = 2;
    double angular_drag = 2;  ///< The same against its spin.
    std::string name;
};

/// A force that depends on a body's position or velocity. One that has a name can be removed by it.
using Field = std::variant<Attractor, Spring, Drag, Water>;

/// Pushes bodies away from a point, once.
struct Explosion {
    DVec3 position;
    double radius = 0;
    /// On a centre of mass at `position`, N s. It falls in a straight line to 0 at `radius`.
    double impulse = 0;
    bool cover = false;                ///< Static bodies shelter what is behind them.
    std::uint32_t mask = 0xFFFF'FFFF;  ///< The layers that it pushes.
};

}  // namespace tumble::physics
