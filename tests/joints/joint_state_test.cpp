#include "tests/joints/rigs.hpp"

namespace tumble::physics {
namespace {

using JointStates = AtTickRate;
RUN_AT_EACH_TICK_RATE(JointStates);

TEST_P(JointStates, EveryKindGivesItsLoadAwakeAndAsleep) {
    const std::vector<std::pair<decltype(JointDef::type), double>> kinds_and_levers{
        {FixedJoint{}, 1},
        {BallJoint{{1, 1, 0}}, 0},
        {BallJoint{.motor = BallMotor{{}, 1e5F, 1e3F, 100}}, 1},
        {HingeJoint{{}, y_axis}, 1},
        {HingeJoint{{}, z_axis, Range{0, 1}}, 1},
        {HingeJoint{{}, z_axis, {}, Motor{0, 100}}, 1},
        {SliderJoint{{-1, 0, 0}, z_axis}, 2},
        {DistanceJoint{{1, 0, 0}, {1, 3, 0}}, 0},
        {GenericJoint{.linear = {JointAxis{}}}, 1}};
    for (const auto& [kind, lever] : kinds_and_levers) {
        TestScene scene(at_rate());
        const BodyId arm = add_arm(scene);
        const JointId joint = scene.join({kind, arm});
        EXPECT_EQ(state_of(scene, joint).force, 0);
        for (const double seconds : {0.3, 2.0}) {
            scene.run(ticks(seconds));
            EXPECT_EQ(scene[arm].asleep, seconds > 1);
            EXPECT_NEAR(state_of(scene, joint).force, 5 * gravity, 0.1) << kind.index();
            EXPECT_NEAR(state_of(scene, joint).torque, 5 * gravity * lever, 0.1) << kind.index();
        }
    }
}

TEST_P(JointStates, TheForceIsTheMeanOverTheStep) {
    TestScene scene(at_rate(weightless));
    const BodyId rotor = add_rotor(scene);
    const JointId joint = scene.join({FixedJoint{}, rotor});
    must(scene.world.apply_impulse(rotor, {0, 3, 4}));
    scene.run(1);
    EXPECT_NEAR(state_of(scene, joint).force / GetParam(), 5, 0.01);
}

TEST_P(JointStates, AFreeHingeCountsItsTurnsRelativeToB) {
    TestScene scene(at_rate(weightless));
    const BodyId a = add_rotor(scene, {0, -70, 0}), b = add_rotor(scene, {0, 10, 0});
    const JointId joint = scene.join({HingeJoint{{}, y_axis}, a, b});
    scene.run(ticks(1));
    EXPECT_NEAR(state_of(scene, joint).position, -80, 0.01);
    EXPECT_NEAR(state_of(scene, joint).speed, -80, 0.01);
}

TEST_P(JointStates, SlidersAndRopesGiveTheirTravelAndLength) {
    TestScene scene(at_rate(weightless));
    const BodyId cart = scene.add({.shape = cube(0.2F), .velocity = {4, 0, 0}});
    const JointId slider = scene.join({SliderJoint{{}, -x_axis}, cart});
    const JointId rope = scene.join({DistanceJoint{{}, {0, 3, 0}, Range{0, 10}}, cart});
    scene.run(ticks(1));
    EXPECT_NEAR(state_of(scene, slider).position, -4, 1e-3);
    EXPECT_NEAR(state_of(scene, slider).speed, -4, 1e-3);
    EXPECT_NEAR(state_of(scene, rope).position, 5, 1e-3);
    EXPECT_NEAR(state_of(scene, rope).speed, 4 * 0.8, 1e-3);
    EXPECT_EQ(state_of(scene, rope).force, 0);
}

TEST(JointState, AGenericJointsSpeedsAreTheRatesOfItsPositions) {
    for (const std::optional<Range> limits : {std::optional<Range>{}, std::optional(Range{-1.4F, 1.4F})}) {
        TestScene scene({.tick_rate = 1000, .gravity = {}});
        const BodyId a = scene.add({.shape = ball(0.5F), .velocity = {1, 2, -1}, .angular_velocity = {3, 4, 5}});
        const BodyId b = add_rotor(scene, {-1, 1, 0});
        const JointAxis free;
        const JointId joint =
            scene.join({GenericJoint{{0.3, 0, 0}, {}, {free, free, free}, {JointAxis{limits}, free, free}}, a, b});
        scene.run(200);
        for (int i = 0; i < 6; ++i) {
            const JointState before = state_of(scene, joint, static_cast<GenericAxis>(i));
            scene.run(1);
            const JointState after = state_of(scene, joint, static_cast<GenericAxis>(i));
            EXPECT_NEAR((after.position - before.position) * 1000, (before.speed + after.speed) / 2, 0.01) << i;
        }
    }
}

TEST(JointState, AGenericJointGivesItsFirstFreeAxisByDefault) {
    TestScene scene(weightless);
    const JointId joint =
        scene.join({GenericJoint{.angular = {std::nullopt, JointAxis{}}}, add_rotor(scene, {0, 2, 0})});
    scene.run(120);
    EXPECT_NEAR(state_of(scene, joint).position, 4, 1e-3);
}

TEST(JointState, AJointThatDoesNotActBearsNothing) {
    TestScene scene;
    const BodyId arm = add_arm(scene);
    const JointId joint = scene.join({FixedJoint{}, arm});
    scene.run(5);
    must(scene.world.edit_body(arm, {.enabled = false}));
    EXPECT_EQ(state_of(scene, joint).force, 0);
}

TEST_P(JointStates, JoinedBodiesCollideOnlyIfEveryJointLetsThem) {
    TestScene scene(at_rate());
    const BodyId base = scene.fix(cube(0.5F)), lid = scene.add({.shape = cube(0.5F), .position = {0, 2, 0}});
    scene.join({.type = SliderJoint{{}, y_axis}, .a = lid, .b = base, .collide = true});
    scene.run(ticks(2));
    EXPECT_NEAR(scene[lid].position.y, 1, 0.005);
    EXPECT_EQ(scene.all(EventKind::ContactBegin).size(), 1);
    scene.join({DistanceJoint{{0, 1, 0}, {0, 2, 0}, Range{0, 2}}, lid, base});
    scene.run(ticks(1));
    EXPECT_NEAR(scene[lid].position.y, 0, 0.005);
}

}  // namespace
}  // namespace tumble::physics
