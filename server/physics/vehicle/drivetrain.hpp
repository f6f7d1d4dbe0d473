#pragma once

#include "server/physics/vehicle/state.hpp"

// An engine and its automatic gearbox. Each function needs a vehicle that has an engine.
namespace tumble::physics {

/// Forward gears are numbered from 1.
std::int32_t top_gear_of(const Engine& engine);

/// The engine's speed when the driven wheels' mean spin is `spin`. Below idle the clutch slips.
float engine_rpm(const VehicleMotion& vehicle, float spin);

/// The mean of a member of the wheels, weighted by their shares of the engine's torque.
float driven_mean(const VehicleMotion& vehicle, float WheelMotion::* member);

/// What the engine does to all the driven wheels together, N m. Neither is negative.
struct EngineTorque {
    float drive = 0;  ///< In the direction of the gear, before the rev limiter.
    float drag = 0;   ///< Engine braking, which opposes any spin.
};

EngineTorque engine_torque(const VehicleMotion& vehicle, float throttle, float spin);

/// The mean spin of the driven wheels at the rev limit, in the direction of the gear, rad/s.
float spin_at_rev_limit(const VehicleMotion& vehicle);

/// Changes gear if that is due. Call it once for each step, of `duration` seconds.
void shift_gears(VehicleMotion& vehicle, float duration);

}  // namespace tumble::physics
