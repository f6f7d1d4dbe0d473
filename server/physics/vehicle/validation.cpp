#include "server/physics/vehicle/validation.hpp"

#include "server/physics/limits.hpp"
#include "server/physics/vehicle/drivetrain.hpp"
#include "server/physics/vehicle/vehicles.hpp"

namespace tumble::physics {
namespace {

constexpr double min_wheel_size = 1e-3, max_wheel_size = 100, max_wheel_offset = 1000;  // m
/// For torques, stiffnesses, dampings and inertias, in SI units.
constexpr double max_wheel_strength = 1e12;
constexpr double max_steer_angle = 1.5;  // Radians.
constexpr double min_gear_ratio = 1e-3, max_gear_ratio = 1000, highest_rpm = 1e6;
constexpr std::size_t max_gears = 32, max_curve_points = 64;

/// Checks the length of a list, and calls `check(path, item)` for its items until something fails.
template <class Item, class Check>
void check_list(Checks& checks, const std::string& field, const std::vector<Item>& items, std::size_t most,
                const Check& check) {
    checks.that(items.size() <= most, field, "must have at most " + std::to_string(most) + " entries");
    for (std::size_t i = 0; i < items.size() && !checks.failed(); ++i) check(element_path(field, i), items[i]);
}

void check_wheel(Checks& checks, const std::string& path, const Wheel& wheel) {
    checks.vector(path + ".position", wheel.position, max_wheel_offset)
        .range(path + ".radius", wheel.radius, min_wheel_size, max_wheel_size)
        .range(path + ".travel", wheel.travel, 0, max_wheel_size)
        .range(path + ".stiffness", wheel.stiffness, 0, max_wheel_strength)
        .range(path + ".damping", wheel.damping, 0, max_wheel_strength)
        .range(path + ".friction", wheel.friction, 0, limits::max_friction)
        .range(path + ".max_torque", wheel.max_torque, 0, max_wheel_strength)
        .range(path + ".max_brake", wheel.max_brake, 0, max_wheel_strength)
        .range(path + ".max_steer", wheel.max_steer, -max_steer_angle, max_steer_angle)
        .range(path + ".max_handbrake", wheel.max_handbrake.value_or(0), 0, max_wheel_strength)
        .range(path + ".width", wheel.width.value_or(1), min_wheel_size, max_wheel_size)
        .range(path + ".inertia", wheel.inertia.value_or(1), 1 / max_wheel_strength, max_wheel_strength);
}

void check_engine(Checks& checks, const Engine& engine) {
    checks.range("vehicle.engine.max_torque", engine.max_torque, 0, max_wheel_strength)
        .range("vehicle.engine.max_rpm", engine.max_rpm, 1, highest_rpm)
        .range("vehicle.engine.idle_rpm", engine.idle_rpm, 0, highest_rpm)
        .that(engine.idle_rpm < engine.max_rpm, "vehicle.engine.idle_rpm", "must be below max_rpm")
        .range("vehicle.engine.braking", engine.braking, 0, 1)
        .range("vehicle.engine.reverse_gear", engine.reverse_gear, min_gear_ratio, max_gear_ratio)
        .range("vehicle.engine.final_drive", engine.final_drive, min_gear_ratio, max_gear_ratio)
        .range("vehicle.engine.shift_time", engine.shift_time, 0, 10);
    check_list(checks, "vehicle.engine.torque_curve", engine.torque_curve, max_curve_points,
               [&](const std::string& path, float share) { checks.range(path, share, 0, 1); });
    float last = far_away;
    check_list(checks, "vehicle.engine.gears", engine.gears, max_gears, [&](const std::string& path, float ratio) {
        checks.range(path, ratio, min_gear_ratio, max_gear_ratio)
            .that(ratio < last, path, "must be less than the ratio before it");
        last = ratio;
    });
}

void check_wheel_pair(Checks& checks, const std::string& path, std::size_t left, std::size_t right,
                      std::size_t wheels) {
    checks.that(left < wheels, path + ".left", "must be the index of one of the wheels")
        .that(right < wheels, path + ".right", "must be the index of one of the wheels")
        .that(left != right, path + ".right", "must differ from left");
}

}  // namespace

void check_vehicle(Checks& checks, const WorldState& world, const BodyDef& def) {
    const Vehicle& vehicle = *def.vehicle;
    const std::size_t wheels = vehicle.wheels.size();
    const Vec3 forward = normalized(vehicle.forward);
    checks.that(!def.character, "vehicle", "cannot be given together with character")
        .direction("vehicle.forward", vehicle.forward)
        .that(std::abs(forward.y) < 0.999F, "vehicle.forward", "must not be along Y, which is up")
        .that(!world.flat() || std::abs(forward.z) < 1e-4F, "vehicle.forward",
              "must be along X if the world's dimensions are 2")
        .that(wheels > 0, "vehicle.wheels", "must hold a wheel");
    check_list(checks, "vehicle.wheels", vehicle.wheels, max_wheels,
               [&](const std::string& path, const Wheel& wheel) { check_wheel(checks, path, wheel); });
    if (vehicle.engine) check_engine(checks, *vehicle.engine);

    float shares = 0;
    check_list(
        checks, "vehicle.differentials", vehicle.differentials, max_wheels,
        [&](const std::string& path, const Differential& differential) {
            check_wheel_pair(checks, path, differential.left, differential.right, wheels);
            checks.range(path + ".share", differential.share, 0, 1e6).range(path + ".lock", differential.lock, 0, 1);
            shares += differential.share;
        });
    checks.that(!vehicle.engine || vehicle.differentials.empty() || shares > 1e-6F, "vehicle.differentials",
                "must give one of them a share of the engine's torque");
    check_list(checks, "vehicle.anti_roll_bars", vehicle.anti_roll_bars, max_wheels,
               [&](const std::string& path, const AntiRollBar& bar) {
                   check_wheel_pair(checks, path, bar.left, bar.right, wheels);
                   checks.range(path + ".stiffness", bar.stiffness, 0, max_wheel_strength);
               });
}

Checks check_controls(const DriveControls& controls) {
    return Checks()
        .range("throttle", controls.throttle, -1, 1)
        .range("steer", controls.steer, -1, 1)
        .range("brake", controls.brake, 0, 1)
        .range("handbrake", controls.handbrake, 0, 1);
}

Checks check_vehicle_state(const Vehicle& vehicle, const VehicleState& state) {
    Checks checks;
    if (const Checks controls = check_controls(state.controls); controls.failed()) {
        const Error error = controls.error().value();
        checks.that(false, "vehicle.controls." + error.field, error.problem);
    }
    const std::int32_t top_gear = vehicle.engine ? top_gear_of(*vehicle.engine) : 0;
    checks.that(state.wheels.size() == vehicle.wheels.size(), "vehicle.wheels", "must have a state for each wheel")
        .range("vehicle.gear", state.gear, vehicle.engine ? -1 : 0, top_gear);
    check_list(checks, "vehicle.wheels", state.wheels, max_wheels,
               [&](const std::string& path, const WheelState& wheel) {
                   checks.range(path + ".travel", wheel.travel, 0, max_wheel_size)
                       .range(path + ".spin", wheel.spin, -max_wheel_spin, max_wheel_spin)
                       .range(path + ".slip", wheel.slip, 0, far_away);
               });
    return checks;
}

}  // namespace tumble::physics
