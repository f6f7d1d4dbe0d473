#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

TEST(Sweeps, NothingTunnelsThroughAThinWall) {
    const Mesh sheet{{{0, -50, -50}, {0, 50, -50}, {0, 50, 50}, {0, -50, 50}}, {{0, 2, 1}, {0, 3, 2}}};
    for (const ShapeRef& wall : {block(0.01F, 50, 50), shape(sheet)}) {
        for (const auto& [name, solid] : solids(0.05F)) {
            for (int k = 0; k < 12; ++k) {
                const auto f = static_cast<float>(k);
                TestScene scene(weightless);
                scene.fix(wall, {10, 0, 0});
                const BodyId shot = scene.add({.shape = solid,
                                               .position = {-0.37 * k, 0, 0},
                                               .rotation = rotation_by({f, 2 * f, 0}),
                                               .velocity = {300, 3.0 * k, 0},
                                               .angular_velocity = {0, 0, 5 * f},
                                               .restitution = k % 2 == 0 ? 0 : 0.7F});
                double deepest = 0;
                scene.run(20, [&] { deepest = std::max(deepest, scene[shot].position.x); });
                EXPECT_LT(deepest, 9.97) << name << " " << k;
            }
        }
    }
}

TEST(Sweeps, ABounceHappensAtTheTimeOfImpactAndTheRestOfTheTickIsFlown) {
    for (const auto& [name, solid] : solids(0.1F)) {
        for (const double speed : {3.0, 60.0}) {
            for (int k = 0; k < 8; ++k) {
                const double impact_time = 0.05 + 0.0022 * k;
                TestScene scene(weightless);
                scene.add_floor();
                const BodyId body = scene.add({.shape = solid,
                                               .position = {0, 0.1 + speed * impact_time, 0},
                                               .velocity = {0, -speed, 0},
                                               .restitution = 0.8F});
                scene.run(12);
                EXPECT_TRUE(near(scene[body].velocity, {0, 0.8 * speed, 0}, 0.005 * speed)) << name << " " << k;
                EXPECT_NEAR(scene[body].position.y, 0.1 + 0.8 * speed * (0.2 - impact_time), 0.001 * speed)
                    << name << " " << k;
            }
        }
    }
}

TEST(Sweeps, ABallBouncesManyTimesInOneTick) {
    TestScene scene(weightless);
    for (const double x : {-1.1, 1.1}) scene.fix(block(0.5F, 9, 9), {x, 0, 0});
    const BodyId body = scene.add({.shape = ball(0.1F), .velocity = {60 * 4.25, 0, 0}, .restitution = 1});
    scene.run(1);
    EXPECT_NEAR(scene[body].position.x, 0.25, 0.002);
}

TEST(Sweeps, AnElasticBodyThatLandsFlatKeepsItsHeight) {
    for (const auto& [name, solid] : solids()) {
        TestScene scene;
        scene.fix(shape(Plane{}));
        const BodyId body = scene.add({.shape = solid, .position = {0, 2.5, 0}, .restitution = 1});
        scene.run(3600);
        const BodyState end = scene[body];
        EXPECT_NEAR(end.position.y + length_squared(end.velocity) / (2 * gravity), 2.5, 0.001) << name;
    }
}

TEST(Sweeps, RestitutionScalesTheFirstApex) {
    for (const float restitution : {0.0F, 0.5F, 0.8F, 1.5F}) {
        TestScene scene;
        scene.add_floor();
        const BodyId body = scene.add({.shape = ball(0.5F), .position = {0, 2.5, 0}, .restitution = restitution});
        scene.run(42);
        const BodyState rising = scene[body];
        EXPECT_NEAR(rising.position.y + length_squared(rising.velocity) / (2 * gravity),
                    0.5 + 2 * restitution * restitution, 0.002);
    }
}

TEST(Sweeps, ImpactsUnderTheThresholdDoNotBounce) {
    TestScene scene({.gravity = {}, .bounce_threshold = 2});
    scene.add_floor();
    const BodyId slow =
        scene.add({.shape = ball(0.5F), .position = {0, 1, 0}, .velocity = {0, -1.9, 0}, .restitution = 1});
    const BodyId quick =
        scene.add({.shape = ball(0.5F), .position = {3, 1, 0}, .velocity = {0, -2.1, 0}, .restitution = 1});
    scene.run(60);
    EXPECT_NEAR(scene[slow].velocity.y, 0, 1e-3);
    EXPECT_NEAR(scene[quick].velocity.y, 2.1, 1e-3);
}

TEST(Sweeps, ARollingBallBouncesOffABumper) {
    TestScene scene;
    scene.add_floor(0);
    scene.add({.shape = shape(Cylinder{0.5F, 1}),
               .motion = Motion::Static,
               .position = {2.75, 0, 0},
               .friction = 0,
               .restitution = 1.5F});
    const BodyId body = scene.add({.shape = ball(0.25F), .position = {0, 0.25, 0}, .velocity = {4.1, 0, 0}});
    scene.run(60);
    EXPECT_TRUE(near(scene[body].position, {2 - 1.5 * (4.1 - 2), 0.25, 0}, 0.01));
}

TEST(Sweeps, ANearMissChangesNothing) {
    for (const ShapeRef& solid : {ball(0.1F), cube(0.1F)}) {
        for (const Motion motion : {Motion::Static, Motion::Dynamic}) {
            for (const double speed : {0.5, 6.0, 60.0}) {
                for (int k = 0; k < 10; ++k) {
                    TestScene scene(weightless);
                    scene.add({.shape = cube(0.5F), .motion = motion});
                    const BodyId body = scene.add(
                        {.shape = solid, .position = {-0.7 - speed * 0.0017 * k, 0.603, 0}, .velocity = {speed, 0, 0}});
                    scene.run(40);
                    EXPECT_EQ(scene[body].velocity, (DVec3{speed, 0, 0})) << k;
                    EXPECT_TRUE(scene.events.empty()) << speed << " " << k;
                }
            }
        }
    }
}

TEST(Bullets, MeetEachOtherBetweenTicks) {
    TestScene scene(weightless);
    const auto shoot = [&](DVec3 along) {
        return scene.add({.shape = ball(0.1F),
                          .position = along * -4,
                          .velocity = along * 100,
                          .friction = 0,
                          .restitution = 1,
                          .bullet = true});
    };
    const BodyId a = shoot({1, 0, 0}), b = shoot({0, 0, 1});
    scene.run(6);
    EXPECT_TRUE(near(scene[a].velocity, {0, 0, 100}, 0.1));
    EXPECT_TRUE(near(scene[b].velocity, {100, 0, 0}, 0.1));
}

TEST(Bullets, WakeAndCarryAlongWhatTheyHit) {
    TestScene scene(weightless);
    const BodyId plate = scene.add({.shape = block(0.01F, 1, 1), .position = {7, 0, 0}, .mass = 9});
    scene.run(60);
    ASSERT_TRUE(scene[plate].asleep);
    scene.add({.shape = ball(0.02F), .velocity = {500, 0, 0}, .mass = 1, .bullet = true});
    scene.run(1);
    EXPECT_TRUE(near(scene[plate].velocity, {50, 0, 0}, 0.01));
    EXPECT_NEAR(scene[plate].position.x, 7 + 50 * (1 / 60.0 - 6.97 / 500), 0.001);
}

TEST(Bullets, DoNotReachThroughAWall) {
    for (int k = 0; k < 20; ++k) {
        TestScene scene(weightless);
        scene.fix(block(0.005F, 5, 5), {3, 0, 0});
        const BodyId hidden = scene.add({.shape = cube(0.5F), .position = {3.51, 0, 0}, .mass = 1});
        scene.add({.shape = ball(0.1F),
                   .position = {0.05 * k, 0, 0},
                   .velocity = {60, 0, 0},
                   .restitution = 0.5F,
                   .bullet = true});
        scene.run(10);
        EXPECT_EQ(scene[hidden].velocity, DVec3{}) << k;
    }
}

TEST(Bullets, AreHitByASpinningPaddle) {
    TestScene scene(weightless);
    scene.add(
        {.shape = block(1, 0.1F, 0.01F), .motion = Motion::Kinematic, .angular_velocity = {0, 30, 0}, .friction = 0});
    const BodyId body = scene.add({.shape = ball(0.03F),
                                   .position = {0.9 * std::cos(0.25), 0, -0.9 * std::sin(0.25)},
                                   .restitution = 0.5F,
                                   .bullet = true});
    scene.run(3);
    EXPECT_NEAR(length(scene[body].velocity), 1.5 * 30 * 0.9, 0.2);
}

}  // namespace
}  // namespace tumble::physics
