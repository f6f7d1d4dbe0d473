#include "tests/physics/measures.hpp"
#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

using Impacts = AtTickRate;
RUN_AT_EACH_TICK_RATE(Impacts);

TEST_P(Impacts, AMovingWallHitsASleepingBouncyBall) {
    TestScene scene(at_rate());
    scene.add_floor();
    const BodyId wall = scene.add({.shape = block(0.2F, 1, 1), .motion = Motion::Kinematic, .position = {-1.2, 1, 0}});
    const BodyId target =
        scene.add({.shape = ball(0.11F), .position = {0, 0.11, 0}, .friction = 0, .restitution = 0.6F});
    scene.run(ticks(1));
    ASSERT_TRUE(scene[target].asleep);
    must(scene.world.edit_body(wall, {.velocity = DVec3{2, 0, 0}}));
    scene.run(ticks(1));
    EXPECT_NEAR(scene[target].velocity.x, (1 + 0.6) * 2, 0.3);
}

TEST_P(Impacts, AThinBatHitsABouncyBall) {
    for (const double start : {-1.0, -1.05, -1.1, -1.15}) {
        TestScene scene(at_rate({.gravity = {}, .sleep = false}));
        scene.add({.shape = block(0.03F, 1, 1),
                   .motion = Motion::Kinematic,
                   .position = {start, 0, 0},
                   .velocity = {12, 0, 0}});
        const BodyId target = scene.add({.shape = ball(0.11F), .restitution = 0.6F});
        scene.run(ticks(0.25));
        EXPECT_NEAR(scene[target].velocity.x, (1 + 0.6) * 12, 2) << start;
    }
}

TEST_P(Impacts, ACarDoesNotReboundFromAWeldedGate) {
    TestScene scene(at_rate(weightless));
    scene.join({FixedJoint{}, scene.add({.shape = block(0.1F, 0.5F, 0.5F), .mass = 5})});
    const BodyId car = scene.add({.shape = cube(0.4F), .position = {-2, 0, 0}, .velocity = {20, 0, 0}, .mass = 1000});
    scene.run(ticks(0.7));
    EXPECT_NEAR(scene[car].velocity.x, 0, 2);
    EXPECT_LT(scene[car].position.x, 0);
}

TEST_P(Impacts, AnElasticBallReboundsFromALightWeldedGate) {
    TestScene scene(at_rate(weightless));
    scene.join({FixedJoint{}, scene.add({.shape = block(0.1F, 0.5F, 0.5F), .mass = 1})});
    const BodyId boulder = scene.add(
        {.shape = ball(0.4F), .position = {-2, 0, 0}, .velocity = {10, 0, 0}, .mass = 1000, .restitution = 1});
    scene.run(ticks(0.7));
    EXPECT_NEAR(scene[boulder].velocity.x, -10, 0.5);
}

TEST_P(Impacts, ABallAndAPendulumShareMomentumAsTheirRestitutionSays) {
    for (const float restitution : {0.0F, 1.0F}) {
        // The bob hangs on a rod of 50 m, so in this short time it moves along a line.
        TestScene scene(at_rate(weightless));
        const BodyId bob = scene.add({.shape = ball(0.2F), .mass = 3, .friction = 0});
        scene.join({DistanceJoint{.anchor_b = {0, 50, 0}}, bob});
        const BodyId shot = scene.add({.shape = ball(0.2F),
                                       .position = {-1.03, 0, 0},
                                       .velocity = {4, 0, 0},
                                       .mass = 1,
                                       .restitution = restitution});
        scene.run(ticks(0.3));
        EXPECT_NEAR(scene[bob].velocity.x, 1 + restitution, 0.05) << restitution;
        EXPECT_NEAR(scene[shot].velocity.x, 1 - 3 * restitution, 0.05) << restitution;
    }
}

TEST_P(Impacts, AWeldedPairTakesAnImpactAsOneBody) {
    for (const float restitution : {0.0F, 1.0F}) {
        TestScene scene(at_rate(weightless));
        const BodyId bumper = scene.add({.shape = block(0.05F, 0.3F, 0.3F), .mass = 0.1F});
        const BodyId wagon = scene.add({.shape = cube(0.3F), .position = {0.35, 0, 0}, .mass = 99.9F});
        scene.join({FixedJoint{{0.05, 0, 0}}, bumper, wagon});
        const BodyId shot = scene.add({.shape = ball(0.2F),
                                       .position = {-1.03, 0, 0},
                                       .velocity = {6, 0, 0},
                                       .mass = 100,
                                       .restitution = restitution});
        scene.run(ticks(0.5));
        EXPECT_NEAR(scene[wagon].velocity.x, 3 * (1 + restitution), 0.2) << restitution;
        EXPECT_NEAR(scene[shot].velocity.x, 3 * (1 - restitution), 0.2) << restitution;
    }
}

TEST_P(Impacts, AHeavyCrateDoesNotBounceOffALightOne) {
    for (const float mass : {30.0F, 1000.0F}) {
        TestScene scene(at_rate());
        scene.add_floor();
        scene.add({.shape = cube(0.25F), .position = {0, 0.25, 0}, .mass = 1});
        const BodyId heavy = scene.add({.shape = cube(0.5F), .position = {0, 4, 0}, .mass = mass});
        // The heavy crate lands after 0.78 s.
        scene.run(ticks(0.85));
        EXPECT_LT(peak(scene, 1.15, [&] { return scene[heavy].position.y; }), 1.1) << mass;
        EXPECT_NEAR(scene[heavy].position.y, 1, 0.03) << mass;
    }
}

TEST_P(Impacts, ALightBallBetweenHeavyOnesGivesNothingBackAtRestitutionZero) {
    TestScene scene(at_rate(weightless));
    const BodyId cue =
        scene.add({.shape = ball(0.25F), .position = {-1.03, 0, 0}, .velocity = {6, 0, 0}, .mass = 1000});
    const BodyId light = scene.add({.shape = ball(0.25F), .mass = 1});
    const BodyId target = scene.add({.shape = ball(0.25F), .position = {0.5, 0, 0}, .mass = 1000});
    scene.run(ticks(0.5));
    for (const BodyId body : {cue, light, target}) EXPECT_NEAR(scene[body].velocity.x, 6000.0 / 2001, 0.15);
}

TEST_P(Impacts, ALightBallBetweenHeavyOnesLosesNothingAtRestitutionOne) {
    TestScene scene(at_rate({.gravity = {}, .bounce_threshold = 0}));
    const auto add = [&](double x, double speed, float mass) {
        return scene.add({.shape = ball(0.25F),
                          .position = {x, 0, 0},
                          .velocity = {speed, 0, 0},
                          .mass = mass,
                          .friction = 0,
                          .restitution = 1});
    };
    const std::array balls{add(-1.03, 4, 30), add(0, 0, 1), add(0.8, 0, 30)};
    scene.run(ticks(1));
    double energy = 0;
    for (const BodyId body : balls) energy += scene.world.mass(body) * length_squared(scene[body].velocity) / 2;
    EXPECT_NEAR(energy / 240, 1, 0.05);
    EXPECT_GT(scene[balls[2]].velocity.x, 2);
}

TEST_P(Impacts, ACloseRowOfElasticBallsKeepsItsEnergy) {
    TestScene scene(at_rate(weightless));
    for (int i = 0; i < 4; ++i)
        scene.add({.shape = ball(0.25F), .position = {0.52 * i, 0, 0}, .friction = 0, .restitution = 1});
    scene.add({.shape = ball(0.25F), .position = {-1.03, 0, 0}, .velocity = {4, 0, 0}, .restitution = 1});
    scene.run(ticks(0.7));
    double squares = 0;
    for (const BodyId body : scene.world.bodies()) squares += length_squared(scene[body].velocity);
    EXPECT_NEAR(squares / 16, 1, 0.05);
}

TEST_P(Impacts, ASprungWheelTakesAKerbAtSpeed) {
    for (int shift = 0; shift < 5; ++shift) {
        TestScene scene(at_rate());
        scene.add_floor();
        scene.fix(block(30, 0.05F, 2), {36 + 0.1 * shift, 0.05, 0});
        const DVec3 axle{0, 0.4, 0}, mount{0, 1.2, 0}, velocity{30, 0, 0};
        const BodyId wheel =
            scene.add({.shape = ball(0.4F), .position = axle, .velocity = velocity, .mass = 25, .friction = 0});
        const BodyId car =
            scene.add({.shape = shape(Aabb{splat(0.2F)}), .position = mount, .velocity = velocity, .mass = 300});
        scene.join({SliderJoint{axle, {0, 1, 0}, Range{-0.2F, 0.25F}}, wheel, car});
        scene.join({DistanceJoint{axle, mount, {}, JointSpring{30'000, 2500, 0.898F}}, wheel, car});
        // The edge throws 25 kg up at 15 m/s, which lifts 325 kg by 7 cm more than the kerb's 10.
        EXPECT_LT(peak(scene, 1, [&] { return scene[car].position.y - mount.y; }), 0.6) << shift;
    }
}

}  // namespace
}  // namespace tumble::physics
