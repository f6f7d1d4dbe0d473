#pragma once

#include "server/physics/support/checks.hpp"
#include "server/physics/vehicle.hpp"

namespace tumble::physics {

Checks check_controls(const DriveControls& controls);
/// Checks a saved state against the settings of the vehicle that is to take it.
Checks check_vehicle_state(const Vehicle& vehicle, const VehicleState& state);

}  // namespace tumble::physics
