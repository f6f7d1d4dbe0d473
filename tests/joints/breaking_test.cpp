#include "tests/physics/measures.hpp"
#include "tests/physics/tick_rates.hpp"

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

}  // namespace
}  // namespace tumble::physics
