#include "tests/geometry/stage.hpp"

namespace tumble::physics {
namespace {

TEST(CharacterInWorld, RidesALiftWithoutDrifting) {
    for (const DVec3 velocity : {DVec3{0, 3, 0}, DVec3{0, -8, 0}, DVec3{5, 1, -2}}) {
        Stage stage;
        const BodyId lift = stage.add_mover(Box{{1, 0.1F, 1}}, {0, -0.1, 0}, {});
        stage.run(5);
        for (const double sign : {1, -1, 0}) {
            ASSERT_TRUE(stage.world.edit_body(lift, {.velocity = velocity * sign}));
            stage.walk({}, 300);
            EXPECT_THAT(stage.at() - stage.world.state(lift).position, is_at(0, 0.1, 0, 1e-3));
            EXPECT_EQ(stage.airborne_ticks, 0);
        }
    }
}

TEST(CharacterInWorld, RidesATurntableForAMinuteAndTurnsWithIt) {
    Stage stage({3, 0, 0});
    const BodyId table = stage.add_mover(Cylinder{4, 0.1F}, {0, -0.1, 0}, {});
    stage.run(5);
    ASSERT_TRUE(stage.world.edit_body(table, {.angular_velocity = Vec3{0, 2, 0}}));
    stage.run(3600);
    const Quat turn = stage.world.state(table).rotation;
    EXPECT_THAT(unrotate(turn, stage.at()), is_at(3, 0, 0, 2e-3));
    EXPECT_NEAR(std::abs(dot(turn, stage.state().rotation)), 1, 1e-5);
}

TEST(CharacterInWorld, AJumpKeepsThePlatformsVelocity) {
    Stage stage;
    const BodyId cart = stage.add_mover(Box{{1, 0.1F, 1}}, {0, -0.1, 0}, {6, 0, 0});
    stage.run(5);
    const double offset = stage.at().x - stage.world.state(cart).position.x;
    stage.walk({}, 90, 5);
    EXPECT_GT(stage.highest, 1);
    EXPECT_THAT(stage.at() - stage.world.state(cart).position, is_at(offset, 0.1, 0, 2e-3));
}

TEST(CharacterInWorld, APistonMovesItButNotThroughAWall) {
    Stage stage;
    stage.add_floor();
    add_static(stage.world, extruded({{2, 0, 0}, {2, 4, 0}}));
    stage.add_mover(Box{{0.5F, 2, 3}}, {-1.5, 2, 0}, {1, 0, 0});
    stage.run(120);
    EXPECT_THAT(stage.at(), is_at(1.3, 0, 0, 2e-3));
    for (int tick = 0; tick < 240; ++tick) {
        stage.run(1);
        ASSERT_LT(stage.at().x, 1.701);
        ASSERT_GT(stage.at().y, -0.001);
    }
}

TEST(CharacterInWorld, PushesALightCrateWithOneTouch) {
    Stage stage;
    stage.add_floor();
    const BodyId crate = stage.add_crate({1.5, 0.5, 0}, 20);
    stage.walk({2, 0, 0}, 180);
    EXPECT_GT(stage.at().x, 5);
    EXPECT_THAT(stage.world.state(crate).position - stage.at(), is_at(0.8, 0.5, 0, 0.05));
    EXPECT_EQ(stage.count(EventKind::ContactBegin), 1);
    stage.walk({-2, 0, 0}, 30);
    EXPECT_EQ(stage.count(EventKind::ContactEnd), 1);
}

TEST(CharacterInWorld, IsStoppedByACrateThatFrictionOrAWallHolds) {
    for (const float mass : {200.0F, 5.0F}) {  // Friction holds the first with 1,177 N.
        Stage stage;
        stage.add_floor();
        if (mass < 100) add_static(stage.world, Plane{{-1, 0, 0}, 2});
        const BodyId crate = stage.add_crate({1.5, 0.5, 0}, mass);
        stage.walk({4, 0, 0}, 300);
        EXPECT_THAT(stage.world.state(crate).position, is_at(1.5, 0.5, 0, 0.01)) << mass;
        EXPECT_THAT(stage.at(), is_at(0.7, 0, 0, 0.01)) << mass;
        EXPECT_EQ(stage.count(EventKind::ContactBegin), 1);
    }
}

TEST(CharacterInWorld, DribblesABallLowerThanAStep) {
    Stage stage;
    stage.add_floor();
    const BodyId ball =
        *stage.world.add_body({.shape = shape_of(Sphere{0.11F}), .position = {1, 0.11, 0}, .mass = 0.4F});
    stage.walk({3, 0, 0}, 120);
    EXPECT_GT(stage.world.state(ball).position.x, stage.at().x);
    EXPECT_GT(stage.at().x, 5.5);
    EXPECT_LT(stage.highest, 0.005);
}

TEST(CharacterInWorld, AThrownBallBouncesOff) {
    Stage stage;
    stage.add_floor();
    const BodyId ball = *stage.world.add_body(
        {.shape = shape_of(Sphere{0.2F}), .position = {2, 1.2, 0}, .velocity = {-20, 0, 0}, .restitution = 0.5F});
    stage.run(12);
    EXPECT_NEAR(stage.world.state(ball).velocity.x, 10, 0.5);
    EXPECT_THAT(stage.at(), is_at(0, 0, 0, 1e-3));
    EXPECT_EQ(stage.count(EventKind::ContactBegin), 1);
}

TEST(CharacterInWorld, FallsWithACrateAndRestsOnIt) {
    Stage stage({0, 3, 0});
    stage.add_floor();
    const BodyId crate = stage.add_crate({0, 2.5, 0}, 30);
    stage.run(240);
    EXPECT_THAT(stage.world.state(crate).position, is_at(0, 0.5, 0, 0.01));
    EXPECT_THAT(stage.at(), is_at(0, 1, 0, 0.01));
    EXPECT_THAT(stage.world.changed_bodies(), testing::IsEmpty());
}

TEST(CharacterInWorld, ItsWeightTipsAPlank) {
    Stage stage({1.5, 0.6, 0});
    stage.add_floor();
    add_static(stage.world, Box{{0.2F, 0.25F, 1}}, {0, 0.25, 0});
    stage.world.add_body({.shape = shape_of(Box{{2, 0.05F, 0.5F}}), .position = {0, 0.55, 0}, .mass = 40}).value();
    stage.run(120);
    EXPECT_LT(stage.at().y, 0.35);
    EXPECT_TRUE(stage.state().grounded);
}

TEST(CharacterInWorld, CharactersStopEachOther) {
    Stage stage;
    stage.add_floor();
    const BodyId other = stage.add_character({3, 0, 0});
    ASSERT_TRUE(stage.world.move_character(other, {-4, 0, 0}));
    stage.walk({4, 0, 0}, 120);
    EXPECT_THAT(stage.world.state(other).position - stage.at(), is_at(0.6, 0, 0, 2e-3));
    EXPECT_NEAR(stage.at().x, 1.2, 0.07);
}

TEST(CharacterInWorld, FiresTriggersAndIsHitByRays) {
    Stage stage;
    stage.add_floor();
    stage.world
        .add_body({.shape = shape_of(Sphere{1}), .motion = Motion::Static, .position = {2, 1, 0}, .trigger = true})
        .value();
    stage.walk({2, 0, 0}, 120);
    EXPECT_EQ(stage.count(EventKind::TriggerEnter), 1);
    EXPECT_EQ(stage.count(EventKind::TriggerExit), 1);
    const BodyHit hit = stage.world.ray_cast({10, 1, 0}, {0, 1, 0})->value();
    EXPECT_EQ(hit.body, stage.hero);
    EXPECT_THAT(hit.point, is_at(4.3, 1, 0, 1e-3));
}

TEST(CharacterInWorld, RestsUnreportedUntilItsGroundGoes) {
    for (const bool removed : {false, true}) {
        Stage stage;
        const BodyId floor = stage.add_floor();
        stage.run(5);
        stage.walk({}, 1);
        EXPECT_THAT(stage.world.changed_bodies(), testing::IsEmpty());
        ASSERT_TRUE(removed ? stage.world.remove_body(floor)
                            : stage.world.edit_body(floor, {.position = DVec3{0, -9, 0}}));
        stage.run(30);
        EXPECT_LT(stage.at().y, -1);
    }
}

TEST(CharacterInWorld, AVelocityThrowsIt) {
    Stage stage;
    stage.add_floor();
    stage.run(5);
    ASSERT_TRUE(stage.world.edit_body(stage.hero, {.velocity = DVec3{3, 4.905, 0}}));
    stage.run(120);
    EXPECT_THAT(stage.at(), is_at(3, 0, 0, 0.06));
}

TEST(CharacterInWorld, ACrowdIsTheSameWithEitherBroadPhase) {
    const auto hash_with = [](BroadPhase broad_phase) {
        Dice dice(9);
        Stage stage({}, {}, {.broad_phase = broad_phase});
        stage.add_floor();
        std::vector<BodyId> crowd;
        for (int i = 1; i < 12; ++i) {
            crowd.push_back(stage.add_character({0.7 * i, 0, 0}));
            stage.add_crate({1.1 * i, 0.5, 1}, 10);
        }
        for (int tick = 0; tick < 300; ++tick) {
            EXPECT_TRUE(
                stage.world.move_character(crowd[dice.below(crowd.size())], dice.within(3), dice.between(0, 4)));
            stage.run(1);
        }
        return stage.world.hash();
    };
    EXPECT_EQ(hash_with(BroadPhase::Bvh), hash_with(BroadPhase::Quadtree));
}

TEST(CharacterInWorld, ACopyGoesOnBitForBit) {
    Stage stage;
    stage.add_floor();
    stage.add_crate({3, 0.5, 0.2}, 10);
    stage.walk({2, 0, 0}, 0, 4);
    for (const int ticks : {10, 70, 60}) {
        Stage copy = stage;
        stage.run(ticks);
        copy.run(ticks);
        EXPECT_EQ(copy.world.hash(), stage.world.hash());
    }
}

TEST(CharacterInWorld, AMoveIsInTheHash) {
    Stage stage;
    const std::uint64_t before = stage.world.hash();
    stage.walk({1, 0, 0}, 0);
    EXPECT_NE(stage.world.hash(), before);
}

TEST(CharacterInWorld, BadArgumentsAreRefusedByName) {
    Stage stage;
    World& world = stage.world;
    const ShapeRef ball = shape_of(Sphere{1});
    EXPECT_EQ(world.move_character(stage.add_floor(), {}).error().field, "body");
    EXPECT_EQ(world.move_character(stage.hero, {NAN, 0, 0}).error().field, "velocity");
    EXPECT_EQ(world.move_character(stage.hero, {}, -1).error().field, "jump");
    EXPECT_EQ(world.add_body({.shape = shape_of(Box{splat(1)}), .character = {{0.3F}}}).error().field, "shape");
    EXPECT_EQ(world.add_body({.shape = ball, .motion = Motion::Dynamic, .character = {{0.3F}}}).error().field,
              "motion");
    EXPECT_EQ(world.add_body({.shape = ball, .character = {{0.3F, 45}}}).error().field, "character.max_slope");
    ASSERT_TRUE(world.remove_body(stage.hero));
    EXPECT_EQ(world.move_character(stage.hero, {}).error().field, "body");
}

}  // namespace
}  // namespace tumble::physics
