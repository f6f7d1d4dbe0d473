#include "tests/physics/stage.hpp"

namespace tumble::physics {
namespace {

using testing::ElementsAre;
using enum EventKind;

BodyId add_zone(Stage& stage, const ShapeRef& zone, DVec3 position = {}) {
    return stage.add({.shape = zone, .motion = Motion::Static, .position = position, .trigger = true});
}

TEST(Events, AnImpactIsToldOnceWithItsSpeedAndImpulse) {
    for (const float restitution : {0.0F, 0.5F}) {
        Stage stage(weightless);
        const BodyId floor = stage.fix(shape(Plane{}));
        const BodyId body = stage.add({.shape = ball(0.5F),
                                       .position = {2, 1.52, 3},
                                       .velocity = {0, -5, 0},
                                       .mass = 2,
                                       .restitution = restitution});
        stage.run(60);
        ASSERT_EQ(stage.all(ContactBegin).size(), 1);
        EXPECT_EQ(stage.all(ContactEnd).size(), restitution > 0 ? 1 : 0);
        const Stage::Happening hit = stage.events[0];
        EXPECT_EQ(hit.tick, 13);
        EXPECT_EQ(hit.a, floor);
        EXPECT_EQ(hit.b, body);
        EXPECT_TRUE(near(hit.point, {2, 0, 3}, 0.02));
        EXPECT_TRUE(near(hit.normal, {0, 1, 0}, 1e-6));
        EXPECT_NEAR(hit.speed, 5, 1e-3);
        EXPECT_NEAR(hit.impulse, 2 * (1 + restitution) * 5, 0.01);
    }
}

TEST(Events, APairOfManyPiecesIsStillOnePair) {
    Stage stage;
    stage.fix(flat_grid(20, 0.2F));
    stage.add({.shape = solids().back().shape, .position = {0, 1, 0}});
    stage.run(200);
    EXPECT_THAT(stage.kinds(), ElementsAre(ContactBegin));
}

TEST(Events, ATouchIsAGapUnderAMillimetre) {
    for (const double gap : {0.0008, 0.0012}) {
        Stage stage(weightless);
        stage.add_floor();
        stage.add({.shape = cube(0.5F), .position = {0, 0.5 + gap, 0}});
        stage.run(5);
        EXPECT_EQ(stage.events.size(), gap < 0.001 ? 1 : 0);
    }
}

TEST(Events, SleepEndsNothingButADespawnOrATeleportDoes) {
    for (const bool despawn : {true, false}) {
        Stage stage;
        stage.add_floor();
        add_zone(stage, cube(2), {0, 2.2, 0});
        const BodyId body = stage.add({.shape = cube(0.5F), .position = {0, 0.5, 0}});
        stage.run(120);
        ASSERT_TRUE(stage[body].asleep);
        EXPECT_THAT(stage.kinds(), ElementsAre(ContactBegin, TriggerEnter));
        must(despawn ? stage.world.remove_body(body) : stage.world.edit_body(body, {.position = DVec3{50, 50, 0}}));
        stage.run(1);
        EXPECT_THAT(stage.kinds(), ElementsAre(ContactBegin, TriggerEnter, ContactEnd, TriggerExit));
    }
}

TEST(Triggers, ReportAndDoNotPush) {
    Stage stage(weightless);
    const BodyId body = stage.add({.shape = ball(0.5F), .position = {-3.02, 0, 0}, .velocity = {3, 0, 0}});
    const BodyId zone = add_zone(stage, cube(1));
    stage.run(120);
    EXPECT_EQ(stage[body].velocity, (DVec3{3, 0, 0}));
    ASSERT_THAT(stage.kinds(), ElementsAre(TriggerEnter, TriggerExit));
    EXPECT_EQ(stage.events[0].a, zone);
    EXPECT_EQ(stage.events[0].tick, 31);
    EXPECT_EQ(stage.events[1].tick, 91);
}

TEST(Triggers, SenseSleepersAndKinematicBodiesButNothingStatic) {
    Stage stage;
    stage.add_floor();
    const BodyId sleeper = stage.add({.shape = cube(0.5F), .position = {0, 0.5, 0}});
    stage.add({.shape = cube(0.5F), .motion = Motion::Kinematic, .position = {0, 3, 0}});
    stage.run(120);
    const BodyId zone = add_zone(stage, ball(5));
    stage.run(1);
    EXPECT_EQ(stage.all(TriggerEnter).size(), 2);
    EXPECT_TRUE(stage[sleeper].asleep);
    must(stage.world.remove_body(zone));
    stage.run(1);
    EXPECT_EQ(stage.all(TriggerExit).size(), 2);
}

TEST(Triggers, CannotBeSkippedByABullet) {
    Stage stage(weightless);
    add_zone(stage, block(0.05F, 5, 5), {7.5, 0, 0});
    stage.add({.shape = ball(0.05F), .velocity = {120, 0, 0}, .bullet = true});
    stage.run(10);
    EXPECT_THAT(stage.kinds(), ElementsAre(TriggerEnter, TriggerExit));
}

TEST(Events, ABodyThatLeavesTheBoundsIsRemoved) {
    Stage stage({.bounds_min = {-100, -gravity / 2, -100}});
    const BodyId body = stage.add({.shape = ball(0.5F), .position = {0, 0.01, 0}});
    stage.run(90);
    EXPECT_FALSE(stage.world.contains(body));
    ASSERT_THAT(stage.kinds(), ElementsAre(OutOfBounds));
    EXPECT_EQ(stage.events[0].a, body);
    EXPECT_EQ(stage.events[0].tick, 61);
}

}  // namespace
}  // namespace tumble::physics
