// The geometry of the generic joint, whose angles depend on which of its axes are free.
#if defined(TUMBLE_JOINT_GENERIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_JOINT_GENERIC_INL
#undef TUMBLE_JOINT_GENERIC_INL
#else
#define TUMBLE_JOINT_GENERIC_INL
#endif

#include <bit>

#include "server/physics/solver/joint_geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

using FrameAxes = std::array<Lanes3, 3>;

HWY_INLINE FrameAxes axes_of(const Quad& frame) {
    const Lanes3x3 matrix = to_matrix(frame);
    return {matrix.x, matrix.y, matrix.z};
}

/// An angle of up to half a turn either way, from its sine and cosine in any scale.
HWY_INLINE Lanes arc_tangent(Lanes sine, Lanes cosine) {
    // The tangent of half the angle has two forms. Each is exact where the other cancels.
    const Lanes size = hn::Sqrt(sine * sine + cosine * cosine);
    const LaneMask obtuse = cosine < zero();
    return angle_of(choose(obtuse, size - cosine, sine), choose(obtuse, sine, size + cosine));
}

/// Where an angle has no value, it changes ever faster for the same spin. Its row follows that up to this squared
/// distance, since a row that understates the change makes a servo overshoot.
constexpr float singular = 1e-5F;

/// The row of the twist about an axis, which has no value when that axis in a is opposite to that in b.
HWY_INLINE JointRow twist_row(const Lanes3& axis_a, const Lanes3& axis_b, Lanes angle) {
    const Lanes3 sum = axis_a + axis_b;
    return turn_row(sum * (all(2) / hn::Max(dot(sum, sum), all(singular))), angle);
}

/// The rows of three Euler angles, indexed by axis.
HWY_INLINE void euler_rows(EulerAxes order, const FrameAxes& a, const FrameAxes& b, JointRow* rows) {
    const Lanes handedness = all(order.handedness);
    const Lanes3 &outer = b[order.outer], &inner = a[order.inner];
    const Lanes3 normal = cross(inner, outer) * handedness, middle = direction_of(normal, b[order.middle]);
    const Lanes lean = dot(outer, inner);
    const Lanes gain = all(1) / hn::Max(dot(normal, normal), all(singular));
    rows[order.outer] = turn_row((outer - inner * lean) * gain,
                                 arc_tangent(dot(middle, b[order.inner]) * handedness, dot(middle, b[order.middle])));
    rows[order.middle] = turn_row(middle, arc_tangent(lean * handedness, length(normal)));
    rows[order.inner] = turn_row((inner - outer * lean) * gain,
                                 arc_tangent(dot(middle, a[order.outer]) * handedness, dot(middle, a[order.middle])));
}

/// The acceleration of the middle Euler angle that comes from turning about both other axes at once, rad/s^2. `spin` is
/// a's relative to b's.
HWY_INLINE Lanes middle_axis_curvature(EulerAxes order, const Quad& frame_a, const Quad& frame_b, const Lanes3& spin) {
    return dot(spin, axes_of(frame_b)[order.outer]) * dot(spin, axes_of(frame_a)[order.inner]) * all(order.handedness);
}

/// Builds a row for each of the six axes. Angles are within half a turn either way.
HWY_NOINLINE inline void make_generic_rows(const LinkShape& shape, const JointPose& pose, JointRows& rows) {
    const FrameAxes a = axes_of(pose.frame_a), b = axes_of(pose.frame_b);
    if (shape.pinned()) {
        pin_rows(pose, rows.data());
    } else {
        for (std::size_t i = 0; i < 3; ++i)
            rows[i] = travel_row(b[i], pose.arm_a, pose.arm_b + pose.offset, pose.offset);
    }

    JointRow* const turns = &rows[3];
    const Quad relative = compose(inverse(pose.frame_b), pose.frame_a);
    const std::array<Lanes, 3> sines{relative.xyz.x, relative.xyz.y, relative.xyz.z};
    const unsigned free = (angular_axes & ~shape.locked_axes) >> 3;
    if (free == 0) {
        aligned_rows({b[0], b[1], b[2]}, relative, turns);
    } else if (std::has_single_bit(free)) {
        const int axis = std::countr_zero(free), next = (axis + 1) % 3, last = (axis + 2) % 3;
        std::array<JointRow, 3> hinge;
        hinge_rows(a[axis], {b[axis], b[next], b[last]}, angle_of(sines[axis], relative.w), hinge.data());
        turns[next] = hinge[0], turns[last] = hinge[1], turns[axis] = hinge[2];
    } else if (shape.middle_axis != EulerAxes::none) {
        euler_rows(EulerAxes(shape.middle_axis), a, b, turns);
    } else {
        for (std::size_t i = 0; i < 3; ++i) turns[i] = twist_row(a[i], b[i], angle_of(sines[i], relative.w));
    }
}

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
