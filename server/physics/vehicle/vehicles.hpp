#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/query.hpp"
#include "server/physics/support/checks.hpp"

namespace tumble::physics {

void check_vehicle(Checks& checks, const WorldState& world, const BodyDef& def);

/// Gives the body wheels, changes them, or with no settings takes them away. Call it whenever a body has been defined,
/// since its mass, its centre and its motion may have changed too. It sets Body::wheeled.
void set_vehicle(WorldState& world, Index slot, const std::optional<Vehicle>& settings);
/// Call it after a body's pose or velocity has been edited.
void edit_vehicle(WorldState& world, Index slot, const BodyEdit& edit);
/// For a body that is about to be edited or removed: wakes the vehicles that stand on it, and what it stands on.
void wake_vehicles_on(WorldState& world, Index slot);
/// Appends where the body's wheels touch the ground, and where other vehicles' wheels touch the body.
void add_wheel_contacts(const WorldState& world, Index slot, std::vector<ContactPoint>& points);

/// Empty unless the body is a vehicle.
std::optional<Vehicle> settings_of_vehicle(const WorldState& world, Index slot);
std::optional<VehicleState> state_of_vehicle(const WorldState& world, Index slot);
/// Checks `saved`, and gives it to a body that has been restored already.
Result<void> restore_vehicle(WorldState& world, Index slot, const VehicleState& saved);

}  // namespace tumble::physics
