// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/message/basics.hpp"

namespace tumble {

/// A wheel with its spring, tyre and brake.
struct Wheel {
    Vec3 position;      ///< The wheel's centre in the body's frame, with the suspension fully extended, m. Required.
    double radius = 0;  ///< The tyre's outer radius, m. Required.
    /// How far the wheel can rise along the body's +Y before the suspension meets its hard stop, m.
    double travel = 0.25;
    /// The suspension spring's force for each metre of compression, N/m. The default suits a load of 300 kg.
    double stiffness = 30000;
    double damping = 3000;  ///< The suspension damper's force for each m/s of compression or extension, N s/m.
    /// The tyre's coefficient of friction. Its peak grip uses the geometric mean of this and the ground's `friction`.
    double friction = 1;
    /// The torque that drives this wheel at full throttle, N m. It is ignored if the vehicle has an engine.
    double max_torque = 0;
    double max_brake = 0;  ///< The torque that brakes this wheel at full `brake`, N m.
    /// The steering angle at full `steer`, radians. The inner wheel of a turn steers more than this, and the outer less
    /// (Ackermann steering). A negative angle steers the other way.
    double max_steer = 0;
    /// The torque that brakes this wheel at full `handbrake`, N m. If left out, it is `max_brake` for a wheel that does
    /// not steer, and otherwise 0.
    std::optional<double> max_handbrake;
    std::optional<double> width;  ///< The tyre's width, m. If left out, it is 0.6 times the radius.
    /// The wheel's moment of inertia about its axle, kg m^2. If left out, it is that of a hoop of the same radius, with
    /// an equal share of 3% of the body's mass.
    std::optional<double> inertia;
    bool operator==(const Wheel&) const = default;
};

/// An engine with an automatic gearbox. It drives the vehicle's differentials.
struct Engine {
    double max_torque = 0;  ///< The engine's peak torque at full throttle, before the gears multiply it, N m. Required.
    /// The engine's lowest speed. When the wheels turn too slowly for it the clutch slips, so it never stalls.
    double idle_rpm = 1000;
    double max_rpm = 6000;  ///< The rev limit: the engine does not drive the wheels beyond this speed.
    /// The torque as fractions of `max_torque`, at evenly spaced speeds from 0 to `max_rpm`, with straight lines
    /// between. If left out, the torque is `max_torque` at any speed.
    std::vector<double> torque_curve;
    /// Engine braking: the torque that slows the engine with no throttle, as a fraction of `max_torque`. That is at
    /// `max_rpm`, and it falls in proportion to the speed.
    double braking = 0.1;
    /// The forward gear ratios, first gear first, each less than the one before. If left out, there is one ratio of 1.
    std::vector<double> gears;
    double reverse_gear = 3;  ///< The reverse gear's ratio, as a positive number.
    /// Multiplies every gear's ratio. The product is how many times the engine turns for one turn of the wheels.
    double final_drive = 3.5;
    double shift_time = 0.3;  ///< How long the engine gives no torque during a change of forward gear, s.
    bool operator==(const Engine&) const = default;
};

/// Shares an engine's torque between two wheels.
struct Differential {
    std::uint32_t left = 0;   ///< The left wheel's index in `wheels`, counted from 0. Required.
    std::uint32_t right = 0;  ///< The right wheel's index in `wheels`, counted from 0. Required.
    /// It gets the engine's torque times this number, divided by the sum of all the differentials' shares.
    double share = 1;
    /// 0 is open, and gives both wheels the same torque. 1 is locked, and gives both the same spin. Between is limited
    /// slip: their torques differ by at most `lock` times their sum.
    double lock = 0;
    bool operator==(const Differential&) const = default;
};

/// A spring on the difference between two wheels' compressions.
struct AntiRollBar {
    std::uint32_t left = 0;   ///< The left wheel's index in `wheels`, counted from 0. Required.
    std::uint32_t right = 0;  ///< The right wheel's index in `wheels`, counted from 0. Required.
    /// The force on each wheel for each metre of difference between their compressions, N/m. Required.
    double stiffness = 0;
    bool operator==(const AntiRollBar&) const = default;
};

/// Gives a body wheels, which act while it is dynamic. Up is the body's +Y.
struct Vehicle {
    /// The direction in which it drives, in the body's frame. Its Y part is ignored. (0, 0, -1) if left out.
    Vec3 forward{0, 0, -1};
    std::vector<Wheel> wheels;  ///< Its wheels, of which it needs at least one. Required.
    /// Drives the wheels through a gearbox. If left out, each wheel's torque is the throttle times its own
    /// `max_torque`.
    std::optional<Engine> engine;
    /// The pairs of wheels that the engine drives. If there are none, an engine gives every wheel the same torque.
    std::vector<Differential> differentials;
    /// Springs between pairs of wheels, which make the body lean less in turns.
    std::vector<AntiRollBar> anti_roll_bars;
    bool operator==(const Vehicle&) const = default;
};

/// What a wheel is doing.
struct WheelState {
    /// How far its suspension is compressed, m. Its centre is this far from its `position` along the body's +Y.
    double travel = 0;
    double steer = 0;       ///< Its steering angle, radians. Positive is left.
    double spin = 0;        ///< How fast it turns about its axle, rad/s. Positive rolls forward.
    double slip = 0;        ///< How fast the tyre slides over the ground, m/s.
    bool grounded = false;  ///< It pressed on something in the last step.
    bool operator==(const WheelState&) const = default;
};

/// What a vehicle's wheels and engine are doing.
struct VehicleState {
    std::vector<WheelState> wheels;  ///< In the order of the vehicle's `wheels`.
    std::int32_t gear = 0;           ///< The present gear: from 1 up, or -1 for reverse. 0 without an engine.
    double rpm = 0;  ///< The engine's speed in revolutions a minute, from `idle_rpm` to `max_rpm`. 0 without an engine.
    bool operator==(const VehicleState&) const = default;
};

}  // namespace tumble
