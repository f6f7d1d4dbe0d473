#include "server/physics/vehicle/vehicles.hpp"

#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/vehicle/drivetrain.hpp"
#include "server/physics/vehicle/grounds.hpp"
#include "server/physics/vehicle/validation.hpp"

namespace tumble::physics {
namespace {

/// Makes the wheels roll at the body's speed.
void launch(const WorldState& world, VehicleMotion& vehicle) {
    const Body& body = world.bodies[vehicle.body];
    const Vec3 velocity = narrow(unrotate(body.rotation, body.velocity));
    for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
        const float speed = dot(velocity, vehicle.layout->heading(i, world.flat() ? 0 : controls_of(vehicle).steer));
        WheelMotion& wheel = vehicle.wheels[i];
        wheel.spin = std::clamp(speed / vehicle.layout->settings.wheels[i].radius, -max_wheel_spin, max_wheel_spin);
        wheel.road_spin = wheel.spin, wheel.slip = 0;
    }
    vehicle.launched = true;
}

}  // namespace

void set_vehicle(WorldState& world, Index slot, const std::optional<Vehicle>& settings) {
    std::vector<VehicleMotion>& all = world.vehicles.all;
    auto place = std::ranges::lower_bound(all, slot, {}, &VehicleMotion::body);
    const bool known = place != all.end() && place->body == slot;
    if (!known && !settings) return;
    Body& body = world.bodies[slot];
    body.wheeled = known;
    world.vehicles.indexed = false;
    // The ground is woken first, while the old wheels still say what it is.
    wake_vehicles_on(world, slot);
    wake(world, slot);
    body.wheeled = settings.has_value();
    if (!settings) {
        all.erase(place);
        return;
    }

    if (!known) place = all.insert(place, {.body = slot});
    VehicleMotion& vehicle = *place;
    vehicle.layout = std::make_shared<const VehicleLayout>(*settings);
    vehicle.lock_torques.assign(settings->differentials.size(), 0);
    vehicle.placed = true;
    if (!settings->engine) {
        vehicle.gear = 0;
    } else {
        vehicle.gear = vehicle.gear < 0 ? -1 : std::clamp(vehicle.gear, 1, top_gear_of(*settings->engine));
    }
    if (vehicle.wheels.size() != settings->wheels.size() || !body.is_dynamic() || body.trigger || vehicle.launched) {
        vehicle.wheels.assign(settings->wheels.size(), {});
        launch(world, vehicle);
    }
}

void edit_vehicle(WorldState& world, Index slot, const BodyEdit& edit) {
    if (!world.bodies[slot].wheeled) return;
    VehicleMotion& vehicle = world.vehicles.of(slot);
    if (edit.position || edit.rotation || edit.enabled) vehicle.placed = true;
    if (edit.velocity) launch(world, vehicle);
}

void add_wheel_contacts(const WorldState& world, Index slot, std::vector<ContactPoint>& points) {
    for (const VehicleMotion& vehicle : world.vehicles.all) {
        const Body& chassis = world.bodies[vehicle.body];
        if (!has_working_wheels(chassis)) continue;
        for (const WheelMotion& wheel : vehicle.wheels) {
            if (!world.simulates(wheel.ground)) continue;
            const DVec3 point = chassis.center + widen(wheel.point);
            if (vehicle.body == slot) points.push_back({wheel.ground, point, wheel.normal, wheel.impulse});
            if (wheel.ground.slot == slot)
                points.push_back({world.id(vehicle.body), point, -wheel.normal, wheel.impulse});
        }
    }
}

std::optional<Vehicle> settings_of_vehicle(const WorldState& world, Index slot) {
    if (!world.bodies[slot].wheeled) return std::nullopt;
    return world.vehicles.of(slot).layout->settings;
}

std::optional<VehicleState> state_of_vehicle(const WorldState& world, Index slot) {
    if (!world.bodies[slot].wheeled) return std::nullopt;
    const VehicleMotion& vehicle = world.vehicles.of(slot);
    const bool acts = has_working_wheels(world.bodies[slot]), turns = acts && world.activity[slot].awake();
    VehicleState state{.controls = controls_of(vehicle)};
    state.wheels.reserve(vehicle.wheels.size());
    // Adding 0 turns -0 into 0.
    for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
        const WheelMotion& wheel = vehicle.wheels[i];
        state.wheels.push_back({.travel = std::clamp(wheel.travel, 0.0F, vehicle.layout->settings.wheels[i].travel) + 0,
                                .steer = world.flat() ? 0 : vehicle.layout->steer_angle(i, state.controls.steer),
                                .spin = turns ? wheel.spin + 0 : 0,
                                .slip = turns ? wheel.slip : 0,
                                .grounded = acts && wheel.grounded()});
    }
    if (vehicle.layout->settings.engine) {
        state.gear = vehicle.gear;
        state.rpm = engine_rpm(vehicle, turns ? driven_mean(vehicle, &WheelMotion::spin) : 0);
    }
    return state;
}

Result<void> restore_vehicle(WorldState& world, Index slot, const VehicleState& saved) {
    if (!world.bodies[slot].wheeled) return refuse("vehicle", "is the state of a body that has no wheels");
    VehicleMotion& vehicle = world.vehicles.of(slot);
    if (const Checks checks = check_vehicle_state(vehicle.layout->settings, saved); checks.failed())
        return checks.error();
    vehicle.controls = saved.controls;
    if (saved.gear != 0) vehicle.gear = saved.gear;
    vehicle.launched = !has_working_wheels(world.bodies[slot]);
    for (std::size_t i = 0; i < saved.wheels.size(); ++i) {
        const WheelState& wheel = saved.wheels[i];
        vehicle.wheels[i] = {.travel = wheel.travel, .spin = wheel.spin, .road_spin = wheel.spin, .slip = wheel.slip};
    }
    return {};
}

}  // namespace tumble::physics
