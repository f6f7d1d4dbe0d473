#include <algorithm>
#include <cmath>

#include "server/physics/math/functions.hpp"
#include "tests/physics/soak/laws.hpp"

namespace tumble::physics::soak {
namespace {

/// A separation of 2 cm hides inside the art around a joint, m.
constexpr double separation_tolerance = 0.02;
/// About 6 degrees, which does not show on a limb or a door, rad.
constexpr double angle_tolerance = 0.1;
/// A larger error does not show between frames that are far apart, so this share of a tick's motion is allowed too.
constexpr double motion_share = 0.05;

struct JointError {
    double separation = 0, angle = 0;
};

double beyond(double value, const std::optional<Range>& range) {
    return range ? std::max({0.0, range->low - value, value - range->high}) : 0;
}

/// Measures a joint in the frame of its body b, in which its axis stays as the scene gives it.
class JointGauge {
public:
    JointGauge(const Scene& scene, const Frame& frame, const Joint& joint)
        : scene_(scene),
          frame_(frame),
          joint_(joint),
          turn_of_b_(turn_since_start(scene, frame, joint.b)),
          turn_(inverse(turn_of_b_) * turn_since_start(scene, frame, joint.a)) {}

    JointError operator()(const FixedJoint& fixed) const {
        return {length(offset(fixed.anchor, fixed.anchor)), length(turn_of(turn_))};
    }

    JointError operator()(const BallJoint& ball) const {
        const double past_cone = ball.cone ? swing(*ball.axis) - *ball.cone : 0;
        return {length(offset(ball.anchor, ball.anchor)), std::max(past_cone, beyond(twist(*ball.axis), ball.twist))};
    }

    JointError operator()(const HingeJoint& hinge) const {
        return {length(offset(hinge.anchor, hinge.anchor)),
                std::max(swing(hinge.axis), beyond(twist(hinge.axis), hinge.limits))};
    }

    JointError operator()(const SliderJoint& slider) const {
        const DVec3 moved = offset(slider.anchor, slider.anchor), axis = widen(slider.axis);
        const double travel = dot(moved, axis);
        return {std::max(length(moved - axis * travel), beyond(travel, slider.limits)), length(turn_of(turn_))};
    }

    JointError operator()(const DistanceJoint& link) const {
        const double span = length(offset(link.anchor_a, link.anchor_b));
        if (link.limits || link.spring) return {beyond(span, link.limits)};
        return {std::abs(span - length(link.anchor_a - link.anchor_b))};
    }

    /// The soak's generic joints leave free only the X axis, or all three angles.
    JointError operator()(const GenericJoint& generic) const {
        const Vec3 axis = rotate(generic.rotation, Vec3{1, 0, 0});
        if (const auto& free = generic.linear[0]) return (*this)(SliderJoint{generic.anchor, axis, free->limits});
        if (generic.angular[1]) return (*this)(BallJoint{generic.anchor, axis});
        if (const auto& free = generic.angular[0]) return (*this)(HingeJoint{generic.anchor, axis, free->limits});
        return (*this)(FixedJoint{generic.anchor});
    }

private:
    [[nodiscard]] DVec3 offset(DVec3 on_a, DVec3 on_b) const {
        return unrotate(turn_of_b_,
                        carried_point(scene_, frame_, joint_.a, on_a) - carried_point(scene_, frame_, joint_.b, on_b));
    }

    [[nodiscard]] double swing(Vec3 axis) const {
        const Vec3 swung = rotate(turn_, axis);
        return arc_tangent(length(cross(axis, swung)), dot(axis, swung));
    }

    [[nodiscard]] double twist(Vec3 axis) const {
        return 2 * arc_tangent(dot(turn_.axis(), axis) * (turn_.w < 0 ? -1.0F : 1.0F), std::abs(turn_.w));
    }

    const Scene& scene_;
    const Frame& frame_;
    const Joint& joint_;
    Quat turn_of_b_;
    Quat turn_;  ///< The rotation of a relative to b.
};

}  // namespace

void check_joints(const Scene& scene, const Trace& trace, Verdict& verdict) {
    const double allowed_time = motion_share / scene.settings.tick_rate;
    for (const Joint& joint : scene.joints) {
        for (std::size_t i = 1; i < trace.frames.size(); ++i) {
            double speed = 0, spin = 0;
            for (const std::size_t frame : {i - 1, i}) {
                for (const std::size_t body : {joint.a, joint.b.value_or(joint.a)}) {
                    const BodyState& state = trace.frames[frame][body];
                    speed = std::max(speed, fastest_point(scene.bodies[body], state));
                    spin = std::max<double>(spin, length(state.angular_velocity));
                }
            }
            const JointError error = std::visit(JointGauge(scene, trace.frames[i], joint), joint.type);
            verdict.check(Law::JointSeparation,
                          {error.separation, separation_tolerance + speed * allowed_time, trace.tick_of(i), joint.a});
            verdict.check(Law::JointAngle,
                          {error.angle, angle_tolerance + spin * allowed_time, trace.tick_of(i), joint.a});
        }
    }
}

}  // namespace tumble::physics::soak
