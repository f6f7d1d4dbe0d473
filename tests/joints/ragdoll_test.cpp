// Articulations of many joints, and many articulations at once.
#include <tbb/global_control.h>

#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

std::vector<BodyId> add_ragdoll(TestScene& scene, DVec3 origin, DVec3 velocity) {
    std::vector<BodyId> parts;
    const auto bone = [&](Vec3 from, Vec3 to, float radius) {
        parts.push_back(
            scene.add({.shape = shape(Capsule{from, to, radius}), .position = origin, .velocity = velocity}));
        return parts.back();
    };
    const auto socket = [&](BodyId a, BodyId b, DVec3 anchor, float cone) {
        scene.join({BallJoint{.anchor = origin + anchor, .cone = cone, .twist = Range{-0.4F, 0.4F}}, a, b});
    };
    const BodyId hips = bone({-0.08F, 1.5F, 0}, {0.08F, 1.5F, 0}, 0.12F),
                 chest = bone({0, 1.72F, 0}, {0, 1.9F, 0}, 0.14F);
    socket(chest, hips, {0, 1.6, 0}, 0.5F);
    socket(bone({0, 2.15F, 0}, {0, 2.2F, 0}, 0.1F), chest, {0, 2.05, 0}, 0.6F);
    for (const float side : {-1.0F, 1.0F}) {
        const BodyId thigh = bone({0.1F * side, 1.35F, 0}, {0.1F * side, 1.05F, 0}, 0.07F);
        const BodyId shin = bone({0.1F * side, 0.95F, 0}, {0.1F * side, 0.6F, 0}, 0.06F);
        const BodyId arm = bone({0.22F * side, 1.95F, 0}, {0.45F * side, 1.95F, 0}, 0.05F);
        const BodyId forearm = bone({0.53F * side, 1.95F, 0}, {0.75F * side, 1.95F, 0}, 0.045F);
        socket(thigh, hips, {0.1 * side, 1.42, 0}, 1);
        socket(arm, chest, {0.17 * side, 1.95, 0}, 1.4F);
        scene.join({HingeJoint{origin + DVec3{0.1 * side, 1, 0}, {1, 0, 0}, Range{0, 2.3F}}, shin, thigh});
        scene.join({HingeJoint{origin + DVec3{0.49 * side, 1.95, 0}, {0, -side, 0}, Range{0, 2.4F}}, forearm, arm});
    }
    return parts;
}

ShapeRef knolls() {
    return grid(60, 1, [](float x, float z) { return 0.3F * std::sin(0.5F * x) * std::cos(0.4F * z); });
}

TEST(Ragdolls, ComeToRestWithoutDamping) {
    for (const bool on_mesh : {false, true}) {
        TestScene scene;
        scene.fix(on_mesh ? knolls() : shape(Plane{}));
        std::vector<BodyId> hips;
        for (const double kick : {0.0, 3.0, -7.0, 1.0, -2.0, 5.0})
            hips.push_back(add_ragdoll(scene, {4.0 * static_cast<double>(hips.size()) - 12, 0, 0}, {1, 0, kick})[0]);
        scene.run(900);
        for (const BodyId body : hips) EXPECT_TRUE(scene[body].asleep) << on_mesh << " " << body.slot;
    }
}

// The solver's substeps of 1/360 s make a body fall g t (t + 1/360) / 2. Longer substeps must not change that.
TEST(Ragdolls, FallAlikeAtAnyTickRate) {
    for (const double rate : {20, 60, 120}) {
        TestScene scene({.tick_rate = rate});
        const BodyId hips = add_ragdoll(scene, {}, {3, 0, 0})[0];
        scene.run(static_cast<int>(2 * rate));
        EXPECT_TRUE(near(scene[hips].position, {6, -gravity * (2 + 1.0 / 360), 0}, 0.002)) << rate;
        EXPECT_TRUE(near(scene[hips].velocity, {3, -2 * gravity, 0}, 0.002)) << rate;
    }
}

TEST(Ragdolls, MoveAlikeAloneOrAmongOthersOnAnyThreads) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 3);
    const auto end_of_first = [](int count, int threads) {
        TestScene scene;
        scene.add_floor();
        const std::vector<BodyId> first = add_ragdoll(scene, {}, {1, 0, 3});
        for (int i = 1; i < count; ++i) add_ragdoll(scene, {-2.5 * i, 0.1 * i, -10}, {0, 0, -0.1 * i});
        Workers workers(threads);
        for (int tick = 0; tick < 90; ++tick) scene.world.step(workers);
        return scene[first.back()].position;
    };
    const DVec3 alone = end_of_first(1, 1);
    EXPECT_EQ(end_of_first(7, 1), alone);
    EXPECT_EQ(end_of_first(36, 3), alone);
}

}  // namespace
}  // namespace tumble::physics
