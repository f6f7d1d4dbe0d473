#include "tests/joints/rigs.hpp"

namespace tumble::physics {
namespace {

using GenericJoints = AtTickRate;
RUN_AT_EACH_TICK_RATE(GenericJoints);

const JointAxis loose;

std::optional<JointAxis>& axis_of(GenericJoint& joint, int i) { return i < 3 ? joint.linear[i] : joint.angular[i - 3]; }

float position(const TestScene& scene, JointId joint, int axis) {
    return state_of(scene, joint, static_cast<GenericAxis>(axis)).position;
}

TEST_P(GenericJoints, ARodSlidesToItsLimitAndSpins) {
    TestScene scene(at_rate());
    const BodyId rod = scene.add({.shape = ball(0.2F), .velocity = {2, 2, 2}, .angular_velocity = {3, 3, 3}});
    scene.join({GenericJoint{.linear = {JointAxis{Range{0, 1}}}, .angular = {loose}}, rod});
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[rod].position, {1, 0, 0}, 0.002));
    EXPECT_TRUE(near(scene[rod].angular_velocity, {3, 0, 0}, 0.01));
}

TEST_P(GenericJoints, EachSetOfAxesResistsOnlyAlongThoseThatAreLocked) {
    const Quat frame = rotation_by({0.4F, -1, 0.7F});
    for (unsigned locked = 0; locked < 64; ++locked) {
        TestScene scene(at_rate(adrift));
        const BodyId rotor = add_rotor(scene);
        GenericJoint def{.rotation = frame};
        for (int i = 0; i < 6; ++i) {
            if ((locked >> i & 1) == 0) axis_of(def, i) = loose;
        }
        scene.join({def, rotor});
        const Vec3 push{1, 2, 3}, turn{0.03F, 0.02F, 0.01F};
        must(scene.world.apply_force(rotor, rotate(frame, push * 10), {}, ticks(0.2)));
        must(scene.world.apply_torque(rotor, rotate(frame, turn), ticks(0.2)));
        scene.run(ticks(0.2));
        EXPECT_TRUE(near(scene[rotor].velocity, widen(rotate(frame, without_axes(push, locked))) * 0.2, 1e-3))
            << locked;
        EXPECT_TRUE(
            near(scene[rotor].angular_velocity, widen(rotate(frame, without_axes(turn, locked >> 3))) * 0.2, 1e-4))
            << locked;
    }
}

TEST_P(GenericJoints, EachSetOfServosReachesItsTargetsOrItsLimits) {
    constexpr std::array<float, 6> targets{0.3F, -0.2F, 0.5F, 0.7F, -0.9F, 0.4F};
    for (const float limit : {1e6F, 0.6F}) {
        for (unsigned locked = 0; locked < 63; locked += limit < 1 ? 2 : 3) {
            TestScene scene(at_rate(weightless));
            const BodyId a = scene.add({.shape = block(0.3F, 0.2F, 0.4F), .position = {0.1, 0.1, 0}, .mass = 5});
            const BodyId b = scene.add({.shape = cube(0.5F), .position = {0, 0, -0.2}, .mass = 20});
            GenericJoint def{.rotation = rotation_by({1, 2, 0})};
            for (int i = 0; i < 6; ++i) {
                if ((locked >> i & 1) == 0)
                    axis_of(def, i) = {Range{-limit, limit}, servo(targets[i], 4000, 300, 2000)};
            }
            const JointId joint = scene.join({def, a, b});
            scene.run(ticks(1));
            for (int i = 0; i < 6; ++i) {
                const float wanted = (locked >> i & 1) != 0 ? 0 : std::clamp(targets[i], -limit, limit);
                EXPECT_NEAR(position(scene, joint, i), wanted, 2e-3) << "locked " << locked << ", axis " << i;
            }
        }
    }
}

TEST_P(GenericJoints, TwoFreeAxesTurnInTheOrderYXZ) {
    constexpr std::array axes{x_axis, y_axis, z_axis};
    for (const auto& [outer, inner] : {std::pair(1, 0), std::pair(1, 2), std::pair(0, 2)}) {
        TestScene scene(at_rate(weightless));
        const BodyId rotor = add_rotor(scene);
        GenericJoint def;
        def.angular[outer] = {{}, servo(4, 400, 40)}, def.angular[inner] = {{}, servo(-2, 400, 40)};
        const JointId joint = scene.join({def, rotor});
        scene.run(ticks(1.5));
        EXPECT_LT(angle_between(scene[rotor].rotation, rotation_by(axes[outer] * 4) * rotation_by(axes[inner] * -2)),
                  1e-3);
        EXPECT_NEAR(position(scene, joint, 3 + outer), 4, 1e-3);
        EXPECT_NEAR(position(scene, joint, 3 + inner), -2, 1e-3);
    }
}

TEST_P(GenericJoints, WithThreeFreeAxesAnyOneMayTurnWithoutEnd) {
    constexpr std::array axes{x_axis, y_axis, z_axis};
    for (const JointAxis& others : {loose, JointAxis{Range{-0.2F, 0.2F}}, JointAxis{{}, servo(0, 400, 40)}}) {
        for (int axis = 0; axis < 3; ++axis) {
            TestScene scene(at_rate(weightless));
            const BodyId rotor = add_rotor(scene);
            GenericJoint def{.angular = {others, others, others}};
            def.angular[axis] = {{}, Motor{5, 1e4F}};
            const JointId joint = scene.join({def, rotor});
            scene.run(ticks(2));
            EXPECT_LT(angle_between(scene[rotor].rotation, rotation_by(axes[axis] * 10)), 0.01);
            EXPECT_NEAR(position(scene, joint, 3 + axis), 10, 0.01);
        }
    }
}

TEST_P(GenericJoints, TwoServosKeepASpinningBodyUpright) {
    TestScene scene(at_rate(weightless));
    const BodyId rotor = add_rotor(scene, {2, 4, -1});
    const JointAxis level{{}, servo(0, 100, 20)};
    scene.join({GenericJoint{.linear = {loose, loose, loose}, .angular = {level, loose, level}}, rotor});
    scene.run(ticks(3));
    EXPECT_TRUE(near(rotate(scene[rotor].rotation, y_axis), {0, 1, 0}, 1e-3));
    EXPECT_NEAR(scene[rotor].angular_velocity.y, 4, 0.01);
}

TEST_P(GenericJoints, AServoOnOneOfThreeFreeAxesLetsABodyTumble) {
    TestScene scene(at_rate(adrift));
    const BodyId rotor = add_rotor(scene, {0.01F, 3, 4});
    scene.join({GenericJoint{.angular = {JointAxis{{}, servo(0, 1e9F, 0)}, loose, loose}}, rotor});
    EXPECT_LT(peak(scene, 4, [&] { return length(scene[rotor].angular_velocity); }), 5.05);
    EXPECT_NEAR(scene[rotor].rotation.x, 0, 1e-3);
}

TEST_P(GenericJoints, AUniversalJointKeepsItsEnergy) {
    TestScene scene(at_rate(adrift));
    const BodyId rotor = add_rotor(scene, {0, 3, 10});
    scene.join({GenericJoint{.angular = {std::nullopt, loose, loose}}, rotor});
    scene.run(ticks(5));
    EXPECT_NEAR(length_squared(scene[rotor].angular_velocity), 109, 1);
    EXPECT_NEAR(rotate(scene[rotor].rotation, z_axis).y, 0, 1e-4);
}

TEST_P(GenericJoints, APuckOnATiltedPlaneSlidesDownIt) {
    TestScene scene(at_rate());
    const Quat tilt = rotation_by({0, 0, 0.5F});
    const BodyId puck = scene.add({.shape = cube(0.2F), .rotation = tilt, .velocity = {0, 0, 1}});
    scene.join({GenericJoint{{}, tilt, {loose, std::nullopt, loose}, {std::nullopt, loose}}, puck});
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[puck].velocity, rotate(tilt, DVec3{-gravity * std::sin(0.5), 0, 1}), 0.01));
    EXPECT_LT(angle_between(scene[puck].rotation, tilt), 1e-3);
}

TEST_P(GenericJoints, AWheelIn2DRidesOnItsSpring) {
    TestScene scene(at_rate({.dimensions = 2}));
    const BodyId wheel = add_rotor(scene);
    const JointAxis spring{{}, servo(0, 1000, 200)}, drive{{}, Motor{3, 100}};
    scene.join({GenericJoint{.linear = {std::nullopt, spring, loose}, .angular = {loose, std::nullopt, drive}}, wheel});
    scene.run(ticks(2));
    EXPECT_TRUE(near(scene[wheel].position, {0, -10 * gravity / 1000, 0}, 1e-3));
    EXPECT_TRUE(near(scene[wheel].angular_velocity, {0, 0, 3}, 1e-3));
}

TEST_P(GenericJoints, ACarSagsOnItsSuspensionAndSteersOnItsCircle) {
    TestScene scene(at_rate());
    scene.add_floor(1);
    const BodyId chassis = scene.add({.shape = block(1.8F, 0.15F, 0.6F), .position = {0, 0.7, 0}, .mass = 1000});
    std::vector<JointId> front, rear;
    for (const double x : {1.25, -1.25}) {
        for (const double z : {-0.8, 0.8}) {
            const BodyId wheel = scene.add({.shape = ball(0.35F), .position = {x, 0.35, z}, .mass = 20, .friction = 1});
            GenericJoint def{{x, 0.35, z}};
            def.linear[1] = {Range{-0.1F, 0.2F}, servo(0, 30'000, 3000)}, def.angular[2] = loose;
            if (x > 0) def.angular[1] = {Range{-0.6F, 0.6F}, servo(0, 1e5F, 2000)};
            (x > 0 ? front : rear).push_back(scene.join({def, wheel, chassis}));
        }
    }
    scene.run(ticks(3));
    EXPECT_NEAR(position(scene, front[0], 1), 250 * gravity / 30'000, 1e-3);
    EXPECT_TRUE(scene[chassis].asleep);

    // Each wheel rolls on its own circle about a point 6 m to the left of the rear axle.
    for (std::size_t side = 0; side < 2; ++side) {
        const float radius = side == 0 ? 5.2F : 6.8F;
        must(scene.world.edit_motor(front[side], {.target = std::atan(2.5F / radius), .axis = GenericAxis::AngularY}));
        must(scene.world.edit_motor(
            rear[side], {.speed = -0.5F * radius / 0.35F, .max_force = 500, .axis = GenericAxis::AngularZ}));
    }
    scene.run(ticks(4));
    EXPECT_NEAR(scene[chassis].angular_velocity.y, 0.5, 0.02);
    EXPECT_NEAR(length(scene[chassis].velocity), 0.5 * std::hypot(6, 1.25), 0.1);
}

TEST(GenericJoint, ALongChainWithEveryLimitAndMotorHoldsItsWeight) {
    TestScene scene;
    const JointAxis stiff{Range{-0.1F, 0.1F}, servo(0, 1e6F, 1.5e5F)};
    std::optional<BodyId> last;
    constexpr int links = 120;
    for (int i = 0; i < links; ++i) {
        const BodyId link = scene.add({.shape = ball(0.2F), .position = {0, -0.5 - i, 0}, .mass = 1});
        scene.join({GenericJoint{{0, -1.0 * i, 0}, {}, {stiff, stiff, stiff}, {stiff, stiff, stiff}}, link, last});
        last = link;
    }
    scene.run(60);
    EXPECT_NEAR(scene[*last].position.y, 0.5 - links - gravity * links * (links + 1) / 2 / 1e6, 0.003);
}

}  // namespace
}  // namespace tumble::physics
