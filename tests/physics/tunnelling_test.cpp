#include "tests/physics/measures.hpp"
#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

using Tunnelling = AtTickRate;
RUN_AT_EACH_TICK_RATE(Tunnelling);

TEST_P(Tunnelling, AFootballDoesNotPassThroughALooseBoard) {
    for (const double speed : {15, 50}) {
        for (int shift = 0; shift < 5; ++shift) {
            TestScene scene(at_rate(weightless));
            const BodyId board = scene.add({.shape = block(0.02F, 0.5F, 0.5F), .mass = 20});
            const BodyId football = scene.add({.shape = ball(0.11F),
                                               .position = {-2 - 0.05 * shift, 0, 0},
                                               .velocity = {speed, 0, 0},
                                               .mass = 0.43F});
            scene.run(ticks(0.5));
            EXPECT_LT(scene[football].position.x, scene[board].position.x) << speed << " m/s, shift " << shift;
            EXPECT_NEAR(scene[board].velocity.x, speed * 0.43 / 20.43, 0.05) << speed << " m/s, shift " << shift;
        }
    }
}

TEST_P(Tunnelling, AHingedFlipperHitsTheBall) {
    for (const float degrees : {17.0F, 26.0F, 34.0F, 40.0F}) {
        TestScene scene(at_rate(weightless));
        const BodyId flipper =
            scene.add({.shape = block(0.4F, 0.03F, 0.05F), .position = {0.4, 0, 0}, .mass = 5, .friction = 0});
        const BodyId pinball = scene.add({.shape = ball(0.04F),
                                          .position = rotate(turn_in_degrees({0, 0, 1}, degrees), DVec3{0.65, 0, 0}),
                                          .mass = 0.1F});
        scene.join({HingeJoint{{}, {0, 0, 1}, Range{0, 1.2F}, Motor{25, 1e5F}}, flipper});
        // Where it meets the ball, the flipper moves at 16 m/s.
        EXPECT_GT(peak(scene, 0.2, [&] { return length(scene[pinball].velocity); }), 13) << degrees;
    }
}

TEST_P(Tunnelling, ACoinStaysInASpinningMeshDrum) {
    Mesh drum{.vertices = corners_of(splat(1))};
    using Quad = std::array<std::uint32_t, 4>;
    for (const auto& [a, b, c, d] :
         {Quad{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}})
        drum.triangles.insert(drum.triangles.end(), {{a, b, c}, {a, c, d}});
    TestScene scene(at_rate());
    const BodyId room = scene.add({.shape = shape(drum), .motion = Motion::Kinematic, .angular_velocity = {0, 0, 8}});
    const BodyId coin = scene.add({.shape = shape(Cylinder{0.08F, 0.01F})});
    EXPECT_LT(
        peak(scene, 1.5, [&] { return max_component(abs(unrotate(scene[room].rotation, scene[coin].position))); }), 1);
}

TEST_P(Tunnelling, ABulletThatIsATriggerFindsItsTarget) {
    TestScene scene(at_rate(weightless));
    const BodyId target = scene.add({.shape = ball(0.3F), .position = {5.1, 0, 0}});
    scene.add({.shape = ball(0.05F), .velocity = {120, 0, 0}, .trigger = true, .bullet = true});
    scene.run(ticks(0.15));
    const auto entries = scene.all(EventKind::TriggerEnter);
    ASSERT_EQ(entries.size(), 1);
    EXPECT_EQ(entries[0].b, target);
}

TEST_P(Tunnelling, ACharacterThatIsABulletCannotSkipATrigger) {
    TestScene scene(at_rate());
    scene.add_floor();
    scene.add({.shape = block(0.02F, 2, 2), .motion = Motion::Static, .position = {3.5, 2, 0}, .trigger = true});
    const BodyId runner = scene.add(
        {.shape = shape(Capsule{{0, 0.3F, 0}, {0, 1.5F, 0}, 0.3F}), .bullet = true, .character = Character{}});
    must(scene.world.move_character(runner, {20, 0, 0}));
    scene.run(ticks(0.5));
    const auto entries = scene.all(EventKind::TriggerEnter);
    ASSERT_EQ(entries.size(), 1);
    EXPECT_EQ(entries[0].b, runner);
}

}  // namespace
}  // namespace tumble::physics
