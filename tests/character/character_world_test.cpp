#include "tests/character/character_scene.hpp"

namespace tumble::physics {
namespace {

TEST(CharacterInWorld, RidesALiftWithoutDrifting) {
    for (const DVec3 velocity : {DVec3{0, 3, 0}, DVec3{0, -8, 0}, DVec3{5, 1, -2}}) {
        CharacterScene scene;
        const BodyId lift = scene.add_kinematic(Box{{1, 0.1F, 1}}, {0, -0.1, 0}, {});
        scene.run(5);
        for (const double sign : {1, -1, 0}) {
            ASSERT_TRUE(scene.world.edit_body(lift, {.velocity = velocity * sign}));
            scene.walk({}, 300);
            EXPECT_THAT(scene.at() - scene.world.state(lift).position, is_at(0, 0.1, 0, 1e-3));
            EXPECT_EQ(scene.airborne_ticks, 0);
        }
    }
}

TEST(CharacterInWorld, RidesATurntableForAMinuteAndTurnsWithIt) {
    CharacterScene scene({3, 0, 0});
    const BodyId table = scene.add_kinematic(Cylinder{4, 0.1F}, {0, -0.1, 0}, {});
    scene.run(5);
    ASSERT_TRUE(scene.world.edit_body(table, {.angular_velocity = Vec3{0, 2, 0}}));
    scene.run(3600);
    const Quat turn = scene.world.state(table).rotation;
    EXPECT_THAT(unrotate(turn, scene.at()), is_at(3, 0, 0, 2e-3));
    EXPECT_NEAR(std::abs(dot(turn, scene.state().rotation)), 1, 1e-5);
}

TEST(CharacterInWorld, AJumpKeepsThePlatformsVelocity) {
    CharacterScene scene;
    const BodyId cart = scene.add_kinematic(Box{{1, 0.1F, 1}}, {0, -0.1, 0}, {6, 0, 0});
    scene.run(5);
    const double offset = scene.at().x - scene.world.state(cart).position.x;
    scene.walk({}, 90, 5);
    EXPECT_GT(scene.highest, 1);
    EXPECT_THAT(scene.at() - scene.world.state(cart).position, is_at(offset, 0.1, 0, 2e-3));
}

TEST(CharacterInWorld, APistonMovesItButNotThroughAWall) {
    CharacterScene scene;
    scene.add_floor();
    add_static(scene.world, extruded({{2, 0, 0}, {2, 4, 0}}));
    scene.add_kinematic(Box{{0.5F, 2, 3}}, {-1.5, 2, 0}, {1, 0, 0});
    scene.run(120);
    EXPECT_THAT(scene.at(), is_at(1.3, 0, 0, 2e-3));
    for (int tick = 0; tick < 240; ++tick) {
        scene.run(1);
        ASSERT_LT(scene.at().x, 1.701);
        ASSERT_GT(scene.at().y, -0.001);
    }
}

TEST(CharacterInWorld, PushesALightCrateWithOneTouch) {
    CharacterScene scene;
    scene.add_floor();
    const BodyId crate = scene.add_crate({1.5, 0.5, 0}, 20);
    scene.walk({2, 0, 0}, 180);
    EXPECT_GT(scene.at().x, 5);
    EXPECT_THAT(scene.world.state(crate).position - scene.at(), is_at(0.8, 0.5, 0, 0.05));
    EXPECT_EQ(scene.count(EventKind::ContactBegin), 1);
    scene.walk({-2, 0, 0}, 30);
    EXPECT_EQ(scene.count(EventKind::ContactEnd), 1);
}

TEST(CharacterInWorld, IsStoppedByACrateThatFrictionOrAWallHolds) {
    for (const float mass : {200.0F, 5.0F}) {  // Friction holds the heavy crate with up to 1,177 N.
        CharacterScene scene;
        scene.add_floor();
        if (mass < 100) add_static(scene.world, Plane{{-1, 0, 0}, 2});
        const BodyId crate = scene.add_crate({1.5, 0.5, 0}, mass);
        scene.walk({4, 0, 0}, 300);
        EXPECT_THAT(scene.world.state(crate).position, is_at(1.5, 0.5, 0, 0.01)) << mass;
        EXPECT_THAT(scene.at(), is_at(0.7, 0, 0, 0.01)) << mass;
        EXPECT_EQ(scene.count(EventKind::ContactBegin), 1);
    }
}

TEST(CharacterInWorld, DribblesABallLowerThanAStep) {
    CharacterScene scene;
    scene.add_floor();
    const BodyId ball =
        *scene.world.add_body({.shape = shape_of(Sphere{0.11F}), .position = {1, 0.11, 0}, .mass = 0.4F});
    scene.walk({3, 0, 0}, 120);
    EXPECT_GT(scene.world.state(ball).position.x, scene.at().x);
    EXPECT_GT(scene.at().x, 5.5);
    EXPECT_LT(scene.highest, 0.005);
}

TEST(CharacterInWorld, AThrownBallBouncesOff) {
    CharacterScene scene;
    scene.add_floor();
    const BodyId ball = *scene.world.add_body(
        {.shape = shape_of(Sphere{0.2F}), .position = {2, 1.2, 0}, .velocity = {-20, 0, 0}, .restitution = 0.5F});
    scene.run(12);
    EXPECT_NEAR(scene.world.state(ball).velocity.x, 10, 0.5);
    EXPECT_THAT(scene.at(), is_at(0, 0, 0, 1e-3));
    EXPECT_EQ(scene.count(EventKind::ContactBegin), 1);
}

TEST(CharacterInWorld, FallsWithACrateAndRestsOnIt) {
    CharacterScene scene({0, 3, 0});
    scene.add_floor();
    const BodyId crate = scene.add_crate({0, 2.5, 0}, 30);
    scene.run(240);
    EXPECT_THAT(scene.world.state(crate).position, is_at(0, 0.5, 0, 0.01));
    EXPECT_THAT(scene.at(), is_at(0, 1, 0, 0.01));
    EXPECT_THAT(scene.world.changed_bodies(), testing::IsEmpty());
}

TEST(CharacterInWorld, ItsWeightTipsAPlank) {
    CharacterScene scene({1.5, 0.6, 0});
    scene.add_floor();
    add_static(scene.world, Box{{0.2F, 0.25F, 1}}, {0, 0.25, 0});
    scene.world.add_body({.shape = shape_of(Box{{2, 0.05F, 0.5F}}), .position = {0, 0.55, 0}, .mass = 40}).value();
    scene.run(120);
    EXPECT_LT(scene.at().y, 0.35);
    EXPECT_TRUE(scene.state().grounded);
}

TEST(CharacterInWorld, CharactersStopEachOther) {
    CharacterScene scene;
    scene.add_floor();
    const BodyId other = scene.add_character({3, 0, 0});
    ASSERT_TRUE(scene.world.move_character(other, {-4, 0, 0}));
    scene.walk({4, 0, 0}, 120);
    EXPECT_THAT(scene.world.state(other).position - scene.at(), is_at(0.6, 0, 0, 2e-3));
    EXPECT_NEAR(scene.at().x, 1.2, 0.07);
}

TEST(CharacterInWorld, FiresTriggersAndIsHitByRays) {
    CharacterScene scene;
    scene.add_floor();
    scene.world
        .add_body({.shape = shape_of(Sphere{1}), .motion = Motion::Static, .position = {2, 1, 0}, .trigger = true})
        .value();
    scene.walk({2, 0, 0}, 120);
    EXPECT_EQ(scene.count(EventKind::TriggerEnter), 1);
    EXPECT_EQ(scene.count(EventKind::TriggerExit), 1);
    const BodyHit hit = scene.world.ray_cast({10, 1, 0}, {0, 1, 0})->value();
    EXPECT_EQ(hit.body, scene.player);
    EXPECT_THAT(hit.point, is_at(4.3, 1, 0, 1e-3));
}

TEST(CharacterInWorld, RestsUnreportedUntilItsGroundGoes) {
    for (const bool removed : {false, true}) {
        CharacterScene scene;
        const BodyId floor = scene.add_floor();
        scene.run(5);
        scene.walk({}, 1);
        EXPECT_THAT(scene.world.changed_bodies(), testing::IsEmpty());
        ASSERT_TRUE(removed ? scene.world.remove_body(floor)
                            : scene.world.edit_body(floor, {.position = DVec3{0, -9, 0}}));
        scene.run(30);
        EXPECT_LT(scene.at().y, -1);
    }
}

TEST(CharacterInWorld, AVelocityThrowsIt) {
    CharacterScene scene;
    scene.add_floor();
    scene.run(5);
    ASSERT_TRUE(scene.world.edit_body(scene.player, {.velocity = DVec3{3, 4.905, 0}}));
    scene.run(120);
    EXPECT_THAT(scene.at(), is_at(3, 0, 0, 0.06));
}

TEST(CharacterInWorld, ACrowdIsTheSameWithEitherBroadPhase) {
    const auto hash_with = [](BroadPhase broad_phase) {
        Rng rng(9);
        CharacterScene scene({}, {}, {.broad_phase = broad_phase});
        scene.add_floor();
        std::vector<BodyId> crowd;
        for (int i = 1; i < 12; ++i) {
            crowd.push_back(scene.add_character({0.7 * i, 0, 0}));
            scene.add_crate({1.1 * i, 0.5, 1}, 10);
        }
        for (int tick = 0; tick < 300; ++tick) {
            EXPECT_TRUE(scene.world.move_character(crowd[rng.below(crowd.size())], rng.within(3), rng.between(0, 4)));
            scene.run(1);
        }
        return scene.world.hash();
    };
    EXPECT_EQ(hash_with(BroadPhase::Bvh), hash_with(BroadPhase::Quadtree));
}

TEST(CharacterInWorld, TwoSpheresSpawnedAtOnePointFallToTheFloor) {
    CharacterScene scene;
    scene.add_floor();
    const BodyDef sphere{.shape = shape_of(Sphere{0.4F}), .position = {5, 2, 0}, .character = Character{}};
    const BodyId a = scene.add(sphere), b = scene.add(sphere);
    scene.run(120);
    EXPECT_NEAR(scene.world.state(a).position.y, 0.4, 0.02);
    EXPECT_NEAR(scene.world.state(b).position.y, 0.4, 0.02);
}

TEST(CharacterInWorld, ACopyGoesOnBitForBit) {
    CharacterScene scene;
    scene.add_floor();
    scene.add_crate({3, 0.5, 0.2}, 10);
    scene.walk({2, 0, 0}, 0, 4);
    for (const int ticks : {10, 70, 60}) {
        CharacterScene copy = scene;
        scene.run(ticks);
        copy.run(ticks);
        EXPECT_EQ(copy.world.hash(), scene.world.hash());
    }
}

TEST(CharacterInWorld, AMoveIsInTheHash) {
    CharacterScene scene;
    const std::uint64_t before = scene.world.hash();
    scene.walk({1, 0, 0}, 0);
    EXPECT_NE(scene.world.hash(), before);
}

TEST(CharacterInWorld, BadArgumentsAreRefusedByName) {
    CharacterScene scene;
    World& world = scene.world;
    const ShapeRef ball = shape_of(Sphere{1});
    EXPECT_EQ(world.move_character(scene.add_floor(), {}).error().field, "body");
    EXPECT_EQ(world.move_character(scene.player, {NAN, 0, 0}).error().field, "velocity");
    EXPECT_EQ(world.move_character(scene.player, {}, -1).error().field, "jump");
    EXPECT_EQ(world.add_body({.shape = shape_of(Box{splat(1)}), .character = {{0.3F}}}).error().field, "shape");
    EXPECT_EQ(world.add_body({.shape = ball, .motion = Motion::Dynamic, .character = {{0.3F}}}).error().field,
              "motion");
    EXPECT_EQ(world.add_body({.shape = ball, .character = {{0.3F, 45}}}).error().field, "character.max_slope");
    ASSERT_TRUE(world.remove_body(scene.player));
    EXPECT_EQ(world.move_character(scene.player, {}).error().field, "body");
}

}  // namespace
}  // namespace tumble::physics
