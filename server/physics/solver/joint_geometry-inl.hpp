// The geometry of each form of joint.
#if defined(TUMBLE_JOINT_GEOMETRY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_JOINT_GEOMETRY_INL
#undef TUMBLE_JOINT_GEOMETRY_INL
#else
#define TUMBLE_JOINT_GEOMETRY_INL
#endif

#include <numbers>

#include "server/physics/solver/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// A joint's Jacobian row in the world's axes. Its speed is linear . (v_a - v_b) + a . w_a - b . w_b.
struct JointRow {
    Lanes3 linear, a, b;
    Lanes value;  ///< The error of a locked row, or the angle or length of a freedom.
};

struct JointPose {
    Lanes3 arm_a, arm_b, offset;
    Quad frame_a, frame_b;
};

/// The locked rows, then one for each freedom. A generic joint has one for each axis instead.
using JointRows = std::array<JointRow, 8>;

HWY_INLINE JointRow travel_row(const Lanes3& axis, const Lanes3& arm_a, const Lanes3& arm_b, const Lanes3& offset) {
    return {axis, cross(arm_a, axis), cross(arm_b, axis), dot(offset, axis)};
}

HWY_INLINE JointRow turn_row(const Lanes3& axis, Lanes value) { return {zero3(), axis, axis, value}; }

/// The unit vector along `v`, or `fallback` if `v` is too short to have a direction.
HWY_INLINE Lanes3 direction_of(const Lanes3& v, const Lanes3& fallback) {
    const Lanes size = length(v);
    return choose3(size > all(1e-6F), v * inverse_or_zero(size), fallback);
}

/// The angle of a rotation, up to half a turn either way, from the sine and the cosine of half of it in any scale.
HWY_INLINE Lanes angle_of(Lanes sine, Lanes cosine) {
    // The angle is halved twice more, after which a short series is good to a float's precision.
    const Lanes y = choose(cosine < zero(), hn::Neg(sine), sine);
    Lanes x = hn::Abs(cosine);
    for (int i = 0; i < 2; ++i) x += hn::Sqrt(x * x + y * y);
    const Lanes tangent = y * inverse_or_zero(x), square = tangent * tangent;
    Lanes sum = all(1.0F / 15);
    for (int odd = 13; odd > 0; odd -= 2) sum = all(1 / static_cast<float>(odd)) - square * sum;
    return all(8) * tangent * sum;
}

/// Adds the whole turns to `angle` that bring it nearest to `recent`.
HWY_INLINE Lanes unwrapped(Lanes angle, Lanes recent) {
    constexpr float turn = 2 * std::numbers::pi_v<float>;
    return angle + all(turn) * hn::Floor((recent - angle) * all(1 / turn) + all(0.5F));
}

/// The three rows of a point constraint. Both bodies are pushed at the same point, or a small separation between the
/// anchors would create angular momentum.
HWY_INLINE void pin_rows(const JointPose& pose, JointRow* rows) {
    constexpr float small_separation = 0.02F;  // m
    const Lanes3 half =
        pose.offset * (all(0.5F * small_separation) / hn::Max(length(pose.offset), all(small_separation)));
    const Lanes3 a = pose.arm_a - half, b = pose.arm_b + half;
    const Lanes o = zero(), one = all(1);
    rows[0] = {{one, o, o}, {o, a.z, hn::Neg(a.y)}, {o, b.z, hn::Neg(b.y)}, pose.offset.x};
    rows[1] = {{o, one, o}, {hn::Neg(a.z), o, a.x}, {hn::Neg(b.z), o, b.x}, pose.offset.y};
    rows[2] = {{o, o, one}, {a.y, hn::Neg(a.x), o}, {b.y, hn::Neg(b.x), o}, pose.offset.z};
}

/// The three rows that keep the frames aligned. `relative` is a's frame in b's, whose axes are `b`.
HWY_INLINE void aligned_rows(const Lanes3x3& b, const Quad& relative, JointRow* rows) {
    const Lanes3 error = relative.xyz * choose(relative.w < zero(), all(-2), all(2));
    rows[0] = turn_row(b.x, error.x), rows[1] = turn_row(b.y, error.y), rows[2] = turn_row(b.z, error.z);
}

/// The two locked rows of a hinge about `b.x`, and then the row of its angle. The locked axes are perpendicular to the
/// mean of the two bodies' hinge axes, so that neither body's spin leaks into them.
HWY_INLINE void hinge_rows(const Lanes3& axis_a, const Lanes3x3& b, Lanes angle, JointRow* rows) {
    const Lanes3 axis = direction_of(axis_a + b.x, b.x), tilt = cross(b.x, axis_a);
    const Lanes3 across = direction_of(b.y - axis * dot(b.y, axis), b.z), third = cross(axis, across);
    rows[0] = turn_row(across, dot(tilt, across));
    rows[1] = turn_row(third, dot(tilt, third));
    rows[2] = turn_row(axis, angle);
}

/// The three rows of a ball joint's motor, about the axes of b's frame. Their values make up the shortest rotation
/// vector from the target to the present pose.
HWY_INLINE void ball_motor_rows(const JointPose& pose, const Quad& target, JointRow* rows) {
    const Lanes3x3 b = to_matrix(pose.frame_b);
    const Quad error = compose(compose(inverse(pose.frame_b), pose.frame_a), inverse(target));
    const Lanes sine = length(error.xyz);
    const Lanes3 turn = error.xyz * (angle_of(sine, error.w) * inverse_or_zero(sine));
    rows[0] = turn_row(b.x, turn.x), rows[1] = turn_row(b.y, turn.y), rows[2] = turn_row(b.z, turn.z);
}

/// Builds the rows of any joint but a generic one. Angles are within half a turn either way.
HWY_INLINE void make_rows(JointForm form, const JointPose& pose, JointRows& rows) {
    if (form != JointForm::Slider && form != JointForm::Distance) pin_rows(pose, rows.data());
    if (form == JointForm::Ball) return;

    const Lanes3x3 b = to_matrix(pose.frame_b);
    const Quad relative = compose(inverse(pose.frame_b), pose.frame_a);
    const Lanes3 axis_a = to_matrix(pose.frame_a).x;
    switch (form) {
        case JointForm::Distance:
            rows[0] = travel_row(direction_of(pose.offset, b.x), pose.arm_a, pose.arm_b, pose.offset);
            break;
        case JointForm::Fixed: aligned_rows(b, relative, &rows[3]); break;
        case JointForm::Slider: {
            const Lanes3 on_rail = pose.arm_b + pose.offset;
            rows[0] = travel_row(b.y, pose.arm_a, on_rail, pose.offset);
            rows[1] = travel_row(b.z, pose.arm_a, on_rail, pose.offset);
            aligned_rows(b, relative, &rows[2]);
            rows[5] = travel_row(b.x, pose.arm_a, on_rail, pose.offset);
            break;
        }
        case JointForm::Hinge: hinge_rows(axis_a, b, angle_of(relative.xyz.x, relative.w), &rows[3]); break;
        default: {
            const auto& [x, y, z] = relative.xyz;
            const Lanes swing = angle_of(hn::Sqrt(y * y + z * z), hn::Sqrt(x * x + relative.w * relative.w));
            rows[3] = turn_row(direction_of(cross(b.x, axis_a), b.y), swing);
            // Twist grows along the sum of the axes, over one plus their cosine.
            const Lanes3 twist = (axis_a + b.x) * (all(1) / hn::Max(all(1) + dot(axis_a, b.x), all(0.1F)));
            rows[4] = turn_row(twist, angle_of(x, relative.w));
        }
    }
}

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
