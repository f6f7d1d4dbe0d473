#include "server/sim/convert.hpp"

namespace tumble {
namespace {

std::vector<float> to_floats(const std::vector<double>& numbers) {
    std::vector<float> out;
    out.reserve(numbers.size());
    for (const double number : numbers) out.push_back(to_physics(number));
    return out;
}

physics::Wheel wheel_def(const Wheel& w) {
    return {to_physics(w.position),  to_physics(w.radius),        to_physics(w.travel),     to_physics(w.stiffness),
            to_physics(w.damping),   to_physics(w.friction),      to_physics(w.max_torque), to_physics(w.max_brake),
            to_physics(w.max_steer), to_physics(w.max_handbrake), to_physics(w.width),      to_physics(w.inertia)};
}

physics::Engine engine_def(const Engine& e) {
    return {to_physics(e.max_torque),   to_physics(e.idle_rpm),    to_physics(e.max_rpm),
            to_floats(e.torque_curve),  to_physics(e.braking),     to_floats(e.gears),
            to_physics(e.reverse_gear), to_physics(e.final_drive), to_physics(e.shift_time)};
}

}  // namespace

physics::Vehicle to_physics(const Vehicle& vehicle) {
    physics::Vehicle out{.forward = to_physics(vehicle.forward)};
    for (const Wheel& wheel : vehicle.wheels) out.wheels.push_back(wheel_def(wheel));
    if (vehicle.engine) out.engine = engine_def(*vehicle.engine);
    for (const Differential& d : vehicle.differentials)
        out.differentials.push_back({d.left, d.right, to_physics(d.share), to_physics(d.lock)});
    for (const AntiRollBar& bar : vehicle.anti_roll_bars)
        out.anti_roll_bars.push_back({bar.left, bar.right, to_physics(bar.stiffness)});
    return out;
}

physics::DriveControls to_physics(const Drive& drive) {
    return {to_physics(drive.throttle), to_physics(drive.steer), to_physics(drive.brake), to_physics(drive.handbrake)};
}

physics::VehicleState to_physics(const VehicleState& state) {
    physics::VehicleState out{.gear = state.gear, .rpm = to_physics(state.rpm)};
    for (const WheelState& w : state.wheels)
        out.wheels.push_back(
            {to_physics(w.travel), to_physics(w.steer), to_physics(w.spin), to_physics(w.slip), w.grounded});
    return out;
}

VehicleState from_physics(const physics::VehicleState& state) {
    VehicleState out{.gear = state.gear, .rpm = state.rpm};
    for (const physics::WheelState& w : state.wheels)
        out.wheels.push_back({w.travel, w.steer, w.spin, w.slip, w.grounded});
    return out;
}

}  // namespace tumble
