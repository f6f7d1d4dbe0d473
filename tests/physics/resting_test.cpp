#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

/// A row of six-sided prisms along X, each 1 m long and thinner than the last.
ShapeRef tapering_log(int pieces) {
    Compound log;
    float radius = 0.25F;
    for (int i = 0; i < pieces; ++i, radius *= 0.95F) {
        Hull prism;
        for (int corner = 0; corner < 6; ++corner) {
            const Vec3 spoke = rotate(rotation_by({pi / 3 * static_cast<float>(corner), 0, 0}), Vec3{0, radius, 0});
            prism.points.insert(prism.points.end(), {spoke - Vec3{0.5F, 0, 0}, spoke + Vec3{0.5F, 0, 0}});
        }
        log.children.push_back({prism, {static_cast<float>(i) - static_cast<float>(pieces - 1) / 2, 0, 0}});
    }
    return shape(log);
}

TEST(Resting, LongBodiesFallAsleepOnRollingMeshes) {
    const auto swell = [](float x, float z) {
        return static_cast<float>(0.4 * sine_cosine(0.6 * x).sine * sine_cosine(0.3 * z).sine);
    };
    const std::vector<NamedShape> bodies{
        {"log", tapering_log(4)}, {"trunk", tapering_log(14)}, {"beam", block(3, 0.1F, 0.15F)}};
    for (const ShapeRef& ground : {grid(30, 1, swell), grid(75, 0.4F, swell)}) {
        for (const auto& [name, solid] : bodies) {
            TestScene scene;
            scene.fix(ground);
            std::vector<BodyId> lying;
            for (int i = 0; i < 6; ++i) {
                const Quat rotation = rotation_by({0.3F * static_cast<float>(i), 0.02F * static_cast<float>(i), 0});
                lying.push_back(
                    scene.add({.shape = solid, .position = {0.7 * i - 3, 1.3, 3.1 * i - 8}, .rotation = rotation}));
            }
            scene.run(1200);  // A beam across a hilltop loses only a few percent of its energy each time that it rocks.
            for (const BodyId body : lying) {
                EXPECT_TRUE(scene[body].asleep) << name << " " << body.slot;
                EXPECT_GT(scene[body].position.y, -0.4) << name << " " << body.slot;
            }
        }
    }
}

TEST(Resting, ABeamRestsOnTwoLowRidgesThoughMostOfItIsNearTheGround) {
    TestScene scene;
    scene.fix(grid(24, 0.5F, [](float x, float) { return x == -0.5F || x == 1 ? 0.005F : 0.0F; }));
    const BodyId beam = scene.add({.shape = block(4, 0.2F, 0.2F), .position = {0, 0.205, 0.1}});
    scene.run(60, [&] { ASSERT_TRUE(near(scene[beam].position, {0, 0.205, 0.1}, 5e-4)); });
    EXPECT_TRUE(scene[beam].asleep);
}

TEST(Resting, ARingOfMoreFeetThanAPairHasNormalsRestsInABowl) {
    constexpr int feet = 24;
    Compound ring;
    for (int i = 0; i < feet; ++i) {
        const Quat turn = rotation_by({0, 2 * pi * static_cast<float>(i) / feet, 0});
        ring.children.push_back({Sphere{0.1F}, rotate(turn, Vec3{2, 0, 0})});
    }
    TestScene scene;
    scene.fix(grid(60, 0.1F, [](float x, float z) { return 0.25F * std::sqrt(x * x + z * z); }));
    const BodyId body = scene.add({.shape = shape(ring), .position = {0, 0.62, 0}});
    scene.run(120);
    // A sphere on a slope of 1 in 4 has its centre sqrt(17) / 4 radii above it.
    EXPECT_TRUE(near(scene[body].position, {0, 0.5 + 0.1 * std::sqrt(17.0) / 4, 0}, 0.003));
    EXPECT_TRUE(scene[body].asleep);
}

}  // namespace
}  // namespace tumble::physics
