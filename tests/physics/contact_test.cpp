#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

/// Returns the top cube.
BodyId stack(TestScene& scene, int count, float half = 0.5F, DVec3 base = {}) {
    BodyId top;
    const ShapeRef brick = cube(half);
    for (int i = 0; i < count; ++i)
        top = scene.add({.shape = brick, .position = base + DVec3{0, (2.0 * i + 1) * half, 0}});
    return top;
}

TEST(Contacts, EqualSpheresSwapVelocitiesWheneverInTheTickTheyMeet) {
    for (int k = 0; k < 120; ++k) {
        TestScene scene(weightless);
        const DVec3 start{-2 - k / 1440.0, 0, 0};
        const BodyId a = scene.add({.shape = ball(0.5F), .position = start, .velocity = {5, 0, 0}, .restitution = 1});
        const BodyId b = scene.add({.shape = ball(0.5F)});
        scene.run(30);
        EXPECT_TRUE(near(scene[a].velocity, {}, 1e-3)) << k;
        EXPECT_TRUE(near(scene[b].velocity, {5, 0, 0}, 1e-3)) << k;
    }
}

TEST(Contacts, AGlancingBlowLeavesAlongTheLineOfCentres) {
    TestScene scene(weightless);
    scene.add({.shape = ball(0.5F), .position = {-3, 0.6, 0}, .velocity = {9, 0, 0}, .friction = 0, .restitution = 1});
    const BodyId target = scene.add({.shape = ball(0.5F)});
    scene.run(40);
    EXPECT_TRUE(near(scene[target].velocity, DVec3{0.8, -0.6, 0} * (9 * 0.8), 0.02));
}

TEST(Contacts, FrictionIsTheSameOnEveryHeading) {
    for (const double heading : {0.0, 0.5, 0.785, 2.0}) {
        TestScene scene;
        scene.add_floor(0.5F);
        const DVec3 along{std::cos(heading), 0, std::sin(heading)};
        const BodyId tile = scene.add(
            {.shape = block(0.8F, 0.1F, 0.3F), .position = {0, 0.1, 0}, .velocity = along * 5, .friction = 0.5F});
        scene.run(120);
        EXPECT_TRUE(near(scene[tile].position, along * (25 / gravity) + DVec3{0, 0.1, 0}, 0.03)) << heading;
    }
}

TEST(Contacts, ABoxHoldsOnASlopeUpToTheAngleOfFriction) {
    for (const double slope : {0.55, 0.65}) {
        const double angle = std::atan(slope);
        TestScene scene({.gravity = DVec3{std::sin(angle), -std::cos(angle), 0} * gravity, .sleep = false});
        scene.add_floor();
        const BodyId box = scene.add({.shape = block(0.5F, 0.2F, 0.5F), .position = {0, 0.2, 0}});
        scene.run(120);
        const double acceleration = std::max(gravity * (std::sin(angle) - 0.6 * std::cos(angle)), 0.0);
        EXPECT_NEAR(scene[box].position.x, acceleration * 2, 0.01) << slope;
    }
}

TEST(Contacts, ASlidingSphereRollsAtFiveSevenths) {
    TestScene scene;
    scene.add_floor();
    const BodyId body = scene.add({.shape = ball(0.5F), .position = {0, 0.5, 0}, .velocity = {7, 0, 0}});
    scene.run(300);
    EXPECT_NEAR(scene[body].velocity.x, 5, 0.01);
}

TEST(Contacts, ASlidingCylinderRollsAtTwoThirdsWithoutABump) {
    TestScene scene;
    scene.add_floor();
    const BodyId body = scene.add({.shape = shape(Cylinder{0.5F, 1}),
                                   .position = {0, 0.5, 0},
                                   .rotation = rotation_by({pi / 2, 0, 0}),
                                   .velocity = {6, 0, 0}});
    scene.run(300, [&] { ASSERT_NEAR(scene[body].position.y, 0.5, 1e-3); });
    EXPECT_TRUE(near(scene[body].velocity, {4, 0, 0}, 0.02));
}

TEST(Contacts, APlankRocksOnABarrelAtItsOwnPeriodAndNeverHigher) {
    constexpr double radius = 1, half_length = 1, half_height = 0.2;
    const double inertia = (half_length * half_length + half_height * half_height) / 3 + half_height * half_height;
    const double period = 2 * pi * std::sqrt(inertia / (gravity * (radius - half_height)));
    for (const float spin : {0.02F, 0.3F}) {
        TestScene scene(sleepless);
        scene.fix(shape(Capsule{{0, 0, -2}, {0, 0, 2}, radius}));
        const BodyId plank = scene.add({.shape = block(half_length, half_height, 0.5F),
                                        .position = {0, radius + half_height, 0},
                                        .velocity = {-half_height * spin, 0, 0},
                                        .angular_velocity = {0, 0, spin}});
        int turns = 0;
        float last = spin;
        scene.run(1800, [&] {
            const float now = scene[plank].angular_velocity.z;
            ASSERT_LT(std::abs(now), 1.02 * spin);
            turns += now * std::exchange(last, now) < 0 ? 1 : 0;
        });
        EXPECT_NEAR(turns, 2 * 30 / period, 1);
    }
}

TEST(Contacts, AYokeThatHangsOnAnEdgeNeverSwingsHigher) {
    TestScene scene(sleepless);
    scene.add({.shape = block(0.1F, 0.1F, 2),
               .motion = Motion::Static,
               .position = {0, -0.1 * std::numbers::sqrt2, 0},
               .rotation = rotation_by({0, 0, pi / 4})});
    const Box bar{{0.5F, 0.05F, 0.1F}}, leg{{0.05F, 0.5F, 0.1F}};
    const Compound parts{{{bar, {0, 0.05F, 0}}, {leg, {-0.45F, -0.5F, 0}}, {leg, {0.45F, -0.5F, 0}}}};
    const BodyId yoke = scene.add({.shape = shape(parts), .rotation = rotation_by({0, 0, 0.05F})});
    scene.run(1800, [&] { ASSERT_LT(length(turn_of(scene[yoke].rotation)), 0.051); });
}

TEST(Contacts, TwentyCubesStandForAMinute) {
    TestScene scene(sleepless);
    scene.add_floor();
    const BodyId top = stack(scene, 20);
    scene.run(3600);
    EXPECT_TRUE(near(scene[top].position, {0, 19.5, 0}, 0.03));
}

TEST(Contacts, StacksStandFromACentimetreToAKilometre) {
    for (const float half : {0.005F, 0.05F, 500.0F}) {
        TestScene scene(sleepless);
        scene.fix(shape(Plane{}));
        const BodyId top = stack(scene, 5, half);
        scene.run(600);
        EXPECT_TRUE(near(scene[top].position, {0, 9.0 * half, 0}, 0.1 * half)) << half;
    }
}

TEST(Contacts, AStackStandsAHundredKilometresOut) {
    for (const ShapeRef& ground : {block(9, 1, 9), shape(Plane{{0, 1, 0}, -1})}) {
        TestScene scene(sleepless);
        scene.fix(ground, {1e5, -1, 1e5});
        const BodyId top = stack(scene, 5, 0.5F, {1e5, 0, 1e5});
        scene.run(600);
        EXPECT_TRUE(near(scene[top].position, {1e5, 4.5, 1e5}, 0.005));
    }
}

TEST(Contacts, AStackStandsAtAnyTickRate) {
    for (const int rate : {10, 30, 240, 1000}) {
        TestScene scene({.tick_rate = static_cast<double>(rate), .sleep = false});
        scene.add_floor();
        const BodyId top = stack(scene, 5);
        scene.run(5 * rate);
        EXPECT_TRUE(near(scene[top].position, {0, 4.5, 0}, 0.01)) << rate;
    }
}

TEST(Contacts, ALightCubeCarriesAThousandTimesItsMass) {
    for (const double drop : {0.0, 0.3}) {
        TestScene scene(sleepless);
        scene.add_floor();
        scene.add({.shape = cube(0.5F), .position = {0, 0.5, 0}, .mass = 1});
        const BodyId heavy = scene.add({.shape = cube(0.5F), .position = {0, 1.5 + drop, 0}, .mass = 1000});
        scene.run(600);
        EXPECT_TRUE(near(scene[heavy].position, {0, 1.5, 0}, 0.02)) << drop;
    }
}

TEST(Contacts, ATrayCarriesMoreBodiesThanThereAreColours) {
    TestScene scene(sleepless);
    scene.add_floor();
    scene.add({.shape = block(8, 0.25F, 8), .position = {0, 0.25, 0}});
    std::vector<BodyId> cups;
    for (int x = -6; x < 6; ++x) {
        for (int z = -6; z < 6; ++z)
            cups.push_back(scene.add({.shape = cube(0.3F), .position = {1.0 * x, 0.8, 1.0 * z}}));
    }
    scene.run(60);
    for (const BodyId cup : cups) EXPECT_NEAR(scene[cup].position.y, 0.8, 0.003);
}

TEST(Contacts, PushingOverlapApartAddsNoSpeed) {
    for (const auto& [name, solid] : solids()) {
        TestScene scene(weightless);
        const BodyId a = scene.add({.shape = solid, .restitution = 1});
        const BodyId b = scene.add({.shape = solid, .position = {0.05, 0.4, 0.02}});
        scene.run(60);
        EXPECT_GT(length(scene[b].position - scene[a].position), 0.99) << name;
        EXPECT_TRUE(near(scene[b].velocity, {}, 0.005)) << name;
    }
}

TEST(Contacts, ABuriedBodyRisesWithoutAJump) {
    for (const auto& [name, solid] : solids()) {
        TestScene scene;
        scene.add_floor();
        const BodyId body = scene.add({.shape = solid, .position = {0, 0.1, 0}});
        scene.run(60, [&] { ASSERT_LT(scene[body].position.y, 0.501); });
        EXPECT_NEAR(scene[body].position.y, 0.5, 0.003) << name;
    }
}

TEST(Contacts, AKinematicBodyCarriesWhatRestsOnItHoweverSlowly) {
    TestScene scene;
    scene.add({.shape = block(2, 0.5F, 2), .motion = Motion::Kinematic, .velocity = {0.004, 0.003, 0}});
    const BodyId load = scene.add({.shape = cube(0.5F), .position = {0, 1, 0}});
    scene.run(600, [&] { ASSERT_FALSE(scene[load].asleep); });
    EXPECT_TRUE(near(scene[load].position, {0.04, 1.03, 0}, 0.002));
}

TEST(Contacts, LayersAndMasksMustMeetBothWays) {
    TestScene scene;
    scene.add({.shape = block(9, 1, 9), .motion = Motion::Static, .position = {0, -1, 0}, .layer = 1, .mask = 2});
    const BodyId held = scene.add({.shape = ball(0.5F), .position = {0, 3, 0}, .layer = 2, .mask = 1});
    const BodyId unseen = scene.add({.shape = ball(0.5F), .position = {2, 3, 0}, .layer = 4, .mask = 1});
    const BodyId blind = scene.add({.shape = ball(0.5F), .position = {4, 3, 0}, .layer = 2, .mask = 4});
    scene.run(120);
    EXPECT_NEAR(scene[held].position.y, 0.5, 0.002);
    EXPECT_NEAR(scene[unseen].position.y, 3 - 2 * gravity, 1e-6);
    EXPECT_NEAR(scene[blind].position.y, 3 - 2 * gravity, 1e-6);
}

TEST(Sleep, SleepersFallWhenTheirFloorGoesOrMoves) {
    for (const bool removed : {true, false}) {
        TestScene scene;
        const BodyId floor = scene.add_floor(), top = stack(scene, 3);
        scene.run(120);
        ASSERT_TRUE(scene[top].asleep);
        EXPECT_TRUE(scene.world.changed_bodies().empty());
        must(removed ? scene.world.remove_body(floor) : scene.world.edit_body(floor, {.position = DVec3{0, -50, 0}}));
        scene.run(30);
        EXPECT_NEAR(scene[top].velocity.y, -gravity / 2, 0.05);
    }
}

TEST(Sleep, AHitWakesTheWholeIslandAndNoOther) {
    TestScene scene;
    scene.add_floor();
    const BodyId top = stack(scene, 3), apart = stack(scene, 3, 0.5F, {0, 0, 5});
    scene.run(120);
    scene.add({.shape = ball(0.3F), .position = {-2, 0.5, 0}, .velocity = {10, 0, 0}});
    scene.run(12);
    EXPECT_FALSE(scene[top].asleep);
    EXPECT_TRUE(scene[apart].asleep);
}

}  // namespace
}  // namespace tumble::physics
