#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/physics/math/vector.hpp"

namespace tumble::physics {

struct Wheel {
    Vec3 position;  ///< Its centre in the body's frame, with the spring at full length.
    float radius = 0;
    float travel = 0.25F;     ///< How far the spring can be compressed, m.
    float stiffness = 30000;  ///< N/m
    float damping = 3000;     ///< N s/m
    float friction = 1;       ///< The tyre's peak. It combines with the ground's as any pair's does.
    float max_torque = 0;     ///< At full throttle, if the vehicle has no engine, N m.
    float max_brake = 0;      ///< N m
    /// The angle of a wheel at the middle of this axle, radians. Left and right follow Ackermann. Negative steers the
    /// other way.
    float max_steer = 0;
    std::optional<float> max_handbrake;  ///< N m. By default `max_brake` if the wheel does not steer, and otherwise 0.
    std::optional<float> width;          ///< m. By default 0.6 times the radius.
    /// About its axle, kg m^2. By default the wheels together add 3% to the mass that is accelerated.
    std::optional<float> inertia;
};

/// An engine with an automatic gearbox. It drives the vehicle's differentials.
struct Engine {
    float max_torque = 0;  ///< N m
    float idle_rpm = 1000;
    float max_rpm = 6000;
    /// Shares of `max_torque` at even steps from 0 to `max_rpm`. If empty, the whole torque is there at any speed.
    std::vector<float> torque_curve;
    float braking = 0.1F;      ///< With no throttle, the share of `max_torque` that slows it at `max_rpm`.
    std::vector<float> gears;  ///< The forward ratios, first gear first. If empty, there is one ratio of 1.
    float reverse_gear = 3;    ///< The reverse ratio, as a positive number.
    float final_drive = 3.5F;  ///< Multiplies every gear's ratio.
    float shift_time = 0.3F;   ///< How long a change of gear cuts the torque, s.
};

/// Shares an engine's torque between two wheels.
struct Differential {
    std::uint32_t left = 0, right = 0;  ///< Indices into the vehicle's wheels.
    float share = 1;                    ///< Its part of the engine's torque, relative to the other differentials'.
    float lock = 0;                     ///< 0 is open, 1 is locked, and values between are limited slip.
};

/// A spring on the difference between two wheels' compressions.
struct AntiRollBar {
    std::uint32_t left = 0, right = 0;  ///< Indices into the vehicle's wheels.
    float stiffness = 0;                ///< N/m
};

/// Gives a body wheels, which act while it is dynamic. Up is the body's +Y.
struct Vehicle {
    Vec3 forward{0, 0, -1};  ///< In the body's frame.
    std::vector<Wheel> wheels;
    std::optional<Engine> engine;
    std::vector<Differential> differentials;  ///< If there are none, an engine drives all wheels alike.
    std::vector<AntiRollBar> anti_roll_bars;
};

/// What a vehicle's driver does.
struct DriveControls {
    float throttle = 0;   ///< From -1 to 1. Negative is reverse.
    float steer = 0;      ///< From -1 to 1. Positive is left.
    float brake = 0;      ///< From 0 to 1.
    float handbrake = 0;  ///< From 0 to 1.
    bool operator==(const DriveControls&) const = default;
};

struct WheelState {
    float travel = 0;  ///< How far its spring is compressed, m.
    float steer = 0;   ///< Radians. Positive is left.
    float spin = 0;    ///< rad/s. Positive rolls forward.
    float slip = 0;    ///< How fast the tyre slides over the ground, m/s.
    bool grounded = false;
};

struct VehicleState {
    DriveControls controls;
    std::vector<WheelState> wheels;
    std::int32_t gear = 0;  ///< From 1 up, or -1 for reverse. 0 without an engine.
    float rpm = 0;          ///< 0 without an engine.
};

}  // namespace tumble::physics
