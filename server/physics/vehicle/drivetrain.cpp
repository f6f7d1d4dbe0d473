#include "server/physics/vehicle/drivetrain.hpp"

#include <numbers>

namespace tumble::physics {
namespace {

constexpr float rpm_per_spin = 30 / std::numbers::pi_v<float>;
/// The gearbox shifts up at this share of `max_rpm`, and down once the lower gear would be under the second share.
constexpr float upshift_share = 0.9F, downshift_share = 0.7F;
/// For shifting, wheels count as spinning at most this many times as fast as they would roll.
constexpr float counted_wheelspin = 1.15F;

float ratio_in(const Engine& engine, std::int32_t gear) {
    if (gear < 0) return -engine.reverse_gear * engine.final_drive;
    if (engine.gears.empty()) return engine.final_drive;
    return engine.gears[static_cast<std::size_t>(std::clamp(gear, 1, top_gear_of(engine)) - 1)] * engine.final_drive;
}

/// The engine's turns for each turn of the wheels, in the present gear. It is negative in reverse.
float drive_ratio(const VehicleMotion& vehicle) { return ratio_in(*vehicle.layout->settings.engine, vehicle.gear); }

float curve_at(const Engine& engine, float rpm) {
    const std::vector<float>& curve = engine.torque_curve;
    if (curve.size() < 2) return curve.empty() ? 1 : curve[0];
    const float place = std::min(1.0F, rpm / engine.max_rpm) * static_cast<float>(curve.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), curve.size() - 2);
    return curve[below] + (curve[below + 1] - curve[below]) * (place - static_cast<float>(below));
}

}  // namespace

std::int32_t top_gear_of(const Engine& engine) { return std::max(static_cast<std::int32_t>(engine.gears.size()), 1); }

float engine_rpm(const VehicleMotion& vehicle, float spin) {
    const Engine& engine = *vehicle.layout->settings.engine;
    return std::min(engine.max_rpm, std::max(engine.idle_rpm, spin * drive_ratio(vehicle) * rpm_per_spin));
}

float driven_mean(const VehicleMotion& vehicle, float WheelMotion::* member) {
    float mean = 0;
    for (std::size_t i = 0; i < vehicle.wheels.size(); ++i)
        mean += vehicle.layout->wheels[i].drive_share * (vehicle.wheels[i].*member);
    return mean;
}

EngineTorque engine_torque(const VehicleMotion& vehicle, float throttle, float spin) {
    if (vehicle.shift_left > 0) return {};
    const Engine& engine = *vehicle.layout->settings.engine;
    const float rpm = engine_rpm(vehicle, spin), most = engine.max_torque * std::abs(drive_ratio(vehicle));
    return {.drive = most * std::abs(throttle) * curve_at(engine, rpm),
            .drag = throttle == 0 ? most * engine.braking * rpm / engine.max_rpm : 0};
}

float spin_at_rev_limit(const VehicleMotion& vehicle) {
    return vehicle.layout->settings.engine->max_rpm / (rpm_per_spin * std::abs(drive_ratio(vehicle)));
}

void shift_gears(VehicleMotion& vehicle, float duration) {
    const Engine& engine = *vehicle.layout->settings.engine;
    // The cut lasts for the nearest whole number of steps.
    const auto rounded = [&](float time) { return time > duration / 2 ? std::min(time, engine.shift_time) : 0; };
    vehicle.shift_left = rounded(vehicle.shift_left - duration);
    const float throttle = vehicle.controls.throttle;
    if (throttle < 0 || (throttle == 0 && vehicle.gear < 0)) {
        vehicle.gear = -1, vehicle.shift_left = 0;
        return;
    }
    // A vehicle that is launched, or comes out of reverse, takes the gear for its speed at once.
    const bool at_once = vehicle.launched || vehicle.gear < 1;
    std::int32_t gear = std::clamp(vehicle.gear, 1, top_gear_of(engine));
    if (!at_once && (vehicle.shift_left > 0 || std::ranges::none_of(vehicle.wheels, &WheelMotion::grounded))) return;

    const float road_spin = driven_mean(vehicle, &WheelMotion::road_spin);
    const float spin = std::clamp(driven_mean(vehicle, &WheelMotion::spin), std::min(road_spin, 0.0F),
                                  std::max(counted_wheelspin * road_spin, 0.0F));
    const auto share_in = [&](std::int32_t tried, float at) {
        return at * ratio_in(engine, tried) * rpm_per_spin / engine.max_rpm;
    };
    while (gear < top_gear_of(engine) && share_in(gear, spin) > upshift_share) ++gear;
    while (gear > 1 && share_in(gear - 1, std::max(spin, road_spin)) < downshift_share) --gear;
    if (gear != vehicle.gear && !at_once) vehicle.shift_left = rounded(engine.shift_time);
    vehicle.gear = gear;
}

}  // namespace tumble::physics
