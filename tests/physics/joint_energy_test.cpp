#include "tests/physics/measures.hpp"
#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

using JointEnergy = AtTickRate;
RUN_AT_EACH_TICK_RATE(JointEnergy);

TEST_P(JointEnergy, AWeldedPairKeepsItsSpin) {
    Stage stage(at_rate(weightless));
    const auto half = [&](double side) {
        return stage.add({.shape = cube(0.25F),
                          .position = {0.25 * side, 0, 0},
                          .velocity = {0, 0, -2.5 * side},
                          .angular_velocity = {0, 10, 0}});
    };
    const BodyId left = half(-1), right = half(1);
    stage.join({FixedJoint{}, left, right});
    stage.run(ticks(5));
    EXPECT_NEAR(stage[left].angular_velocity.y, 10, 0.5);
}

TEST_P(JointEnergy, ASpinningRingOfLinksKeepsItsSpinAndItsSize) {
    Stage stage(at_rate(weightless));
    constexpr int count = 8;
    constexpr Vec3 spin{0, 0, 5};
    std::vector<BodyId> links;
    for (int i = 0; i < count; ++i) {
        const Quat turn = turn_in_degrees({0, 0, 1}, 45.0F * static_cast<float>(i));
        const DVec3 place = rotate(turn, DVec3{1, 0, 0});
        links.push_back(stage.add({.shape = block(0.04F, 0.35F, 0.04F),
                                   .position = place,
                                   .rotation = turn,
                                   .velocity = cross(widen(spin), place),
                                   .angular_velocity = spin,
                                   .mass = 1}));
    }
    for (int i = 0; i < count; ++i) {
        const DVec3 corner = rotate(stage[links[i]].rotation, DVec3{1, std::numbers::sqrt2 - 1, 0});
        stage.join({HingeJoint{corner, {0, 0, 1}}, links[i], links[(i + 1) % count]});
    }
    stage.run(ticks(5));
    for (const BodyId link : links) {
        EXPECT_NEAR(length(stage[link].position), 1, 0.02);
        EXPECT_NEAR(length(stage[link].velocity), 5, 0.25);
    }
}

TEST_P(JointEnergy, ASmallMotorBringsAnArmUpToSpeed) {
    Stage stage(at_rate());
    const BodyId arm = stage.add({.shape = block(1, 0.02F, 0.08F), .position = {1.1, 0, 0}, .mass = 5});
    stage.join({HingeJoint{.axis = {0, 1, 0}, .motor = Motor{30, 20}}, arm});
    const double inertia = 5 * (1.1 * 1.1 + (1 + 0.08 * 0.08) / 3);
    stage.run(ticks(5));
    EXPECT_NEAR(stage[arm].angular_velocity.y, 5 * 20 / inertia, 0.65);
    stage.run(ticks(10));
    EXPECT_NEAR(stage[arm].angular_velocity.y, 30, 1.5);
}

TEST_P(JointEnergy, AShortPendulumKeepsSwinging) {
    Stage stage(at_rate());
    const BodyId bob = stage.add({.shape = ball(0.03F), .position = {0.3, 0, 0}});
    stage.join({HingeJoint{.axis = {0, 0, 1}}, bob});
    stage.run(ticks(10));
    const double energy =
        kinetic_energy_per_kg(stage[bob], splat(0.4F * 0.03F * 0.03F)) + gravity * (stage[bob].position.y + 0.3);
    EXPECT_NEAR(energy / (0.3 * gravity), 1, 0.2);
}

TEST_P(JointEnergy, AnUndampedSpringKeepsRinging) {
    Stage stage(at_rate({.gravity = {}, .sleep = false}));
    const BodyId bob = stage.add({.shape = ball(0.1F), .position = {2.2, 0, 0}, .mass = 1});
    stage.join({DistanceJoint{.anchor_a = {2.2, 0, 0}, .spring = JointSpring{350, 0, 2}}, bob});
    stage.run(ticks(4));
    EXPECT_NEAR(peak(stage, 1, [&] { return stage[bob].position.x - 2; }), 0.2, 0.05);
}

TEST_P(JointEnergy, AGyroscopePrecessesAndDoesNotDrop) {
    Stage stage(at_rate());
    const BodyId wheel = stage.add({.shape = shape(Cylinder{0.2F, 0.02F}),
                                    .position = {0.15, 0, 0},
                                    .rotation = turn_in_degrees({0, 0, 1}, 90),
                                    .angular_velocity = {150, 0, 0}});
    stage.join({BallJoint{}, wheel});
    EXPECT_LT(peak(stage, 3, [&] { return -stage[wheel].position.y; }), 0.15 * std::sin(10 * pi / 180));
    // It precesses at the torque of its weight over its angular momentum.
    const double rate = gravity * 0.15 / (0.2 * 0.2 / 2 * 150);
    EXPECT_NEAR(std::atan2(-stage[wheel].position.z, stage[wheel].position.x), 3 * rate, 0.15);
}

}  // namespace
}  // namespace tumble::physics
