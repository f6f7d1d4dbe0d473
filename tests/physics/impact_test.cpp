#include "tests/physics/measures.hpp"
#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

using Impacts = AtTickRate;
RUN_AT_EACH_TICK_RATE(Impacts);

TEST_P(Impacts, AMovingWallHitsASleepingBouncyBall) {
    Stage stage(at_rate());
    stage.add_floor();
    const BodyId wall = stage.add({.shape = block(0.2F, 1, 1), .motion = Motion::Kinematic, .position = {-1.2, 1, 0}});
    const BodyId target =
        stage.add({.shape = ball(0.11F), .position = {0, 0.11, 0}, .friction = 0, .restitution = 0.6F});
    stage.run(ticks(1));
    ASSERT_TRUE(stage[target].asleep);
    must(stage.world.edit_body(wall, {.velocity = DVec3{2, 0, 0}}));
    stage.run(ticks(1));
    EXPECT_NEAR(stage[target].velocity.x, (1 + 0.6) * 2, 0.3);
}

TEST_P(Impacts, AThinBatHitsABouncyBall) {
    for (const double start : {-1.0, -1.05, -1.1, -1.15}) {
        Stage stage(at_rate({.gravity = {}, .sleep = false}));
        stage.add({.shape = block(0.03F, 1, 1),
                   .motion = Motion::Kinematic,
                   .position = {start, 0, 0},
                   .velocity = {12, 0, 0}});
        const BodyId target = stage.add({.shape = ball(0.11F), .restitution = 0.6F});
        stage.run(ticks(0.25));
        EXPECT_NEAR(stage[target].velocity.x, (1 + 0.6) * 12, 2) << start;
    }
}

TEST_P(Impacts, ACarDoesNotReboundFromAWeldedGate) {
    Stage stage(at_rate(weightless));
    stage.join({FixedJoint{}, stage.add({.shape = block(0.1F, 0.5F, 0.5F), .mass = 5})});
    const BodyId car = stage.add({.shape = cube(0.4F), .position = {-2, 0, 0}, .velocity = {20, 0, 0}, .mass = 1000});
    stage.run(ticks(0.7));
    EXPECT_NEAR(stage[car].velocity.x, 0, 2);
    EXPECT_LT(stage[car].position.x, 0);
}

TEST_P(Impacts, AnElasticBallReboundsFromALightWeldedGate) {
    Stage stage(at_rate(weightless));
    stage.join({FixedJoint{}, stage.add({.shape = block(0.1F, 0.5F, 0.5F), .mass = 1})});
    const BodyId boulder = stage.add(
        {.shape = ball(0.4F), .position = {-2, 0, 0}, .velocity = {10, 0, 0}, .mass = 1000, .restitution = 1});
    stage.run(ticks(0.7));
    EXPECT_NEAR(stage[boulder].velocity.x, -10, 0.5);
}

TEST_P(Impacts, ABallAndAPendulumShareMomentumAsTheirRestitutionSays) {
    for (const float restitution : {0.0F, 1.0F}) {
        // The bob hangs on a rod of 50 m, so in this short time it moves along a line.
        Stage stage(at_rate(weightless));
        const BodyId bob = stage.add({.shape = ball(0.2F), .mass = 3, .friction = 0});
        stage.join({DistanceJoint{.anchor_b = {0, 50, 0}}, bob});
        const BodyId shot = stage.add({.shape = ball(0.2F),
                                       .position = {-1.03, 0, 0},
                                       .velocity = {4, 0, 0},
                                       .mass = 1,
                                       .restitution = restitution});
        stage.run(ticks(0.3));
        EXPECT_NEAR(stage[bob].velocity.x, 1 + restitution, 0.05) << restitution;
        EXPECT_NEAR(stage[shot].velocity.x, 1 - 3 * restitution, 0.05) << restitution;
    }
}

TEST_P(Impacts, AWeldedPairTakesAnImpactAsOneBody) {
    for (const float restitution : {0.0F, 1.0F}) {
        Stage stage(at_rate(weightless));
        const BodyId bumper = stage.add({.shape = block(0.05F, 0.3F, 0.3F), .mass = 0.1F});
        const BodyId wagon = stage.add({.shape = cube(0.3F), .position = {0.35, 0, 0}, .mass = 99.9F});
        stage.join({FixedJoint{{0.05, 0, 0}}, bumper, wagon});
        const BodyId shot = stage.add({.shape = ball(0.2F),
                                       .position = {-1.03, 0, 0},
                                       .velocity = {6, 0, 0},
                                       .mass = 100,
                                       .restitution = restitution});
        stage.run(ticks(0.5));
        EXPECT_NEAR(stage[wagon].velocity.x, 3 * (1 + restitution), 0.2) << restitution;
        EXPECT_NEAR(stage[shot].velocity.x, 3 * (1 - restitution), 0.2) << restitution;
    }
}

TEST_P(Impacts, AHeavyCrateDoesNotBounceOffALightOne) {
    for (const float mass : {30.0F, 1000.0F}) {
        Stage stage(at_rate());
        stage.add_floor();
        stage.add({.shape = cube(0.25F), .position = {0, 0.25, 0}, .mass = 1});
        const BodyId heavy = stage.add({.shape = cube(0.5F), .position = {0, 4, 0}, .mass = mass});
        // It lands after 0.78 s.
        stage.run(ticks(0.85));
        EXPECT_LT(peak(stage, 1.15, [&] { return stage[heavy].position.y; }), 1.1) << mass;
        EXPECT_NEAR(stage[heavy].position.y, 1, 0.03) << mass;
    }
}

TEST_P(Impacts, ALightBallBetweenHeavyOnesGivesNothingBackAtRestitutionZero) {
    Stage stage(at_rate(weightless));
    const BodyId cue =
        stage.add({.shape = ball(0.25F), .position = {-1.03, 0, 0}, .velocity = {6, 0, 0}, .mass = 1000});
    const BodyId light = stage.add({.shape = ball(0.25F), .mass = 1});
    const BodyId target = stage.add({.shape = ball(0.25F), .position = {0.5, 0, 0}, .mass = 1000});
    stage.run(ticks(0.5));
    for (const BodyId body : {cue, light, target}) EXPECT_NEAR(stage[body].velocity.x, 6000.0 / 2001, 0.15);
}

TEST_P(Impacts, ALightBallBetweenHeavyOnesLosesNothingAtRestitutionOne) {
    Stage stage(at_rate({.gravity = {}, .bounce_threshold = 0}));
    const auto add = [&](double x, double speed, float mass) {
        return stage.add({.shape = ball(0.25F),
                          .position = {x, 0, 0},
                          .velocity = {speed, 0, 0},
                          .mass = mass,
                          .friction = 0,
                          .restitution = 1});
    };
    const std::array balls{add(-1.03, 4, 30), add(0, 0, 1), add(0.8, 0, 30)};
    stage.run(ticks(1));
    double energy = 0;
    for (const BodyId body : balls) energy += stage.world.mass(body) * length_squared(stage[body].velocity) / 2;
    EXPECT_NEAR(energy / 240, 1, 0.05);
    EXPECT_GT(stage[balls[2]].velocity.x, 2);
}

TEST_P(Impacts, ACloseRowOfElasticBallsKeepsItsEnergy) {
    Stage stage(at_rate(weightless));
    for (int i = 0; i < 4; ++i)
        stage.add({.shape = ball(0.25F), .position = {0.52 * i, 0, 0}, .friction = 0, .restitution = 1});
    stage.add({.shape = ball(0.25F), .position = {-1.03, 0, 0}, .velocity = {4, 0, 0}, .restitution = 1});
    stage.run(ticks(0.7));
    double squares = 0;
    for (const BodyId body : stage.world.bodies()) squares += length_squared(stage[body].velocity);
    EXPECT_NEAR(squares / 16, 1, 0.05);
}

TEST_P(Impacts, ASprungWheelTakesAKerbAtSpeed) {
    for (int shift = 0; shift < 5; ++shift) {
        Stage stage(at_rate());
        stage.add_floor();
        stage.fix(block(30, 0.05F, 2), {36 + 0.1 * shift, 0.05, 0});
        const DVec3 axle{0, 0.4, 0}, mount{0, 1.2, 0}, velocity{30, 0, 0};
        const BodyId wheel =
            stage.add({.shape = ball(0.4F), .position = axle, .velocity = velocity, .mass = 25, .friction = 0});
        const BodyId car =
            stage.add({.shape = shape(Aabb{splat(0.2F)}), .position = mount, .velocity = velocity, .mass = 300});
        stage.join({SliderJoint{axle, {0, 1, 0}, Range{-0.2F, 0.25F}}, wheel, car});
        stage.join({DistanceJoint{axle, mount, {}, JointSpring{30'000, 2500, 0.898F}}, wheel, car});
        // The edge throws 25 kg up at 15 m/s, which lifts 325 kg by 7 cm more than the kerb's 10.
        EXPECT_LT(peak(stage, 1, [&] { return stage[car].position.y - mount.y; }), 0.6) << shift;
    }
}

}  // namespace
}  // namespace tumble::physics
