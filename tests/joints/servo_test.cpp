#include "tests/joints/rigs.hpp"

namespace tumble::physics {
namespace {

using Servos = AtTickRate;
RUN_AT_EACH_TICK_RATE(Servos);

JointId hinge(TestScene& scene, BodyId body, Motor motor, std::optional<Range> limits = {}) {
    return scene.join({HingeJoint{{}, z_axis, limits, motor}, body});
}

TEST_P(Servos, AnArmSagsByItsWeightOverTheStiffness) {
    for (const int dimensions : {2, 3}) {
        TestScene scene(at_rate({.sleep = false, .dimensions = dimensions}));
        const BodyId arm = add_arm(scene);
        const JointId joint = hinge(scene, arm, servo(0.5F, 1000, 80, 500));
        scene.run(ticks(3));
        const double torque = 5 * gravity * std::cos(0.456), angle = 0.5 - torque / 1000;
        EXPECT_NEAR(state_of(scene, joint).position, angle, 2e-4);
        EXPECT_NEAR(state_of(scene, joint).force, 5 * gravity, 0.05);
        EXPECT_NEAR(state_of(scene, joint).torque, torque, 0.05);
        EXPECT_TRUE(near(scene[arm].position, {std::cos(angle), std::sin(angle), 0}, 1e-3));
    }
}

TEST_P(Servos, ASliderSagsByItsWeightOverTheStiffness) {
    TestScene scene(at_rate());
    const BodyId lift = scene.add({.shape = cube(0.5F), .mass = 100});
    scene.join({SliderJoint{{}, y_axis, {}, servo(2, 1e4F, 2000)}, lift});
    scene.run(ticks(3));
    EXPECT_NEAR(scene[lift].position.y, 2 - 100 * gravity / 1e4, 1e-3);
}

TEST_P(Servos, ASpringRingsAtItsFrequencyAndDecaysByItsDamping) {
    for (const float damping : {0.0F, 0.5F}) {
        TestScene scene(at_rate(adrift));
        const JointId joint = hinge(scene, add_rotor(scene), servo(1, 4 * pi * pi, damping));
        scene.run(ticks(4));
        EXPECT_NEAR(state_of(scene, joint).position, 1 - std::exp(-damping * 2), 0.005);
    }
}

TEST_P(Servos, AnyStiffnessSettlesOnTheTargetWithoutOpeningTheJoint) {
    for (const float stiffness : {1e6F, 1e8F, 1e12F, 1e18F}) {
        for (const float damping : {0.0F, stiffness / 100}) {
            TestScene scene(at_rate());
            const BodyId arm = add_arm(scene);
            const JointId joint = hinge(scene, arm, servo(2.5F, stiffness, damping, 1e18F));
            EXPECT_LT(peak(scene, 2, [&] { return std::abs(length(scene[arm].position) - 1); }), 0.02) << stiffness;
            EXPECT_NEAR(state_of(scene, joint).position, 2.5, 1e-3) << stiffness << " " << damping;
            EXPECT_TRUE(scene[arm].asleep) << stiffness << " " << damping;
        }
    }
}

TEST_P(Servos, ManyStiffSpringsOnALightBodyAreStable) {
    TestScene scene(at_rate(adrift));
    const BodyId hub = add_rotor(scene, {0, 0, 1});
    for (int i = 0; i < 8; ++i) {
        const BodyId wheel = scene.add({.shape = ball(0.5F), .mass = 1000, .mask = 0});
        scene.join({HingeJoint{{}, z_axis, {}, servo(0, 1.3e5F, 0)}, wheel, hub});
    }
    EXPECT_LE(peak(scene, 1, [&] { return length(scene[hub].angular_velocity); }), 1);
}

TEST_P(Servos, ALongArmOfLightAndHeavyLinksStaysStraight) {
    TestScene scene(at_rate());
    std::optional<BodyId> last;
    for (int i = 0; i < 8; ++i) {
        const BodyId link = scene.add({.shape = block(0.3F, 0.05F, 0.1F),
                                       .position = {0.3 + 0.6 * i, 0, 0},
                                       .velocity = {0, 1.0 * (i % 3), 1},
                                       .mass = i % 2 == 0 ? 1.0F : 20.0F});
        scene.join(
            {HingeJoint{
                 {0.6 * i, 0, 0}, Vec3{1, static_cast<float>(i % 3), 1}, Range{-1, 1}, servo(0, 1e9F, 1e7F, 1e6F)},
             link, last});
        last = link;
    }
    EXPECT_LT(peak(scene, 2, [&] { return length(scene[*last].position - DVec3{4.5, 0, 0}); }), 0.01);
}

TEST_P(Servos, MaxForceCapsTheSpring) {
    TestScene scene(at_rate(adrift));
    const JointId joint = hinge(scene, add_rotor(scene), servo(100, 1e6F, 1000, 3));
    scene.run(ticks(1));
    EXPECT_NEAR(state_of(scene, joint).speed, 3, 0.01);
    EXPECT_NEAR(state_of(scene, joint).torque, 3, 0.01);
}

TEST_P(Servos, AWeakServoSettlesWithoutHunting) {
    TestScene scene(at_rate(adrift));
    const JointId joint = hinge(scene, add_rotor(scene), servo(1, 1000, 500, 2));
    scene.run(ticks(6));
    EXPECT_LT(peak(scene, 1, [&] { return std::abs(state_of(scene, joint).position - 1); }), 1e-3);
}

TEST_P(Servos, ATargetMayBeSeveralTurnsAway) {
    TestScene scene(at_rate(weightless));
    const JointId joint = hinge(scene, add_rotor(scene), servo(10, 100, 20));
    scene.run(ticks(2));
    EXPECT_NEAR(state_of(scene, joint).position, 10, 1e-3);
    must(scene.world.edit_motor(joint, {.target = -4}));
    scene.run(ticks(2));
    EXPECT_NEAR(state_of(scene, joint).position, -4, 1e-3);
}

TEST_P(Servos, ATargetBeyondALimitPressesOnIt) {
    for (const float stiffness : {100.0F, 1e15F}) {
        TestScene scene(at_rate(adrift));
        const BodyId rotor = add_rotor(scene);
        const JointId joint = hinge(scene, rotor, servo(2, stiffness, 20, 1e18F), Range{0, 1});
        scene.run(ticks(1));
        // The softer spring presses with 100 N m.
        must(scene.world.apply_torque(rotor, {0, 0, -90}, ticks(1)));
        scene.run(ticks(1));
        EXPECT_NEAR(state_of(scene, joint).position, 1, 2e-3);
    }
}

TEST_P(Servos, ItSleepsOnlyOnceSettledAndANewTargetWakesIt) {
    TestScene scene(at_rate(weightless));
    const BodyId knob = scene.add({.shape = ball(0.05F), .mass = 1});
    const JointId joint = hinge(scene, knob, servo(0.2F, 1, 1));
    scene.run(ticks(6));
    EXPECT_TRUE(scene[knob].asleep);
    EXPECT_NEAR(state_of(scene, joint).position, 0.2, 0.003);
    must(scene.world.edit_motor(joint, {.target = 0.2F}));
    EXPECT_TRUE(scene[knob].asleep);
    must(scene.world.edit_motor(joint, {.target = 1.2F}));
    scene.run(ticks(1));
    EXPECT_NEAR(state_of(scene, joint).position, 1.2 - std::exp(-1), 0.005);
}

TEST_P(Servos, DampingWithNoTargetDrawsTheJointToTheMotorsSpeed) {
    TestScene scene(at_rate(weightless));
    const JointId joint = hinge(scene, add_rotor(scene), {.speed = 4, .max_force = 100, .stiffness = 50, .damping = 1});
    scene.run(ticks(1));
    EXPECT_NEAR(state_of(scene, joint).speed, 4 * (1 - std::exp(-1)), 0.01);
}

TEST_P(Servos, AnEditKeepsWhatItOmitsAndSetMotorReplacesAll) {
    TestScene scene(at_rate(adrift));
    const JointId joint = scene.join({HingeJoint{{}, z_axis}, add_rotor(scene, {0, 0, 4})});
    must(scene.world.edit_motor(joint, {.max_force = 1000, .target = 1}));
    scene.run(ticks(1));
    EXPECT_NEAR(state_of(scene, joint).position, 4, 1e-3) << "it is limp without stiffness or damping";
    must(scene.world.edit_motor(joint, {.stiffness = 100, .damping = 20}));
    scene.run(ticks(2));
    EXPECT_NEAR(state_of(scene, joint).position, 1, 1e-3);
    must(scene.world.set_motor(joint, {2, 1000}));
    scene.run(ticks(1));
    EXPECT_NEAR(state_of(scene, joint).position, 3, 0.01);
}

TEST_P(Servos, AStiffServoStopsABallThatHitsItsArm) {
    TestScene scene(at_rate(weightless));
    const JointId joint = hinge(scene, add_arm(scene), servo(0, 1e7F, 1e5F));
    const BodyId shot = scene.add({.shape = ball(0.1F), .position = {1.5, 2, 0}, .velocity = {0, -40, 0}, .mass = 2});
    EXPECT_LT(peak(scene, 0.5, [&] { return std::abs(state_of(scene, joint).position); }), 0.01);
    EXPECT_GT(scene[shot].position.y, 0.1);
}

}  // namespace
}  // namespace tumble::physics
