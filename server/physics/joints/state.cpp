#include "server/physics/joints/state.hpp"

#include <bit>

#include "server/physics/joints/angles.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// Where a is relative to b and how it moves, in the axes of b's frame.
struct RelativeMotion {
    DVec3 offset, velocity;  ///< Of a's anchor.
    Quat rotation;
    Vec3 spin;
};

RelativeMotion relative_motion(const WorldState& world, const Joint& joint) {
    static const Body ground;
    const Body &a = world.bodies[joint.a.body], &b = joint.b.body != no_index ? world.bodies[joint.b.body] : ground;
    const DVec3 anchor = a.center + rotate(a.rotation, joint.a.anchor);
    const auto velocity_of = [&](const Body& body) {
        return body.velocity + cross(widen(body.spin), anchor - body.center);
    };
    const Quat frame = b.rotation * joint.b.frame;
    return {unrotate(frame, anchor - (b.center + rotate(b.rotation, joint.b.anchor))),
            unrotate(frame, velocity_of(a) - velocity_of(b)), inverse(frame) * a.rotation * joint.a.frame,
            unrotate(frame, a.spin - b.spin)};
}

/// The size of a vector. At zero it grows at the size of `rate`.
Coordinate size_of(DVec3 vector, DVec3 rate) {
    const double size = length(vector);
    return {size, size > 1e-6 ? dot(vector, rate) / size : length(rate)};
}

Coordinate coordinate_of(const JointConstraint& constraint, const RelativeMotion& motion,
                         std::optional<GenericAxis> axis) {
    switch (constraint.form) {
        case JointForm::Fixed: return {};
        case JointForm::Hinge: return angle_about(constraint, 0, motion.rotation, motion.spin);
        case JointForm::Slider: return {motion.offset.x, motion.velocity.x};
        case JointForm::Distance: return size_of(motion.offset, motion.velocity);
        case JointForm::Generic: {
            const int i = axis ? static_cast<int>(*axis) : std::countr_one(constraint.locked_axes) % 6;
            if (i < 3) return {motion.offset[i], motion.velocity[i]};
            return angle_about(constraint, i - 3, motion.rotation, motion.spin);
        }
        default: return size_of(widen(turn_of(motion.rotation)), widen(motion.spin));
    }
}

}  // namespace

JointState state_of(const WorldState& world, const Joint& joint, std::optional<GenericAxis> axis) {
    const JointConstraint& constraint = joint.constraint;
    const Coordinate coordinate = coordinate_of(constraint, relative_motion(world, joint), axis);
    const auto mean = [&](Vec3 impulse) {
        return static_cast<float>(length(widen(impulse)) * world.settings.tick_rate);
    };
    return {static_cast<float>(coordinate.value), static_cast<float>(coordinate.rate),
            mean(constraint.transmitted_impulse), mean(constraint.transmitted_angular_impulse)};
}

}  // namespace tumble::physics
