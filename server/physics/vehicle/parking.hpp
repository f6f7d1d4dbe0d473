#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/workers.hpp"

// How vehicles, and the bodies that they stand on, sleep and wake together.
namespace tumble::physics {

/// Begins a step: wakes the bodies that wheels are about to meet and the vehicles that a kinematic body is about to
/// lift, and changes gears.
void update_vehicles(WorldState& world, Workers& workers);

/// Whether a vehicle must stay awake even if its chassis is still.
bool are_wheels_busy(const VehicleMotion& vehicle);

/// Call it when a vehicle falls asleep.
void park(WorldState& world, Index slot);

/// Calls `visit(other)` for the sleeping vehicles that stand on a body, and for the sleeping bodies that it stands on.
/// `visit` may wake them.
template <class Visit>
void for_sleepers_on_wheels(const WorldState& world, Index slot, const Visit& visit) {
    const Vehicles& vehicles = world.vehicles;
    const auto visit_if_on = [&](const VehicleMotion& vehicle) {
        if (world.activity[vehicle.body].asleep() &&
            std::ranges::count(vehicle.wheels, world.id(slot), &WheelMotion::ground) > 0)
            visit(vehicle.body);
    };
    if (vehicles.indexed) {
        for (const auto& parked : std::ranges::equal_range(vehicles.parked, slot, {}, &Vehicles::Parked::ground))
            visit_if_on(vehicles.of(parked.vehicle));
    } else {
        for (const VehicleMotion& vehicle : vehicles.all) visit_if_on(vehicle);
    }
    if (!world.bodies[slot].wheeled) return;
    for (const WheelMotion& wheel : vehicles.of(slot).wheels) {
        if (world.contains(wheel.ground) && world.activity[wheel.ground.slot].asleep()) visit(wheel.ground.slot);
    }
}

}  // namespace tumble::physics
