#include "server/physics/vehicle/parking.hpp"

#include "server/physics/dynamics/metering.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/support/job_results.hpp"
#include "server/physics/vehicle/drivetrain.hpp"
#include "server/physics/vehicle/grounds.hpp"
#include "server/physics/vehicle/vehicles.hpp"

namespace tumble::physics {
namespace {

/// A grounded wheel that rolls or slides faster than this keeps its vehicle awake, m/s.
constexpr float still_tyre_speed = 0.03F;

/// No part of a wheel gets farther than this from the chassis's centre of mass, m.
float radius_with_wheels(const WorldState& world, const VehicleMotion& vehicle) {
    return vehicle.layout->bounding_radius + length(world.shape(vehicle.body).center);
}

void index_parked(WorldState& world) {
    Vehicles& vehicles = world.vehicles;
    vehicles.parked.clear(), vehicles.parked_radius = 0, vehicles.indexed = true;
    for (const VehicleMotion& vehicle : vehicles.all) {
        if (!world.activity[vehicle.body].asleep()) continue;
        vehicles.parked_radius = std::max(vehicles.parked_radius, radius_with_wheels(world, vehicle));
        for (const WheelMotion& wheel : vehicle.wheels) {
            if (wheel.grounded()) vehicles.parked.push_back({wheel.ground.slot, vehicle.body});
        }
    }
    std::ranges::sort(vehicles.parked);
    vehicles.parked.erase(std::unique(vehicles.parked.begin(), vehicles.parked.end()), vehicles.parked.end());
}

Grounds::Interval whole_step(const WorldState& world) { return {.duration = static_cast<float>(world.tick_length())}; }

/// Whether a moving body will compress a spring of a sleeping vehicle by the end of this step.
bool lifts_a_wheel(const WorldState& world, Index mover, const VehicleMotion& vehicle) {
    thread_local Grounds grounds;
    const Grounds::Interval step = whole_step(world);
    grounds.begin(world, vehicle, step);
    grounds.add({&mover, 1});
    if (grounds.bodies().empty()) return false;
    Ground& ground = grounds.bodies()[0];
    ground.center += ground.velocity * step.duration, ground.turn = to_matrix(turned({}, ground.spin * step.duration));
    for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
        const float travel = vehicle.wheels[i].travel;
        if (grounds.cast(i, grounds.start_pose(i), {travel, travel}).ground != no_index) return true;
    }
    return false;
}

void wake_lifted_vehicles(WorldState& world) {
    thread_local std::vector<Index> lifted;
    lifted.clear();
    for (const Index mover : world.awake) {
        const Body& body = world.bodies[mover];
        if (body.motion != Motion::Kinematic || body.trigger) continue;
        world.tree(Tree::Dynamic).query(grown(body.box, world.vehicles.parked_radius), [&](Index slot) {
            if (!has_working_wheels(world.bodies[slot]) || !world.activity[slot].asleep()) return;
            const VehicleMotion& vehicle = world.vehicles.of(slot);
            const Bounds near = grown(body.box, radius_with_wheels(world, vehicle));
            if (!overlaps(near, world.bodies[slot].box) || !may_drive_on(world, slot, mover)) return;
            const Work before = thread_work;
            if (lifts_a_wheel(world, mover, vehicle)) lifted.push_back(slot);
            const Work work = std::exchange(thread_work, before) - before + work_of::wheel * vehicle.wheels.size();
            charge_afterward(world, [&](const auto& charge) { charge(slot, mover, work); });
        });
    }
    std::ranges::sort(lifted);
    for (const Index slot : lifted) wake(world, slot);
}

void find_sleeping_ground(const WorldState& world, const VehicleMotion& vehicle, std::vector<Index>& found) {
    thread_local Grounds grounds;
    thread_local std::vector<Index> near;
    near.clear();
    grounds.begin(world, vehicle, whole_step(world));
    grounds.search(Tree::Dynamic, near);
    std::erase_if(near, [&](Index slot) { return !world.activity[slot].asleep(); });
    if (near.empty()) return;
    grounds.add(near);
    for (const Ground& ground : grounds.bodies()) found.push_back(ground.slot);
}

void wake_ground(WorldState& world, Workers& workers) {
    thread_local JobResults<std::vector<Index>> results;
    const std::vector<VehicleMotion>& all = world.vehicles.all;
    std::span<std::vector<Index>> sleepers;
    run_pass(world, [&] {
        sleepers = results.fill(workers, all.size(), 64, [&](auto begin, auto end, std::vector<Index>& found) {
            for (const VehicleMotion& vehicle : std::span(all).subspan(begin, end - begin)) {
                if (!world.activity[vehicle.body].awake() || !has_working_wheels(world.bodies[vehicle.body])) continue;
                run_for_pair(world, vehicle.body, no_index, work_of::wheel,
                             [&] { find_sleeping_ground(world, vehicle, found); });
            }
        });
    });
    for (const std::vector<Index>& found : sleepers) {
        for (const Index slot : found) wake(world, slot);
    }
}

}  // namespace

void update_vehicles(WorldState& world, Workers& workers) {
    Vehicles& vehicles = world.vehicles;
    if (vehicles.all.empty()) return;
    if (!vehicles.indexed) index_parked(world);
    if (vehicles.parked_radius > 0 && !world.tree(Tree::Kinematic).empty()) wake_lifted_vehicles(world);
    if (world.settings.sleep) wake_ground(world, workers);
    for (VehicleMotion& vehicle : vehicles.all) {
        vehicle.solved_until = 0;
        if (vehicle.layout->settings.engine && world.activity[vehicle.body].awake())
            shift_gears(vehicle, static_cast<float>(world.tick_length()));
    }
}

bool are_wheels_busy(const VehicleMotion& vehicle) {
    if (vehicle.controls.throttle != 0 && vehicle.layout->powered) return true;
    for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
        const WheelMotion& wheel = vehicle.wheels[i];
        const float rolling = std::abs(wheel.spin) * vehicle.layout->settings.wheels[i].radius;
        if (wheel.grounded() && std::max(rolling, wheel.slip) > still_tyre_speed) return true;
    }
    return false;
}

void park(WorldState& world, Index slot) {
    for (WheelMotion& wheel : world.vehicles.of(slot).wheels) wheel.spin = wheel.road_spin = wheel.slip = 0;
    world.vehicles.indexed = false;
}

void wake_vehicles_on(WorldState& world, Index slot) {
    if (!world.vehicles.all.empty()) for_sleepers_on_wheels(world, slot, [&](Index other) { wake(world, other); });
}

}  // namespace tumble::physics
