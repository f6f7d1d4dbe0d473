#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

using testing::ElementsAre;
using enum EventKind;

BodyId add_zone(TestScene& scene, const ShapeRef& zone, DVec3 position = {}) {
    return scene.add({.shape = zone, .motion = Motion::Static, .position = position, .trigger = true});
}

TEST(Events, AnImpactIsToldOnceWithItsSpeedAndImpulse) {
    for (const float restitution : {0.0F, 0.5F}) {
        TestScene scene(weightless);
        const BodyId floor = scene.fix(shape(Plane{}));
        const BodyId body = scene.add({.shape = ball(0.5F),
                                       .position = {2, 1.52, 3},
                                       .velocity = {0, -5, 0},
                                       .mass = 2,
                                       .restitution = restitution});
        scene.run(60);
        ASSERT_EQ(scene.all(ContactBegin).size(), 1);
        EXPECT_EQ(scene.all(ContactEnd).size(), restitution > 0 ? 1 : 0);
        const TestScene::TimedEvent hit = scene.events[0];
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
    TestScene scene;
    scene.fix(flat_grid(20, 0.2F));
    scene.add({.shape = solids().back().shape, .position = {0, 1, 0}});
    scene.run(200);
    EXPECT_THAT(scene.kinds(), ElementsAre(ContactBegin));
}

TEST(Events, ATouchIsASeparationUnderAMillimetre) {
    for (const double separation : {0.0008, 0.0012}) {
        TestScene scene(weightless);
        scene.add_floor();
        scene.add({.shape = cube(0.5F), .position = {0, 0.5 + separation, 0}});
        scene.run(5);
        EXPECT_EQ(scene.events.size(), separation < 0.001 ? 1 : 0);
    }
}

TEST(Events, SleepEndsNothingButADespawnOrATeleportDoes) {
    for (const bool despawn : {true, false}) {
        TestScene scene;
        scene.add_floor();
        add_zone(scene, cube(2), {0, 2.2, 0});
        const BodyId body = scene.add({.shape = cube(0.5F), .position = {0, 0.5, 0}});
        scene.run(120);
        ASSERT_TRUE(scene[body].asleep);
        EXPECT_THAT(scene.kinds(), ElementsAre(ContactBegin, TriggerEnter));
        must(despawn ? scene.world.remove_body(body) : scene.world.edit_body(body, {.position = DVec3{50, 50, 0}}));
        scene.run(1);
        EXPECT_THAT(scene.kinds(), ElementsAre(ContactBegin, TriggerEnter, ContactEnd, TriggerExit));
    }
}

TEST(Triggers, ReportAndDoNotPush) {
    TestScene scene(weightless);
    const BodyId body = scene.add({.shape = ball(0.5F), .position = {-3.02, 0, 0}, .velocity = {3, 0, 0}});
    const BodyId zone = add_zone(scene, cube(1));
    scene.run(120);
    EXPECT_EQ(scene[body].velocity, (DVec3{3, 0, 0}));
    ASSERT_THAT(scene.kinds(), ElementsAre(TriggerEnter, TriggerExit));
    EXPECT_EQ(scene.events[0].a, zone);
    EXPECT_EQ(scene.events[0].tick, 31);
    EXPECT_EQ(scene.events[1].tick, 91);
}

TEST(Triggers, SenseSleepersAndKinematicBodiesButNothingStatic) {
    TestScene scene;
    scene.add_floor();
    const BodyId sleeper = scene.add({.shape = cube(0.5F), .position = {0, 0.5, 0}});
    scene.add({.shape = cube(0.5F), .motion = Motion::Kinematic, .position = {0, 3, 0}});
    scene.run(120);
    const BodyId zone = add_zone(scene, ball(5));
    scene.run(1);
    EXPECT_EQ(scene.all(TriggerEnter).size(), 2);
    EXPECT_TRUE(scene[sleeper].asleep);
    must(scene.world.remove_body(zone));
    scene.run(1);
    EXPECT_EQ(scene.all(TriggerExit).size(), 2);
}

TEST(Triggers, CannotBeSkippedByABullet) {
    TestScene scene(weightless);
    add_zone(scene, block(0.05F, 5, 5), {7.5, 0, 0});
    scene.add({.shape = ball(0.05F), .velocity = {120, 0, 0}, .bullet = true});
    scene.run(10);
    EXPECT_THAT(scene.kinds(), ElementsAre(TriggerEnter, TriggerExit));
}

TEST(Events, ABodyThatLeavesTheBoundsIsRemoved) {
    TestScene scene({.bounds_min = {-100, -gravity / 2, -100}});
    const BodyId body = scene.add({.shape = ball(0.5F), .position = {0, 0.01, 0}});
    scene.run(90);
    EXPECT_FALSE(scene.world.contains(body));
    ASSERT_THAT(scene.kinds(), ElementsAre(OutOfBounds));
    EXPECT_EQ(scene.events[0].a, body);
    EXPECT_EQ(scene.events[0].tick, 61);
}

}  // namespace
}  // namespace tumble::physics
