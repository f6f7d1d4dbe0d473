// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/message/basics.hpp"

namespace tumble {

/// A wheel with its spring, tyre and brake.
struct Wheel {
    Vec3 position;             ///< Its centre in the body's frame, with the spring at full length. Required.
    double radius = 0;         ///< In metres. Required.
    double travel = 0.25;      ///< How far the spring can be compressed, m.
    double stiffness = 30000;  ///< N/m
    double damping = 3000;     ///< N s/m
    double friction = 1;       ///< The tyre's peak. It combines with the ground's as any pair's does.
    double max_torque = 0;     ///< At full throttle, if the vehicle has no engine, N m.
    double max_brake = 0;      ///< N m
    /// The angle of a wheel at the middle of this axle, radians. Left and right follow Ackermann.
    double max_steer = 0;
    /// N m. If left out, it is `max_brake` for a wheel that does not steer, and otherwise 0.
    std::optional<double> max_handbrake;
    std::optional<double> width;  ///< In metres. 0.6 times the radius if left out.
    /// About its axle, kg m^2. If left out, the wheels together add 3% to the mass that is accelerated.
    std::optional<double> inertia;
    bool operator==(const Wheel&) const = default;
};

/// An engine with an automatic gearbox. It drives the vehicle's differentials.
struct Engine {
    double max_torque = 0;   ///< N m. Required.
    double idle_rpm = 1000;  ///< The speed below which it does not fall.
    double max_rpm = 6000;   ///< The speed above which it gives no torque.
    /// Shares of `max_torque` at even steps from 0 to `max_rpm`. If left out, the whole torque is there at any speed.
    std::vector<double> torque_curve;
    double braking = 0.1;       ///< With no throttle, the share of `max_torque` that slows it at `max_rpm`.
    std::vector<double> gears;  ///< The forward ratios, first gear first. If left out, there is one ratio of 1.
    double reverse_gear = 3;    ///< The reverse ratio, as a positive number.
    double final_drive = 3.5;   ///< Multiplies every gear's ratio.
    double shift_time = 0.3;    ///< How long a change of gear cuts the torque, s.
    bool operator==(const Engine&) const = default;
};

/// Shares an engine's torque between two wheels.
struct Differential {
    std::uint32_t left = 0;   ///< An index into the vehicle's wheels, from 0. Required.
    std::uint32_t right = 0;  ///< An index into the vehicle's wheels, from 0. Required.
    double share = 1;         ///< Its part of the engine's torque, relative to the other differentials'.
    double lock = 0;          ///< 0 is open, 1 is locked, and values between are limited slip.
    bool operator==(const Differential&) const = default;
};

/// A spring on the difference between two wheels' compressions.
struct AntiRollBar {
    std::uint32_t left = 0;   ///< An index into the vehicle's wheels, from 0. Required.
    std::uint32_t right = 0;  ///< An index into the vehicle's wheels, from 0. Required.
    double stiffness = 0;     ///< N/m. Required.
    bool operator==(const AntiRollBar&) const = default;
};

/// Gives a body wheels, which act while it is dynamic. Up is the body's +Y.
struct Vehicle {
    Vec3 forward{0, 0, -1};                   ///< In the body's frame. (0, 0, -1) if left out.
    std::vector<Wheel> wheels;                ///< At least one. Required.
    std::optional<Engine> engine;             ///< If left out, a wheel's torque is the throttle times its `max_torque`.
    std::vector<Differential> differentials;  ///< If there are none, an engine drives all wheels alike.
    std::vector<AntiRollBar> anti_roll_bars;  ///< They make the body lean less in turns.
    bool operator==(const Vehicle&) const = default;
};

/// What a wheel is doing.
struct WheelState {
    double travel = 0;  ///< How far its spring is compressed, m.
    double steer = 0;   ///< Radians. Positive is left.
    double spin = 0;    ///< In rad/s. Positive rolls forward.
    double slip = 0;    ///< How fast the tyre slides over the ground, m/s.
    bool grounded = false;
    bool operator==(const WheelState&) const = default;
};

/// What a vehicle's wheels and engine are doing.
struct VehicleState {
    std::vector<WheelState> wheels;
    std::int32_t gear = 0;  ///< From 1 up, or -1 for reverse. 0 without an engine.
    double rpm = 0;         ///< 0 without an engine.
    bool operator==(const VehicleState&) const = default;
};

}  // namespace tumble
