#pragma once

#include "tests/physics/tick_rates.hpp"

// Bodies and joints that several tests of joints use.
namespace tumble::physics {

constexpr Vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};
constexpr WorldSettings adrift{.gravity = {}, .sleep = false};

inline Motor servo(float target, float stiffness, float damping, float max_force = 1e9F) {
    return {0, max_force, target, stiffness, damping};
}

inline JointState state_of(const TestScene& scene, JointId joint, std::optional<GenericAxis> axis = {}) {
    return must(scene.world.joint_state(joint, axis));
}

inline float angle_between(Quat a, Quat b) { return length(turn_of(a * inverse(b))); }

/// A ball whose moment of inertia is 1 kg m^2.
inline BodyId add_rotor(TestScene& scene, Vec3 spin = {}) {
    return scene.add({.shape = ball(0.5F), .angular_velocity = spin, .mass = 10});
}

/// A rod of 5 kg that reaches 2 m from the origin along X.
inline BodyId add_arm(TestScene& scene) {
    return scene.add({.shape = block(1, 0.05F, 0.05F), .position = {1, 0, 0}, .mass = 5});
}

/// Twelve bodies of 71 kg in all that stand on y = 0, joined by powered ball joints with limits.
struct Ragdoll {
    Ragdoll(TestScene& scene, BallMotor muscle, DVec3 at = {}) {
        const auto add = [&](Vec3 half, DVec3 center, float mass) {
            return bodies.emplace_back(scene.add({.shape = shape(Box{half}),
                                                  .position = at + center,
                                                  .mass = mass,
                                                  .friction = 1,
                                                  .layer = 2,
                                                  .mask = 1}));
        };
        const auto attach = [&](BodyId parent, DVec3 anchor, Vec3 half, DVec3 center, float mass) {
            const BodyId child = add(half, center, mass);
            joints.push_back(scene.join({BallJoint{at + anchor, {}, 1.6F, Range{-0.8F, 0.8F}, muscle}, child, parent}));
            parents.push_back(parent);
            return child;
        };
        const BodyId trunk = add({0.17F, 0.3F, 0.1F}, {0, 1.25, 0}, 32);
        attach(trunk, {0, 1.55, 0}, splat(0.1F), {0, 1.68, 0}, 5);
        for (const double side : {-1, 1}) {
            const double arm = 0.23 * side, leg = 0.1 * side;
            const BodyId upper = attach(trunk, {arm, 1.5, 0}, {0.04F, 0.15F, 0.04F}, {arm, 1.35, 0}, 2);
            attach(upper, {arm, 1.2, 0}, {0.03F, 0.18F, 0.03F}, {arm, 1.02, 0}, 1.5F);
            const BodyId thigh = attach(trunk, {leg, 0.95, 0}, {0.07F, 0.22F, 0.07F}, {leg, 0.73, 0}, 8);
            const BodyId shin = attach(thigh, {leg, 0.5, 0}, {0.05F, 0.2F, 0.05F}, {leg, 0.3, 0}, 4);
            attach(shin, {leg, 0.1, 0}, {0.06F, 0.04F, 0.14F}, {leg, 0.04, 0}, 1.5F);
        }
    }

    /// The rotation of a joint's child relative to its parent.
    [[nodiscard]] Quat pose(const TestScene& scene, std::size_t joint) const {
        return inverse(scene[parents[joint]].rotation) * scene[bodies[joint + 1]].rotation;
    }

    std::vector<BodyId> bodies, parents;
    std::vector<JointId> joints;
};

}  // namespace tumble::physics
