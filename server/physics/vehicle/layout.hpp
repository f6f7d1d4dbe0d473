#pragma once

#include <cstddef>
#include <vector>

#include "server/physics/vehicle.hpp"

namespace tumble::physics {

/// The most wheels that a vehicle may have.
constexpr std::size_t max_wheels = 64;

/// What follows from a wheel's settings and its place among the others.
struct WheelLayout {
    float half_width = 0;
    float max_handbrake = 0;
    float drive_share = 0;    ///< Its part of the engine's torque. The parts add up to 1.
    float bar_stiffness = 0;  ///< The sum over its anti-roll bars, N/m.
    /// Its distance to the left of the middle, over its distance ahead of the line that the vehicle turns about.
    float ackermann = 0;
};

/// A vehicle's settings and what follows from them. It never changes, so copies of a world share it.
struct VehicleLayout {
    /// `given` must have been validated.
    explicit VehicleLayout(const Vehicle& given);

    /// The unit vector along which a wheel rolls, in the body's frame. `steer` is from -1 to 1.
    [[nodiscard]] Vec3 heading(std::size_t wheel, float steer) const;
    /// Radians. Positive is left.
    [[nodiscard]] float steer_angle(std::size_t wheel, float steer) const;

    Vehicle settings;
    Vec3 forward, left;  ///< Of unit length, and at right angles to Y.
    std::vector<WheelLayout> wheels;
    float bounding_radius = 0;  ///< No part of a wheel gets farther than this from the body's origin, m.
    bool powered = false;       ///< The throttle turns some wheel.
};

}  // namespace tumble::physics
