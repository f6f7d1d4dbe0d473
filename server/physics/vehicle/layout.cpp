#include "server/physics/vehicle/layout.hpp"

#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// How far along `forward` the centre of a turn lies: level with the wheels that do not steer, or else where a straight
/// line through the tangents of the steering angles crosses zero. Empty if all wheels steer alike.
std::optional<double> turning_line(const Vehicle& vehicle, Vec3 forward) {
    double fixed = 0, fixed_sum = 0, sum = 0, squares = 0, tangents = 0, products = 0;
    for (const Wheel& wheel : vehicle.wheels) {
        const double ahead = dot(wheel.position, forward);
        const auto [sine, cosine] = sine_cosine(wheel.max_steer);
        if (wheel.max_steer == 0) fixed += 1, fixed_sum += ahead;
        sum += ahead, squares += ahead * ahead, tangents += sine / cosine, products += ahead * sine / cosine;
    }
    if (fixed > 0) return fixed_sum / fixed;
    const auto count = static_cast<double>(vehicle.wheels.size());
    const double variance = squares - sum * sum / count, covariance = products - sum * tangents / count;
    if (std::abs(covariance) < 1e-9) return std::nullopt;
    return (sum - tangents * variance / covariance) / count;
}

void share_torque(const Vehicle& vehicle, std::vector<WheelLayout>& wheels) {
    if (!vehicle.engine) return;
    float total = 0;
    for (const Differential& differential : vehicle.differentials) total += differential.share;
    for (const Differential& differential : vehicle.differentials) {
        for (const std::uint32_t wheel : {differential.left, differential.right})
            wheels[wheel].drive_share += differential.share / total / 2;
    }
    if (!vehicle.differentials.empty()) return;
    for (WheelLayout& wheel : wheels) wheel.drive_share = 1 / static_cast<float>(wheels.size());
}

}  // namespace

VehicleLayout::VehicleLayout(const Vehicle& given)
    : settings(given),
      forward(normalized(Vec3{given.forward.x, 0, given.forward.z})),
      left(cross(Vec3{0, 1, 0}, forward)),
      powered(given.engine && given.engine->max_torque > 0) {
    double middle = 0;
    for (const Wheel& wheel : given.wheels) middle += dot(wheel.position, left);
    middle /= static_cast<double>(given.wheels.size());
    const std::optional<double> line = turning_line(given, forward);

    for (const Wheel& wheel : given.wheels) {
        const double ahead = line ? dot(wheel.position, forward) - *line : 0;
        const double aside = dot(wheel.position, left) - middle;
        const float half_width = wheel.width.value_or(0.6F * wheel.radius) / 2;
        wheels.push_back({.half_width = half_width,
                          .max_handbrake = wheel.max_handbrake.value_or(wheel.max_steer == 0 ? wheel.max_brake : 0),
                          .ackermann = std::abs(ahead) > 0.1 * wheel.radius ? static_cast<float>(aside / ahead) : 0});
        bounding_radius = std::max(bounding_radius, length(wheel.position) + wheel.travel + wheel.radius + half_width);
        powered = powered || (!given.engine && wheel.max_torque > 0);
    }
    share_torque(given, wheels);
    for (const AntiRollBar& bar : given.anti_roll_bars) {
        for (const std::uint32_t wheel : {bar.left, bar.right}) wheels[wheel].bar_stiffness += bar.stiffness;
    }
}

Vec3 VehicleLayout::heading(std::size_t wheel, float steer) const {
    const float middle_angle = steer * settings.wheels[wheel].max_steer;
    if (middle_angle == 0) return forward;
    const auto [sine, cosine] = sine_cosine(middle_angle);
    return normalized(forward * static_cast<float>(cosine - wheels[wheel].ackermann * sine) +
                      left * static_cast<float>(sine));
}

float VehicleLayout::steer_angle(std::size_t wheel, float steer) const {
    if (steer * settings.wheels[wheel].max_steer == 0) return 0;
    const Vec3 along = heading(wheel, steer);
    return static_cast<float>(arc_tangent(dot(along, left), dot(along, forward)));
}

}  // namespace tumble::physics
