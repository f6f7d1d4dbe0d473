#include "server/physics/joints/angles.hpp"

#include <bit>
#include <numbers>

#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// A middle Euler angle that stays within this is clear of gimbal lock, radians.
constexpr float max_middle_angle = 1.5F;

/// Keeps an angle's rate finite where the angle has no value.
constexpr float singular = 1e-5F;

std::uint8_t middle_axis_of(const JointConstraint& generic) {
    const unsigned locked = (generic.locked_axes & angular_axes) >> 3;
    if (locked != 0) return std::has_single_bit(locked) ? std::countr_zero(locked) : EulerAxes::none;

    // Y comes last, so that it stays the outer axis where it can: that of steering and of yaw.
    constexpr std::array<std::uint8_t, 3> preferred{0, 2, 1};
    int servos = 0, loose = 0;
    for (const std::uint8_t axis : preferred) {
        const JointConstraint::Freedom& freedom = generic.freedom(3 + axis);
        if (freedom.low >= -max_middle_angle && freedom.high <= max_middle_angle) return axis;
        servos += freedom.has_target != 0 ? 1 : 0;
        loose += freedom.has_target == 0 && !freedom.has_limit() ? 1 : 0;
    }
    if (servos != 2 || loose != 1) return EulerAxes::none;
    return generic.freedom(3).has_target != 0 ? 0 : 2;
}

Vec3 unit_axis(int axis) {
    Vec3 unit;
    unit[axis] = 1;
    return unit;
}

Coordinate twist_about(int axis, Quat relative, Vec3 spin) {
    const Vec3 on_b = unit_axis(axis), sum = on_b + rotate(relative, on_b);
    const double sine = relative.w < 0 ? -relative.axis()[axis] : relative.axis()[axis];
    return {2 * arc_tangent(sine, std::abs(relative.w)), 2 * dot(sum, spin) / std::max(length_squared(sum), singular)};
}

Coordinate euler_angle(EulerAxes order, int axis, Quat relative, Vec3 spin) {
    const Mat3 a = to_matrix(relative);
    const Vec3 outer = unit_axis(order.outer), inner = a[order.inner];
    const Vec3 normal = cross(inner, outer) * order.handedness, middle = normalized(normal, unit_axis(order.middle));
    const float tilt = dot(outer, inner), gain = 1 / std::max(length_squared(normal), singular);
    if (axis == order.middle) return {arc_tangent(tilt * order.handedness, length(normal)), dot(middle, spin)};
    if (axis == order.outer) {
        return {arc_tangent(middle[order.inner] * order.handedness, middle[order.middle]),
                dot(outer - inner * tilt, spin) * gain};
    }
    return {arc_tangent(dot(middle, a[order.outer]) * order.handedness, dot(middle, a[order.middle])),
            dot(inner - outer * tilt, spin) * gain};
}

}  // namespace

void choose_angles(JointConstraint& generic) { generic.middle_axis = middle_axis_of(generic); }

Coordinate angle_about(const JointConstraint& constraint, int axis, Quat relative, Vec3 spin) {
    const bool generic = constraint.form == JointForm::Generic;
    // Twist about a locked axis has no value when the joint's one free axis is at half a turn.
    if (generic && constraint.is_locked(3 + axis)) return {};
    Coordinate angle = constraint.middle_axis == EulerAxes::none
                           ? twist_about(axis, relative, spin)
                           : euler_angle(EulerAxes(constraint.middle_axis), axis, relative, spin);
    if (axis == constraint.middle_axis) return angle;
    constexpr double turn = 2 * std::numbers::pi;
    angle.value += turn * std::floor((constraint.freedom(generic ? 3 + axis : 0).value - angle.value) / turn + 0.5);
    return angle;
}

}  // namespace tumble::physics
