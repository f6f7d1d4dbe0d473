#include <cmath>

#include "tests/character/character_scene.hpp"

namespace tumble::physics {
namespace {

using CharacterOnSurfaces = AtTickRates;

BodyId add_belt(CharacterScene& scene, Vec3 velocity) {
    return scene.add({.shape = shape_of(Box{{50, 1, 50}}),
                      .motion = Motion::Static,
                      .position = {0, -1, 0},
                      .surface_velocity = velocity});
}

/// A platform 0.1 m thick that is solid from above.
BodyId add_platform(CharacterScene& scene, DVec3 top, Motion motion = Motion::Static) {
    return scene.add({.shape = shape_of(Box{{1, 0.05F, 1}}),
                      .motion = motion,
                      .position = top - DVec3{0, 0.05, 0},
                      .one_way = {0, 1, 0}});
}

TEST_P(CharacterOnSurfaces, ABeltCarriesItAndAJumpKeepsThatVelocity) {
    CharacterScene scene({}, {}, settings());
    add_belt(scene, {2, 1, 0});
    scene.run(ticks(1));
    EXPECT_THAT(scene.at(), is_at(2, 0, 0, 2e-3));
    scene.walk({}, ticks(0.5), 5);
    EXPECT_NEAR(scene.at().x, 3, 2e-3);
    scene.walk({-2, 0, 0}, ticks(2));
    EXPECT_THAT(scene.at(), is_at(3, 0, 0, 2e-3));
}

TEST_P(CharacterOnSurfaces, ABeltThatStartsWakesIt) {
    CharacterScene scene({}, {}, settings());
    const BodyId belt = add_belt(scene, {});
    scene.run(5);
    ASSERT_TRUE(scene.redefine(belt, [](BodyDef& def) { def.surface_velocity = {0, 0, 1}; }));
    scene.run(ticks(1));
    EXPECT_THAT(scene.at(), is_at(0, 0, 1, 2e-3));
}

TEST_P(CharacterOnSurfaces, ABeltCarriesAPushableOneWithWhatItHolds) {
    CharacterScene scene({}, {.braking = 4, .pushable = true}, settings());
    add_belt(scene, {2, 0, 0});
    const BodyId crate = scene.add({.shape = shape_of(Box{splat(0.3F)}), .position = {0, 1, 1}, .mass = 20});
    ASSERT_TRUE(scene.world.add_joint({.type = FixedJoint{{0, 1, 1}}, .a = crate, .b = scene.player}));
    scene.run(ticks(2));
    EXPECT_THAT(scene.world.state(crate).velocity, is_at(2, 0, 0, 0.01));
    // Its braking of 320 N brings 100 kg up to the belt's speed.
    EXPECT_NEAR(scene.at().x, 4 - 4 / (2 * 3.2), 0.06);
}

TEST_P(CharacterOnSurfaces, GripFollowsTheMaterialUnderfoot) {
    CharacterScene scene({}, {.grip = true}, settings());
    const Box tile{{5, 0.5F, 2}};
    add_static(scene.world,
               Compound{{{.shape = tile, .position = {0, -0.5F, 0}, .friction = 0}, {tile, {10, -0.5F, 0}}}});
    ASSERT_TRUE(scene.world.apply_impulse(scene.player, {320, 0, 0}));
    scene.run(ticks(3));
    EXPECT_NEAR(scene.at().x, 5 + 16 / (2 * 0.6 * earth_gravity), 0.03 + 4.0 / GetParam());
}

TEST_P(CharacterOnSurfaces, JumpsUpThroughAOneWayPlatformOnlyIfItsFeetClearIt) {
    for (const float apex : {1.0F, 1.9F, 1.97F, 2.1F, 3.0F}) {
        CharacterScene scene({}, {}, settings());
        scene.add_floor();
        add_platform(scene, {0, 2, 0});
        scene.walk({}, ticks(2), std::sqrt(2 * static_cast<float>(earth_gravity) * apex));
        EXPECT_NEAR(scene.highest, apex, 0.01);
        EXPECT_THAT(scene.at(), is_at(0, apex > 2 ? 2 : 0, 0, 2e-3)) << apex;
    }
}

TEST_P(CharacterOnSurfaces, WalksThroughAOneWayPlatformFromTheSideAndRestsInIt) {
    for (const double height : {0.25, 0.9, 1.7}) {
        CharacterScene scene({}, {.pushable = height > 0.5, .contact_events = true}, settings());
        scene.add_floor();
        const BodyId platform = add_platform(scene, {2, height, 0});
        scene.walk({2, 0, 0}, ticks(1));
        scene.walk({}, ticks(0.5));
        scene.walk({2, 0, 0}, ticks(1));
        EXPECT_THAT(scene.at(), is_at(4, 0, 0, 2e-3));
        EXPECT_LT(scene.highest, 2e-3);
        EXPECT_EQ(scene.count(EventKind::ContactBegin, platform), 0);
    }
}

TEST_P(CharacterOnSurfaces, AOneWayLiftPassesItOnTheWayDownAndTakesItUp) {
    CharacterScene scene({}, {}, settings());
    scene.add_floor();
    const BodyId lift = add_platform(scene, {0, 2.5, 0}, Motion::Kinematic);
    for (const double speed : {-3, 3}) {
        ASSERT_TRUE(scene.world.edit_body(lift, {.velocity = DVec3{0, speed, 0}}));
        scene.run(ticks(1));
        EXPECT_THAT(scene.at(), is_at(0, speed < 0 ? 0 : 2.5, 0, 2e-3));
    }
}

TEST_P(CharacterOnSurfaces, AFastBallIsStoppedOnlyByTheSolidSide) {
    for (const double speed : {-150, -20, 20, 150}) {
        CharacterScene scene({9, 0, 0}, {}, settings());
        add_platform(scene, {});
        const BodyId ball = scene.add({.shape = shape_of(Sphere{0.05F}),
                                       .position = {0, -0.123 * speed, 0},
                                       .velocity = {0, speed, 0},
                                       .gravity_scale = 0,
                                       .bullet = true});
        scene.run(ticks(0.5));
        EXPECT_NEAR(scene.world.state(ball).position.y, speed < 0 ? 0.05 : 0.377 * speed, 0.01);
    }
}

TEST_P(CharacterOnSurfaces, PassesThroughItsOwnGroup) {
    CharacterScene scene({}, {.pushable = true, .contact_events = true}, settings());
    scene.add_floor();
    for (const BodyId body : {scene.player, scene.add_wall(1), scene.add_character({2, 0, 0}, {.pushable = true}),
                              scene.add_crate({4, 0.5, 0}, 500)})
        ASSERT_TRUE(scene.redefine(body, [](BodyDef& def) { def.group = 3; }));
    scene.walk({3, 0, 0}, ticks(2));
    EXPECT_THAT(scene.at(), is_at(6, 0, 0, 2e-3));
    EXPECT_EQ(scene.count(EventKind::ContactBegin), 1);
}

TEST_P(CharacterOnSurfaces, APushableOneFloatsAtItsDraughtAndSwimsWithTheFlow) {
    // The capsule displaces 300 kg with its lower end and 0.861 m of its cylinder.
    const double area = std::numbers::pi * 0.09, draught = 0.3 + (0.3 - area * 0.2) / area;
    CharacterScene scene({0, -3, 0}, {.mass = 300, .acceleration = 5, .air_control = 0, .pushable = true}, settings());
    add_static(scene.world, Plane{}, {0, -3, 0});
    ASSERT_TRUE(scene.world.add_field(Water{.min = {-50, -9, -50}, .max = {50, 0, 50}, .flow = {0, 0, 1}}));
    scene.walk({1.5F, 0, 0}, ticks(12));
    EXPECT_NEAR(scene.at().y, -draught, 0.01);
    EXPECT_THAT(scene.state().velocity, is_at(1.5, 0, 1, 0.03));
}

TEST_P(CharacterOnSurfaces, ASpringDragsAPushableOneUntilItsBrakingHolds) {
    CharacterScene scene({}, {.braking = 5, .pushable = true}, settings());
    scene.add_floor();
    scene.run(5);
    ASSERT_TRUE(scene.world.add_field(Spring{scene.player, {2, 0.9, 0}, 400}));
    scene.run(ticks(3));
    // Against 400 N it swings about X = 1 for half a period.
    EXPECT_THAT(scene.at(), is_at(2, 0, 0, 0.02));
    EXPECT_TRUE(scene.state().asleep);
}

INSTANTIATE_TEST_SUITE_P(Hz, CharacterOnSurfaces, testing::Values(20, 60, 240), testing::PrintToStringParamName());

}  // namespace
}  // namespace tumble::physics
