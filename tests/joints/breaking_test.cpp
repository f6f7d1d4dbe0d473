#include "tests/joints/rigs.hpp"
#include "tests/physics/measures.hpp"

namespace tumble::physics {
namespace {

using Breaking = AtTickRate;
RUN_AT_EACH_TICK_RATE(Breaking);

TEST_P(Breaking, AThreadSnapsWithoutStoppingAnAnvil) {
    TestScene scene(at_rate(weightless));
    const BodyId anvil =
        scene.add({.shape = ball(0.2F), .position = {0, -0.2, 0}, .velocity = {0, -10, 0}, .mass = 100});
    scene.join({DistanceJoint{{0, -0.2, 0}, {}, Range{0, 2}}, anvil, {}, 100});
    scene.run(ticks(0.5));
    EXPECT_EQ(scene.all(EventKind::JointBreak).size(), 1);
    // Over the longest tick, 100 N slows the anvil by 0.05 m/s.
    EXPECT_NEAR(scene[anvil].velocity.y, -10, 0.5);
}

TEST_P(Breaking, ABoulderGoesOnThroughAWeakPanel) {
    TestScene scene(at_rate(weightless));
    const BodyId panel = scene.add({.shape = block(0.05F, 0.5F, 0.5F), .mass = 5});
    const BodyId boulder =
        scene.add({.shape = ball(0.3F), .position = {-2, 0, 0}, .velocity = {10, 0, 0}, .mass = 100});
    scene.join({FixedJoint{}, panel, {}, 100});
    scene.run(ticks(0.7));
    EXPECT_EQ(scene.all(EventKind::JointBreak).size(), 1);
    EXPECT_NEAR(scene[boulder].velocity.x, 1000.0 / 105, 1);
}

/// Hangs ten links of 1 kg at rest, and returns their joints from the top down. The first bears 98 N.
std::vector<JointId> hang_breakable_chain(TestScene& scene, float top_strength, float strength) {
    std::vector<JointId> joints;
    std::optional<BodyId> last;
    for (int i = 0; i < 10; ++i) {
        const BodyId link =
            scene.add({.shape = block(0.05F, 0.2F, 0.05F), .position = {0, -0.25 - 0.5 * i, 0}, .mass = 1});
        joints.push_back(scene.join({BallJoint{{0, -0.5 * i, 0}}, link, last, i == 0 ? top_strength : strength}));
        last = link;
    }
    return joints;
}

TEST_P(Breaking, AChainAtRestHoldsBelowItsBreakForce) {
    TestScene scene(at_rate());
    hang_breakable_chain(scene, 150, 150);
    scene.run(ticks(1));
    EXPECT_EQ(scene.all(EventKind::JointBreak).size(), 0);
}

TEST_P(Breaking, AChainPartsOnlyAtTheJointThatIsTooWeak) {
    TestScene scene(at_rate());
    const std::vector<JointId> joints = hang_breakable_chain(scene, 80, 150);
    scene.run(ticks(1));
    EXPECT_FALSE(scene.world.contains(joints[0]));
    EXPECT_EQ(scene.all(EventKind::JointBreak).size(), 1);
}

TEST_P(Breaking, AWeldBreaksJustAboveItsBreakTorque) {
    for (const float torque : {80.0F, 99.0F, 101.0F, 120.0F}) {
        TestScene scene(at_rate(weightless));
        const BodyId rotor = add_rotor(scene);
        const JointId weld = scene.join({.type = FixedJoint{}, .a = rotor, .break_torque = 100});
        must(scene.world.apply_torque(rotor, {0.6F * torque, 0.8F * torque, 0}, ticks(1)));
        scene.run(ticks(1));
        EXPECT_EQ(scene.world.contains(weld), torque < 100);
    }
}

TEST_P(Breaking, WeightCountsAboutTheAnchorAndThroughLimitsAndMotors) {
    const std::vector<decltype(JointDef::type)> kinds{
        FixedJoint{}, HingeJoint{{}, z_axis, Range{0, 1}}, HingeJoint{{}, z_axis, {}, Motor{0, 1000}},
        BallJoint{.motor = BallMotor{{}, 1e5F, 1e4F, 1000}}, GenericJoint{.linear = {JointAxis{}}}};
    for (const auto& kind : kinds) {
        for (const float strength : {45.0F, 55.0F}) {
            TestScene scene(at_rate());
            const JointId joint = scene.join({.type = kind, .a = add_arm(scene), .break_torque = strength});
            scene.run(ticks(1));
            EXPECT_EQ(scene.world.contains(joint), strength > 5 * gravity) << kind.index();
        }
    }
}

TEST_P(Breaking, AJointTakesAtMostItsBreakTorqueFromASpinAndReportsItsPlace) {
    TestScene scene(at_rate(weightless));
    const BodyId rotor =
        scene.add({.shape = ball(0.5F), .position = {1, 2, 3}, .angular_velocity = {0, 30, 0}, .mass = 10});
    scene.join({.type = FixedJoint{{1, 2.5, 3}}, .a = rotor, .break_force = 1e6F, .break_torque = 100});
    scene.run(2);
    EXPECT_GE(scene[rotor].angular_velocity.y, 30 - 100.0 / GetParam());
    ASSERT_EQ(scene.all(EventKind::JointBreak).size(), 1);
    EXPECT_TRUE(near(scene.all(EventKind::JointBreak)[0].point, {1, 2.5, 3}, 1e-3));
}

}  // namespace
}  // namespace tumble::physics
