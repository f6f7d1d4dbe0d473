#include "tests/joints/rigs.hpp"

namespace tumble::physics {
namespace {

using BallMotors = AtTickRate;
RUN_AT_EACH_TICK_RATE(BallMotors);

const Vec3 slanted = normalized(Vec3{1, 2, -2});

BodyId add_limb(TestScene& scene) {
    return scene.add({.shape = block(0.05F, 0.3F, 0.05F), .position = {0, -0.3, 0}, .mass = 3});
}

TEST_P(BallMotors, ALimbHoldsAPoseAtAnyAngleAndStiffness) {
    for (const float angle : {pi / 3, 3.0F}) {
        for (const float stiffness : {5000.0F, 1e12F}) {
            TestScene scene(at_rate());
            const BodyId limb = add_limb(scene);
            const Quat target = rotation_by(normalized(Vec3{1, 0.3F, 1}) * angle);
            scene.join({BallJoint{.motor = BallMotor{target, stiffness, stiffness / 25, 1000}}, limb});
            scene.run(ticks(2));
            EXPECT_LT(angle_between(scene[limb].rotation, target), 3 * gravity * 0.3 / stiffness + 2e-4);
            EXPECT_TRUE(scene[limb].asleep);
        }
    }
}

TEST_P(BallMotors, TheSpringIsLinearInTheAngle) {
    TestScene scene(at_rate(adrift));
    const BodyId rotor = add_rotor(scene);
    const JointId joint = scene.join({BallJoint{.motor = BallMotor{{}, 100, 20, 1000}}, rotor});
    must(scene.world.apply_torque(rotor, slanted * 250, ticks(2)));
    scene.run(ticks(2));
    EXPECT_LT(angle_between(scene[rotor].rotation, rotation_by(slanted * 2.5F)), 1e-3);
    EXPECT_NEAR(state_of(scene, joint).position, 2.5, 1e-3);
    EXPECT_NEAR(state_of(scene, joint).torque, 250, 0.1);
}

TEST_P(BallMotors, TheTorqueIsCappedAsAWholeAndTakesTheShortestWay) {
    for (const float stiffness : {100.0F, 1e9F}) {
        TestScene scene(at_rate(adrift));
        const BodyId rotor = add_rotor(scene);
        scene.join({BallJoint{.motor = BallMotor{rotation_by(slanted * 4), stiffness, 0, 2}}, rotor});
        scene.run(ticks(1));
        EXPECT_TRUE(near(scene[rotor].angular_velocity, widen(slanted * -2), 0.01));
    }
}

TEST_P(BallMotors, AnOverloadedLimbSinksUntilItsWeightMatchesTheCap) {
    TestScene scene(at_rate(sleepless));
    const BodyId limb =
        scene.add({.shape = block(0.05F, 0.3F, 0.05F), .position = {0, -0.3, 0}, .mass = 3, .angular_damping = 30});
    const auto cap = static_cast<float>(3 * gravity * 0.3 / 2);
    const Vec3 axis = normalized(Vec3{1, 0, 2});
    scene.join({BallJoint{.motor = BallMotor{rotation_by(axis * 1.5F), 1e5F, 100, cap}}, limb});
    scene.run(ticks(3));
    EXPECT_LT(angle_between(scene[limb].rotation, rotation_by(axis * (pi / 6))), 0.005);
}

TEST_P(BallMotors, DampingAloneIsFrictionInTheJoint) {
    TestScene scene(at_rate(adrift));
    const BodyId rotor = add_rotor(scene, slanted * 6);
    scene.join({BallJoint{.motor = BallMotor{{}, 0, 1e6F, 4}}, rotor});
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[rotor].angular_velocity, widen(slanted * 2), 0.01));
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[rotor].angular_velocity, {}, 1e-4));
}

TEST_P(BallMotors, LimitsHoldAgainstATargetBeyondThem) {
    for (const float stiffness : {500.0F, 1e15F}) {
        for (const auto& [turn, limit] : {std::pair(x_axis, 0.6F), std::pair(y_axis, 0.3F)}) {
            TestScene scene(at_rate(weightless));
            const BodyId limb = add_limb(scene);
            const BallMotor motor{rotation_by(turn * 1.2F), stiffness, stiffness / 20, 1e18F};
            scene.join({BallJoint{{}, {}, 0.6F, Range{-0.3F, 0.3F}, motor}, limb});
            scene.run(ticks(1));
            EXPECT_LT(angle_between(scene[limb].rotation, rotation_by(turn * limit)), stiffness < 1e4F ? 1e-3 : 0.03);
        }
    }
}

TEST_P(BallMotors, ATargetIsInTheWorldsAxesOfWhenTheJointWasMade) {
    TestScene scene(at_rate(weightless));
    const Quat base_start = rotation_by({0.3F, 1, 0}), start = rotation_by({-1, 0, 0.5F});
    const BodyId base = scene.add({.shape = cube(0.1F), .motion = Motion::Kinematic, .rotation = base_start});
    const BodyId rotor = scene.add({.shape = ball(0.5F), .rotation = start, .mass = 10});
    const JointId joint = scene.join({BallJoint{{}, Vec3{-1, 2, 3}}, rotor, base});
    const Quat moved = rotation_by({0, 0, 1}), target = rotation_by(slanted);
    must(scene.world.edit_body(base, {.rotation = moved * base_start}));
    must(
        scene.world.edit_motor(joint, {.max_force = 1e4F, .stiffness = 400, .damping = 40, .target_rotation = target}));
    scene.run(ticks(1));
    EXPECT_LT(angle_between(scene[rotor].rotation, moved * target * start), 1e-3);
}

TEST_P(BallMotors, ARagdollStandsIsKnockedRecoversAndSleeps) {
    TestScene scene(at_rate());
    scene.add_floor(1);
    const Ragdoll doll(scene, {{}, 3000, 150, 400});
    scene.run(ticks(1));
    // Its feet carry 24 times their own weight, and sink by 0.2 mm for each.
    EXPECT_TRUE(near(scene[doll.bodies[0]].position, {0, 1.245, 0}, 0.005));
    must(scene.world.apply_impulse(doll.bodies[0], {0, 0, 8}));
    must(scene.world.apply_impulse(doll.bodies[3], {-15, 0, 0}));
    EXPECT_GT(peak(scene, 6, [&] { return scene[doll.bodies[0]].position.z; }), 0.01);
    EXPECT_TRUE(near(scene[doll.bodies[0]].position, {0, 1.25, 0}, 0.02));
    for (std::size_t i = 0; i < doll.joints.size(); ++i) EXPECT_LT(angle_between(doll.pose(scene, i), {}), 0.01);
    EXPECT_TRUE(scene[doll.bodies[0]].asleep);
}

TEST_P(BallMotors, AThrownRagdollKeepsItsPoseAndComesToRest) {
    for (const BallMotor& muscle : {BallMotor{{}, 4000, 200, 300}, BallMotor{{}, 1e9F, 1e7F, 300}}) {
        TestScene scene(at_rate());
        scene.add_floor(1);
        const Ragdoll doll(scene, muscle, {0, 1, 0});
        must(scene.world.apply_impulse(doll.bodies[1], {100, 0, 250}));
        scene.run(ticks(6));
        // Lying on its head and its heels, it is bent by at most 700 N x 1.8 m / 8, which is 160 N m.
        for (std::size_t i = 0; i < doll.joints.size(); ++i) EXPECT_LT(angle_between(doll.pose(scene, i), {}), 0.06);
        EXPECT_TRUE(scene[doll.bodies[0]].asleep);
    }
}

TEST_P(BallMotors, ARagdollFollowsAnAnimationAndKeepsItsMomentum) {
    for (const float stiffness : {5000.0F, 1e9F}) {
        TestScene scene(at_rate(weightless));
        const Ragdoll doll(scene, {{}, stiffness, stiffness / 40, 500});
        const auto target = [&](std::size_t joint, int tick) {
            const double time = static_cast<double>(tick) / GetParam(), i = static_cast<double>(joint);
            return rotation_by(
                narrow(DVec3{std::sin(i), 0.3 * std::cos(2 * i), std::cos(i)} * (0.5 * std::sin(3 * time))));
        };
        float worst = 0;
        for (int tick = 1; tick <= ticks(2); ++tick) {
            for (std::size_t i = 0; i < doll.joints.size(); ++i)
                must(scene.world.edit_motor(doll.joints[i], {.target_rotation = target(i, tick)}));
            scene.run(1);
            for (std::size_t i = 0; i < doll.joints.size(); ++i)
                worst = std::max(worst, angle_between(doll.pose(scene, i), target(i, tick)));
        }
        // A joint lags by damping over stiffness, 25 ms, at up to 1.6 rad/s. The start adds to that.
        EXPECT_LT(worst, 0.08);
        DVec3 momentum;
        for (const BodyId body : doll.bodies) momentum += scene[body].velocity * scene.world.mass(body);
        EXPECT_TRUE(near(momentum, {}, 0.05));
    }
}

}  // namespace
}  // namespace tumble::physics
