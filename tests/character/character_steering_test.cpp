#include <cmath>
#include <limits>

#include "tests/character/character_scene.hpp"

namespace tumble::physics {
namespace {

using CharacterSteering = AtTickRates;

TEST_P(CharacterSteering, SpeedsUpAndBrakesAtItsRates) {
    CharacterScene scene({}, {.acceleration = 10, .braking = 5}, settings());
    scene.add_floor();
    scene.walk({3, 0, 4}, ticks(1));
    EXPECT_THAT(scene.at(), is_at(0.6 * 3.75, 0, 0.8 * 3.75, 2e-3));
    scene.walk({}, ticks(2));
    EXPECT_THAT(scene.at(), is_at(0.6 * 6.25, 0, 0.8 * 6.25, 2e-3));
    EXPECT_TRUE(scene.state().asleep);
}

TEST_P(CharacterSteering, HasItsShareOfControlInTheAir) {
    for (const float share : {0.0F, 0.25F}) {
        CharacterScene scene({0, 50, 0}, {.acceleration = 8, .air_control = share}, settings());
        scene.walk({5, 0, 0}, ticks(1));
        EXPECT_NEAR(scene.at().x, share * 8 / 2, 1e-3);
    }
}

TEST_P(CharacterSteering, WithoutAirControlAJumpKeepsItsCourse) {
    CharacterScene scene({}, {.air_control = 0}, settings());
    scene.add_floor();
    scene.walk({4, 0, 0}, 1, 5);
    scene.walk({-4, 0, 0}, ticks(0.5) - 1);
    EXPECT_NEAR(scene.at().x, 2, 1e-3);
}

TEST_P(CharacterSteering, GripCapsItAtTheFrictionOfThePairAndAHopGainsNothing) {
    CharacterScene scene({}, {.acceleration = 50, .grip = true}, settings());
    scene.add({.shape = shape_of(Plane{}), .friction = 0.015F});
    const double rate = std::sqrt(0.6 * 0.015) * earth_gravity;
    scene.walk({5, 0, 0}, ticks(1));
    scene.walk({5, 0, 0}, ticks(1), 3);
    EXPECT_NEAR(scene.velocity().x, 2 * rate, 1e-3);
    scene.walk({}, ticks(3));
    EXPECT_NEAR(scene.at().x, 4 * rate, 5e-3);
}

TEST_P(CharacterSteering, IcyGroundSlidesAwayUnderIt) {
    CharacterScene scene({}, {.grip = true}, settings());
    const BodyId slab = scene.add({.shape = shape_of(Box{{20, 1, 20}}),
                                   .motion = Motion::Kinematic,
                                   .position = {0, -1, 0},
                                   .friction = 0.1F / 6});
    scene.run(2);
    ASSERT_TRUE(scene.world.edit_body(slab, {.velocity = DVec3{4, 0, 0}}));
    scene.run(ticks(1));
    EXPECT_NEAR(scene.velocity().x, 0.1 * earth_gravity, 1e-2);
}

TEST_P(CharacterSteering, AWallStoresNoSpeed) {
    CharacterScene scene({}, {.acceleration = 4}, settings());
    scene.add_floor();
    const BodyId wall = scene.add_wall(1);
    scene.walk({6, 0, 0}, ticks(3));
    ASSERT_TRUE(scene.world.remove_body(wall));
    scene.run(ticks(0.5));
    EXPECT_NEAR(scene.at().x, 0.7 + 4 * 0.25 / 2, 0.005);
}

TEST_P(CharacterSteering, KeepsItsSpeedOnStairsAndThroughABall) {
    CharacterScene scene({}, {.acceleration = 4}, settings());
    scene.add_floor();
    scene.add({.shape = shape_of(Sphere{0.2F}), .position = {1.5, 0.2, 0.15}, .mass = 0.4F});
    for (int i = 0; i < 5; ++i) add_static(scene.world, Box{{5, 0.1F, 5}}, {9 + 0.4 * i, 0.1 + 0.2 * i, 0});
    scene.walk({3, 0, 0}, ticks(3));
    EXPECT_NEAR(scene.at().x, 9 - 9.0 / 8, 0.2);
    EXPECT_NEAR(scene.at().y, 1, 0.01);
}

TEST_P(CharacterSteering, PushesACrateThatItsAccelerationAloneWouldNotShift) {
    CharacterScene scene({}, {.acceleration = 3}, settings());
    scene.add_floor();
    const BodyId crate = scene.add_crate({1, 0.5, 0}, 40);
    scene.walk({1, 0, 0}, ticks(3));
    EXPECT_NEAR(scene.world.state(crate).velocity.x, 1, 0.35);
    EXPECT_GT(scene.at().x, 2);
}

TEST_P(CharacterSteering, ALevelShoveSlidesItUntilItHasBraked) {
    for (const std::optional<float> braking : {std::optional(8.0F), std::optional<float>()}) {
        CharacterScene scene({}, {.braking = braking}, settings());
        scene.add_floor();
        scene.run(5);
        ASSERT_TRUE(scene.world.apply_impulse(scene.player, {640, -300, 0}));
        scene.walk({}, ticks(2));
        EXPECT_THAT(scene.at(), is_at(64 / (2 * braking.value_or(5)), 0, 0, 2e-3));
        EXPECT_EQ(scene.airborne_ticks, 0);
    }
}

TEST_P(CharacterSteering, AnUpwardShoveThrowsItAsFarAsAirControlAllows) {
    for (const auto& [character, slowing] : {std::pair(Character{}, 0.0),
                                             {Character{.braking = 8, .air_control = 0}, 0.0},
                                             {Character{.braking = 8, .air_control = 0.25F}, 2.0}}) {
        CharacterScene scene({}, character, settings());
        scene.add_floor();
        scene.run(5);
        ASSERT_TRUE(scene.world.apply_impulse(scene.player, {320, 480, 0}));
        scene.run(ticks(1));
        EXPECT_THAT(scene.at(), is_at(4 - slowing / 2, 6 - earth_gravity / 2, 0, 3e-3));
    }
}

TEST_P(CharacterSteering, AWallEndsASlide) {
    CharacterScene scene({}, {.braking = 1}, settings());
    scene.add_floor();
    scene.add_wall(1);
    ASSERT_TRUE(scene.world.apply_impulse(scene.player, {800, 0, 0}));
    scene.run(ticks(0.5));
    EXPECT_THAT(scene.velocity(), is_at(0, 0, 0, 1e-4));
    EXPECT_NEAR(scene.at().x, 0.7, 2e-3);
}

TEST_P(CharacterSteering, SkidsOnAfterAThrowLands) {
    CharacterScene scene({}, {.braking = 4, .air_control = 0}, settings());
    scene.add_floor();
    ASSERT_TRUE(scene.world.edit_body(scene.player, {.velocity = DVec3{4, earth_gravity / 2, 0}}));
    scene.run(ticks(3));
    EXPECT_NEAR(scene.at().x, 4 + 2, 4.1 / GetParam());
}

TEST_P(CharacterSteering, ACorrectionByPositionAndDriftPredictsAShove) {
    CharacterScene server({}, {.acceleration = 6, .braking = 3}, settings());
    server.add_floor();
    server.walk({0, 0, 5}, ticks(0.3));
    CharacterScene client = server;
    ASSERT_TRUE(server.world.apply_impulse(server.player, {400, 0, 0}));
    for (CharacterScene* scene : {&server, &client}) scene->run(ticks(0.1));
    ASSERT_TRUE(client.world.edit_body(
        client.player, {.position = server.at(), .velocity = widen(server.world.gait(server.player)->drift)}));
    for (CharacterScene* scene : {&server, &client}) scene->run(ticks(1));
    EXPECT_THAT(client.at() - server.at(), is_at(0, 0, 0, 1e-4));
}

TEST(CharacterShove, ARespawnStopsItAndAMassOfZeroIgnoresShoves) {
    CharacterScene scene({}, {.mass = 0, .acceleration = 10, .braking = 0.1F});
    scene.add_floor();
    scene.walk({5, 0, 0}, 60);
    ASSERT_TRUE(scene.world.edit_body(scene.player, {.position = DVec3{-9, 0, 0}, .velocity = DVec3{}}));
    ASSERT_TRUE(scene.world.apply_impulse(scene.player, {1e18F, 1e18F, 0}));
    scene.walk({}, 30);
    EXPECT_THAT(scene.at(), is_at(-9, 0, 0, 1e-3));
}

TEST(CharacterShove, TheLargestIsHeldToTheSpeedOfTheWorld) {
    CharacterScene scene({}, {.mass = 1e-30F});
    ASSERT_TRUE(scene.world.apply_impulse(scene.player, {1e18F, 1e18F, 0}));
    scene.run(2);
    EXPECT_NEAR(length(scene.state().velocity), scene.world.settings().max_speed, 1);
}

TEST(CharacterSettings, BadValuesAreRefusedByName) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    CharacterScene scene;
    for (const auto& [character, field] : {std::pair(Character{.acceleration = -1}, "character.acceleration"),
                                           {Character{.braking = nan}, "character.braking"},
                                           {Character{.air_control = 1.5F}, "character.air_control"},
                                           {Character{.mass = 0, .pushable = true}, "character.mass"}}) {
        const Result<BodyId> added = scene.world.add_body({.shape = shape_of(Sphere{1}), .character = character});
        ASSERT_FALSE(added);
        EXPECT_EQ(added.error().field, field);
    }
}

INSTANTIATE_TEST_SUITE_P(Hz, CharacterSteering, testing::Values(20, 60, 240), testing::PrintToStringParamName());

}  // namespace
}  // namespace tumble::physics
