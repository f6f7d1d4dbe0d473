#include "server/physics/saved_world.hpp"
#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

using testing::ElementsAre;

void set_enabled(TestScene& scene, BodyId body, bool enabled) {
    must(scene.world.edit_body(body, {.enabled = enabled}));
}

TEST(Enabled, ADisabledBodyKeepsItsStateAndGoesOnFromIt) {
    TestScene scene;
    const BodyId body =
        scene.add({.shape = ball(0.5F), .position = {0, 10, 0}, .velocity = {3, 0, 0}, .enabled = false});
    must(scene.world.apply_force(body, {0, 1e6, 0}, {}, 10));
    scene.run(60);
    EXPECT_TRUE(near(scene[body].position, {0, 10, 0}, 0));
    EXPECT_TRUE(scene[body].asleep);
    EXPECT_FALSE(must(scene.world.ray_cast({0, 20, 0}, {0, 0, 0})));

    set_enabled(scene, body, true);
    EXPECT_TRUE(must(scene.world.ray_cast({0, 20, 0}, {0, 0, 0})));
    scene.run(60);
    EXPECT_TRUE(near(scene[body].position, {3, 10 - gravity / 2, 0}, 1e-3));
}

TEST(Enabled, WhatSleptOnItFallsAndEveryBeginGetsItsEnd) {
    TestScene scene;
    const BodyId floor = scene.add_floor();
    const BodyId crate = scene.add({.shape = cube(0.5F), .position = {0, 0.5, 0}});
    const BodyId gate = scene.add({.shape = cube(50), .motion = Motion::Static, .trigger = true});
    scene.run(60);
    ASSERT_TRUE(scene[crate].asleep);
    scene.events.clear();

    set_enabled(scene, floor, false);
    set_enabled(scene, gate, false);
    scene.run(60);
    EXPECT_NEAR(scene[crate].position.y, 0.5 - gravity / 2, 0.01);
    set_enabled(scene, gate, true);
    scene.run(1);
    EXPECT_THAT(scene.kinds(), ElementsAre(EventKind::ContactEnd, EventKind::TriggerExit, EventKind::TriggerEnter));
}

TEST(Enabled, AJointHoldsOnlyWhileBothItsBodiesAreEnabled) {
    TestScene scene;
    const BodyId hook = scene.fix(ball(0.1F), {0, 10, 0});
    const BodyId bob = scene.add({.shape = ball(0.1F), .position = {0, 9, 0}});
    const JointId rod = scene.join({.type = BallJoint{{0, 10, 0}}, .a = bob, .b = hook});
    scene.run(60);
    set_enabled(scene, hook, false);
    scene.run(30);
    EXPECT_NEAR(scene[bob].position.y, 9 - gravity / 8, 0.01);

    must(scene.world.edit_body(bob, {.position = DVec3{0, 9, 0}, .velocity = DVec3{}}));
    set_enabled(scene, hook, true);
    scene.run(60);
    EXPECT_NEAR(scene[bob].position.y, 9, 0.01);
    set_enabled(scene, bob, false);
    must(scene.world.remove_body(bob));
    EXPECT_FALSE(scene.world.contains(rod));
}

TEST(Enabled, ACharacterStopsWhenDisabledAndFallsWhenItsGroundIs) {
    TestScene scene;
    const BodyId floor = scene.add_floor();
    const BodyId walker =
        scene.add({.shape = shape(Capsule{{0, 0.3F, 0}, {0, 1.5F, 0}, 0.3F}), .character = Character{}});
    must(scene.world.move_character(walker, {1, 0, 0}));
    scene.run(60);
    set_enabled(scene, walker, false);
    scene.run(60);
    EXPECT_NEAR(scene[walker].position.x, 1, 0.02);

    set_enabled(scene, walker, true);
    must(scene.world.move_character(walker, {}));
    scene.run(60);
    EXPECT_TRUE(scene[walker].grounded);
    set_enabled(scene, floor, false);
    scene.run(60);
    EXPECT_NEAR(scene[walker].position.y, -gravity / 2, 0.1);
}

TEST(Enabled, ItIsSavedAndRestoredExactly) {
    TestScene scene;
    scene.add_floor();
    const BodyId low = scene.add({.shape = cube(0.5F), .position = {0, 0.5, 0}});
    const BodyId high = scene.add({.shape = cube(0.5F), .position = {0, 1.5, 0}});
    scene.join({.type = BallJoint{{0, 1, 0}}, .a = low, .b = high});
    scene.run(5);
    set_enabled(scene, low, false);
    bool exact = false;
    World restored = must(World::restore(scene.world.save(), &exact));
    EXPECT_TRUE(exact);
    for (World* world : {&scene.world, &restored}) {
        for (int tick = 0; tick < 40; ++tick) {
            if (tick == 5) must(world->edit_body(low, {.enabled = true}));
            world->step();
        }
    }
    EXPECT_EQ(restored.hash(), scene.world.hash());
}

}  // namespace
}  // namespace tumble::physics
