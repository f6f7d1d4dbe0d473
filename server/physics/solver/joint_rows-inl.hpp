// The geometry of each form of joint.
#if defined(TUMBLE_JOINT_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_JOINT_ROWS_INL
#undef TUMBLE_JOINT_ROWS_INL
#else
#define TUMBLE_JOINT_ROWS_INL
#endif

#include "tumble/physics/solver/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

constexpr std::size_t locked_rows(JointForm form) {
    switch (form) {
        case JointForm::Fixed: return 6;
        case JointForm::Hinge:
        case JointForm::Slider: return 5;
        case JointForm::Distance: return 0;
        default: return 3;
    }
}

constexpr std::size_t free_rows(JointForm form) {
    if (form == JointForm::Fixed) return 0;
    return form == JointForm::Socket ? 2 : 1;
}

/// Angles are measured exactly once a step, outside the solver, and followed from there along their rows.
constexpr bool measures_angles(JointForm form) { return form == JointForm::Socket || form == JointForm::Hinge; }

/// Its speed is linear . (v_a - v_b) + a . w_a - b . w_b.
struct JointRow {
    Lanes3 linear, a, b;
};

struct JointPose {
    Lanes3 arm_a, arm_b, offset;
    Quad frame_a, frame_b;
};

/// The locked rows with their errors, then the free ones with their lengths.
template <JointForm form>
struct JointRows {
    std::array<JointRow, locked_rows(form) + free_rows(form)> rows;
    std::array<Lanes, locked_rows(form) + free_rows(form)> values;
    std::size_t count = 0;

    HWY_INLINE void add_travel(const Lanes3& axis, const Lanes3& arm_a, const Lanes3& arm_b, const Lanes3& offset) {
        values[count] = dot(offset, axis);
        rows[count++] = {axis, cross(arm_a, axis), cross(arm_b, axis)};
    }

    HWY_INLINE void add_turn(const Lanes3& axis, Lanes error) {
        values[count] = error;
        rows[count++] = {{zero(), zero(), zero()}, axis, axis};
    }
};

HWY_INLINE JointPose moved_pose(const JointPose& start, const Lanes3& move, const Quad& turn_a, const Quad& turn_b) {
    const Lanes3 arm_a = rotate(turn_a, start.arm_a), arm_b = rotate(turn_b, start.arm_b);
    return {arm_a, arm_b, start.offset + move + (arm_a - start.arm_a) - (arm_b - start.arm_b),
            compose(turn_a, start.frame_a), compose(turn_b, start.frame_b)};
}

/// `fallback` stands in for a vector too short to have a direction.
HWY_INLINE Lanes3 direction_of(const Lanes3& v, const Lanes3& fallback) {
    const Lanes size = hn::Sqrt(dot(v, v));
    const LaneMask usable = size > all(1e-6F);
    const Lanes3 unit = v * inverse_or_zero(size);
    return {choose(usable, unit.x, fallback.x), choose(usable, unit.y, fallback.y), choose(usable, unit.z, fallback.z)};
}

template <JointForm form>
HWY_INLINE JointRows<form> make_rows(const JointPose& pose, Lanes3& across) {
    const Lanes3 x{all(1), zero(), zero()}, y{zero(), all(1), zero()}, z{zero(), zero(), all(1)};
    const Lanes3 axis_a = rotate(pose.frame_a, x), axis_b = rotate(pose.frame_b, x);
    JointRows<form> made;

    if constexpr (form == JointForm::Distance) {
        made.add_travel(direction_of(pose.offset, axis_b), pose.arm_a, pose.arm_b, pose.offset);
    } else if constexpr (form != JointForm::Slider) {
        made.add_travel(x, pose.arm_a, pose.arm_b, pose.offset);
        made.add_travel(y, pose.arm_a, pose.arm_b, pose.offset);
        made.add_travel(z, pose.arm_a, pose.arm_b, pose.offset);
    }

    if constexpr (form == JointForm::Fixed || form == JointForm::Slider) {
        const Quad twist = compose(pose.frame_a, {pose.frame_b.xyz * all(-1), pose.frame_b.w});
        const Lanes3 error = twist.xyz * choose(twist.w < zero(), all(-2), all(2));
        made.add_turn(x, error.x);
        made.add_turn(y, error.y);
        made.add_turn(z, error.z);
    }

    if constexpr (form == JointForm::Slider) {
        const Lanes3 on_rail = pose.arm_b + pose.offset;
        made.add_travel(rotate(pose.frame_b, y), pose.arm_a, on_rail, pose.offset);
        made.add_travel(rotate(pose.frame_b, z), pose.arm_a, on_rail, pose.offset);
        made.add_travel(axis_b, pose.arm_a, on_rail, pose.offset);
    } else if constexpr (form == JointForm::Hinge) {
        const Lanes3 axis = direction_of(axis_a + axis_b, axis_b), tilt = cross(axis_b, axis_a);
        across = direction_of(across - axis * dot(across, axis), rotate(pose.frame_b, y));
        const Lanes3 third = cross(axis, across);
        made.add_turn(across, dot(tilt, across));
        made.add_turn(third, dot(tilt, third));
        made.add_turn(axis, zero());
    } else if constexpr (form == JointForm::Socket) {
        made.add_turn(direction_of(cross(axis_b, axis_a), rotate(pose.frame_b, y)), zero());
        // Twist grows along the sum of the axes, over one plus their cosine.
        made.add_turn((axis_a + axis_b) * (all(1) / hn::Max(all(1) + dot(axis_a, axis_b), all(0.1F))), zero());
    }
    return made;
}

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
