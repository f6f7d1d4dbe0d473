#include "tests/physics/measures.hpp"
#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

using JointEnergy = AtTickRate;
RUN_AT_EACH_TICK_RATE(JointEnergy);

TEST_P(JointEnergy, AWeldedPairKeepsItsSpin) {
    TestScene scene(at_rate(weightless));
    const auto half = [&](double side) {
        return scene.add({.shape = cube(0.25F),
                          .position = {0.25 * side, 0, 0},
                          .velocity = {0, 0, -2.5 * side},
                          .angular_velocity = {0, 10, 0}});
    };
    const BodyId left = half(-1), right = half(1);
    scene.join({FixedJoint{}, left, right});
    scene.run(ticks(5));
    EXPECT_NEAR(scene[left].angular_velocity.y, 10, 0.5);
}

TEST_P(JointEnergy, ASpinningRingOfLinksKeepsItsSpinAndItsSize) {
    TestScene scene(at_rate(weightless));
    constexpr int count = 8;
    constexpr Vec3 spin{0, 0, 5};
    std::vector<BodyId> links;
    for (int i = 0; i < count; ++i) {
        const Quat turn = turn_in_degrees({0, 0, 1}, 45.0F * static_cast<float>(i));
        const DVec3 place = rotate(turn, DVec3{1, 0, 0});
        links.push_back(scene.add({.shape = block(0.04F, 0.35F, 0.04F),
                                   .position = place,
                                   .rotation = turn,
                                   .velocity = cross(widen(spin), place),
                                   .angular_velocity = spin,
                                   .mass = 1}));
    }
    for (int i = 0; i < count; ++i) {
        const DVec3 corner = rotate(scene[links[i]].rotation, DVec3{1, std::numbers::sqrt2 - 1, 0});
        scene.join({HingeJoint{corner, {0, 0, 1}}, links[i], links[(i + 1) % count]});
    }
    scene.run(ticks(5));
    for (const BodyId link : links) {
        EXPECT_NEAR(length(scene[link].position), 1, 0.02);
        EXPECT_NEAR(length(scene[link].velocity), 5, 0.25);
    }
}

TEST_P(JointEnergy, ASmallMotorBringsAnArmUpToSpeed) {
    TestScene scene(at_rate());
    const BodyId arm = scene.add({.shape = block(1, 0.02F, 0.08F), .position = {1.1, 0, 0}, .mass = 5});
    scene.join({HingeJoint{.axis = {0, 1, 0}, .motor = Motor{30, 20}}, arm});
    const double inertia = 5 * (1.1 * 1.1 + (1 + 0.08 * 0.08) / 3);
    scene.run(ticks(5));
    EXPECT_NEAR(scene[arm].angular_velocity.y, 5 * 20 / inertia, 0.65);
    scene.run(ticks(10));
    EXPECT_NEAR(scene[arm].angular_velocity.y, 30, 1.5);
}

TEST_P(JointEnergy, AShortPendulumKeepsSwinging) {
    TestScene scene(at_rate());
    const BodyId bob = scene.add({.shape = ball(0.03F), .position = {0.3, 0, 0}});
    scene.join({HingeJoint{.axis = {0, 0, 1}}, bob});
    scene.run(ticks(10));
    const double energy =
        kinetic_energy_per_kg(scene[bob], splat(0.4F * 0.03F * 0.03F)) + gravity * (scene[bob].position.y + 0.3);
    EXPECT_NEAR(energy / (0.3 * gravity), 1, 0.2);
}

TEST_P(JointEnergy, AnUndampedSpringKeepsRinging) {
    TestScene scene(at_rate({.gravity = {}, .sleep = false}));
    const BodyId bob = scene.add({.shape = ball(0.1F), .position = {2.2, 0, 0}, .mass = 1});
    scene.join({DistanceJoint{.anchor_a = {2.2, 0, 0}, .spring = JointSpring{350, 0, 2}}, bob});
    scene.run(ticks(4));
    EXPECT_NEAR(peak(scene, 1, [&] { return scene[bob].position.x - 2; }), 0.2, 0.05);
}

TEST_P(JointEnergy, AGyroscopePrecessesAndDoesNotDrop) {
    TestScene scene(at_rate());
    const BodyId wheel = scene.add({.shape = shape(Cylinder{0.2F, 0.02F}),
                                    .position = {0.15, 0, 0},
                                    .rotation = turn_in_degrees({0, 0, 1}, 90),
                                    .angular_velocity = {150, 0, 0}});
    scene.join({BallJoint{}, wheel});
    EXPECT_LT(peak(scene, 3, [&] { return -scene[wheel].position.y; }), 0.15 * std::sin(10 * pi / 180));
    // The precession rate is the torque of the wheel's weight divided by its angular momentum.
    const double rate = gravity * 0.15 / (0.2 * 0.2 / 2 * 150);
    EXPECT_NEAR(std::atan2(-scene[wheel].position.z, scene[wheel].position.x), 3 * rate, 0.15);
}

}  // namespace
}  // namespace tumble::physics
