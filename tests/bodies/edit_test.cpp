#include "server/physics/history.hpp"
#include "server/physics/saved_world.hpp"
#include "tests/physics/tick_rates.hpp"

namespace tumble::physics {
namespace {

using testing::ElementsAre;

using LiveEdit = AtTickRate;
RUN_AT_EACH_TICK_RATE(LiveEdit);

Result<void> redefine(TestScene& scene, BodyId body, const auto& change) {
    BodyDef def = scene.world.definition(body);
    change(def);
    return scene.world.redefine_body(body, def);
}

TEST_P(LiveEdit, AStaticBodyMadeDynamicFalls) {
    TestScene scene(at_rate());
    const BodyId body = scene.fix(cube(0.5F), {0, 50, 0});
    scene.run(5);
    must(redefine(scene, body, [](BodyDef& def) { def.motion = Motion::Dynamic; }));
    scene.run(ticks(1));
    EXPECT_NEAR(scene[body].velocity.y, -gravity, 1e-4);
    EXPECT_FLOAT_EQ(scene.world.mass(body), 1000);
}

TEST_P(LiveEdit, AGrownBallKeepsItsJointAndTakesItsNewMass) {
    TestScene scene(at_rate(weightless));
    const BodyId body = scene.add({.shape = ball(0.1F), .mass = 1});
    scene.join({.type = SliderJoint{{}, {1, 0, 0}}, .a = body});
    scene.run(5);
    must(redefine(scene, body, [](BodyDef& def) { def.shape = ball(0.5F), def.mass = 10; }));
    must(scene.world.apply_impulse(body, {20, 20, 0}));
    scene.run(ticks(0.5));
    EXPECT_TRUE(near(scene[body].velocity, {2, 0, 0}, 0.01));
}

TEST_P(LiveEdit, ANewCentreOfMassMovesNeitherTheBodyNorItsAnchor) {
    TestScene scene(at_rate());
    const BodyId body = scene.add({.shape = cube(0.5F), .angular_damping = 2});
    scene.join({.type = BallJoint{}, .a = body});
    must(redefine(scene, body, [](BodyDef& def) { def.center_of_mass = {0.3F, 0, 0}; }));
    EXPECT_LT(peak(scene, 10, [&] { return length(scene[body].position); }), 2e-3);
    EXPECT_TRUE(near(rotate(scene[body].rotation, Vec3{1, 0, 0}), {0, -1, 0}, 0.03));
}

TEST_P(LiveEdit, ANewMaskDropsASleeperAndEndsItsContact) {
    TestScene scene(at_rate());
    scene.add_floor();
    const BodyId body = scene.add({.shape = cube(0.5F), .position = {0, 0.5, 0}});
    scene.run(ticks(2));
    ASSERT_TRUE(scene[body].asleep);
    must(redefine(scene, body, [](BodyDef& def) { def.mask = 0; }));
    scene.run(ticks(1));
    EXPECT_NEAR(scene[body].velocity.y, -gravity, 1e-3);
    EXPECT_THAT(scene.kinds(), ElementsAre(EventKind::ContactBegin, EventKind::ContactEnd));
}

TEST_P(LiveEdit, WhatSleptOnAShrunkBodyFallsOntoIt) {
    TestScene scene(at_rate());
    const BodyId table = scene.fix(cube(1)), cup = scene.add({.shape = cube(0.1F), .position = {0, 1.1, 0}});
    scene.run(ticks(2));
    must(redefine(scene, table, [](BodyDef& def) { def.shape = cube(0.5F); }));
    scene.run(ticks(2));
    EXPECT_NEAR(scene[cup].position.y, 0.6, 2e-3);
    EXPECT_THAT(scene.kinds(), ElementsAre(EventKind::ContactBegin, EventKind::ContactEnd, EventKind::ContactBegin));
}

TEST(Redefinition, ABodyThatStaysInTouchHasNoNewEvents) {
    TestScene scene;
    scene.add_floor();
    scene.add({.shape = cube(2), .motion = Motion::Static, .trigger = true});
    const BodyId body = scene.add({.shape = cube(0.5F), .position = {0, 0.5, 0}});
    for (int round = 1; round < 6; ++round) {
        scene.run(10);
        const auto size = static_cast<float>(round);
        must(redefine(scene, body, [&](BodyDef& def) { def.shape = block(size / 4, 0.5F, 0.5F), def.mass = size; }));
    }
    scene.run(10);
    EXPECT_THAT(scene.kinds(), ElementsAre(EventKind::ContactBegin, EventKind::TriggerEnter));
}

TEST(Redefinition, ATriggerThatBecomesSolidLetsGoOfWhatWasInIt) {
    TestScene scene(weightless);
    const BodyId zone = scene.add({.shape = cube(1), .motion = Motion::Static, .trigger = true});
    scene.add({.shape = ball(0.5F), .position = {0, 1.4, 0}});
    scene.run(2);
    must(redefine(scene, zone, [](BodyDef& def) { def.trigger = false; }));
    scene.run(1);
    EXPECT_THAT(scene.kinds(), ElementsAre(EventKind::TriggerEnter, EventKind::TriggerExit, EventKind::ContactBegin));
}

TEST(Redefinition, ACastIntoThePastMeetsTheShapeOfThatTime) {
    TestScene scene;
    const BodyId post = scene.fix(block(0.3F, 2, 0.3F));
    History history(scene.world, 30);
    const auto run = [&](int count) { scene.run(count, [&] { history.record(scene.world); }); };
    const auto hits_at = [&](double moment) {
        return must(scene.world.ray_cast({0, 1.5, -5}, {0, 1.5, 5}, {.past = &history, .moment = moment})).has_value();
    };
    run(10);
    must(redefine(scene, post, [](BodyDef& def) { def.shape = block(0.3F, 1, 0.3F); }));
    EXPECT_TRUE(hits_at(7));
    run(10);
    EXPECT_TRUE(hits_at(7));
    EXPECT_TRUE(hits_at(10.9));
    EXPECT_FALSE(hits_at(11));
}

TEST(Redefinition, ABadValueIsNamedAndChangesNothing) {
    TestScene scene;
    const BodyId body = scene.add({.shape = cube(0.5F)});
    const std::uint64_t before = scene.world.hash();
    const auto field_of = [&](const auto& change) { return redefine(scene, body, change).error().field; };
    EXPECT_EQ(field_of([](BodyDef& def) { def.position.x = 3, def.rolling_resistance = -1; }), "rolling_resistance");
    EXPECT_EQ(field_of([](BodyDef& def) { def.inertia = {1, 0, 1}; }), "inertia");
    EXPECT_EQ(field_of([](BodyDef& def) { def.center_of_mass = {NAN, 0, 0}; }), "center_of_mass");
    EXPECT_EQ(field_of([](BodyDef& def) { def.surface_velocity = {1e4F, 0, 0}; }), "surface_velocity");
    EXPECT_EQ(field_of([](BodyDef& def) { def.one_way = {INFINITY, 0, 0}; }), "one_way");
    EXPECT_EQ(field_of([](BodyDef& def) { def.shape = flat_grid(2, 1); }), "motion");
    EXPECT_EQ(scene.world.move_to(body, {}, 5).error().field, "body");
    EXPECT_EQ(scene.world.explode({.radius = 0, .impulse = 1}).error().field, "radius");
    EXPECT_EQ(scene.world.hash(), before);
}

TEST_P(LiveEdit, APlatformArrivesOnItsTickAndStops) {
    TestScene scene(at_rate());
    const BodyId platform =
        scene.add({.shape = block(2, 0.1F, 2), .motion = Motion::Kinematic, .position = {0, -0.1, 0}});
    const BodyId load = scene.add({.shape = cube(0.2F), .position = {0, 0.2, 0}});
    must(scene.world.move_to(platform, {{1, 0.9, 0}, rotation_by({0, 1, 0})}, ticks(2)));
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[platform].position, {0.5, 0.4, 0}, 1e-6));
    EXPECT_TRUE(near(scene[platform].angular_velocity, {0, 0.5, 0}, 1e-3));

    scene.world = must(World::restore(scene.world.save()));
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[platform].position, {1, 0.9, 0}, 1e-12));
    scene.run(ticks(1));
    EXPECT_TRUE(near(scene[platform].position, {1, 0.9, 0}, 1e-12));
    EXPECT_TRUE(near(turn_of(scene[platform].rotation), {0, 1, 0}, 1e-6));
    EXPECT_TRUE(near(scene[load].position, {1, 1.2, 0}, 0.1));
}

TEST(MoveTo, SettingTheVelocityEndsItAndTooFastAMoveIsRefused) {
    TestScene scene;
    const BodyId body = scene.add({.shape = cube(1), .motion = Motion::Kinematic});
    EXPECT_EQ(scene.world.move_to(body, {{100, 0, 0}}, 1).error().field, "ticks");
    must(scene.world.move_to(body, {{6, 0, 0}}, 60));
    scene.run(30);
    must(scene.world.edit_body(body, {.velocity = DVec3{}}));
    scene.run(60);
    EXPECT_TRUE(near(scene[body].position, {3, 0, 0}, 1e-9));
}

TEST(Explosion, FadesWithDistanceAndSparesWhatIsCovered) {
    TestScene scene(weightless);
    scene.add({.shape = shape(Plane{}), .position = {0, -0.001, 0}});
    scene.fix(block(0.1F, 2, 2), {-2, 0, 0});
    const auto pellet = [&](DVec3 at, std::uint32_t layer = 1) {
        return scene.add({.shape = ball(0.001F), .position = at, .mass = 2, .layer = layer});
    };
    const BodyId close = pellet({2, 0, 0}), far = pellet({0, 0, 11}), covered = pellet({-4, 0, 0}),
                 masked = pellet({0, 1, 0}, 2);
    must(scene.world.explode({.radius = 10, .impulse = 20, .cover = true, .mask = 1}));
    EXPECT_TRUE(near(scene[close].velocity, {8, 0, 0}, 1e-5));
    for (const BodyId spared : {far, covered, masked}) EXPECT_TRUE(near(scene[spared].velocity, {}, 0));
    must(scene.world.explode({.radius = 10, .impulse = 20}));
    EXPECT_TRUE(near(scene[covered].velocity, {-6, 0, 0}, 1e-5));
}

TEST_P(LiveEdit, TheContactsOfACrateBearItsWeightAwakeOrAsleep) {
    TestScene scene(at_rate());
    const BodyId floor = scene.add_floor(),
                 crate = scene.add({.shape = cube(0.5F), .position = {3, 0.5, 0}, .mass = 10});
    for (const double seconds : {0.3, 2.0}) {
        scene.run(ticks(seconds));
        const std::vector<ContactPoint> points = must(scene.world.contacts(crate));
        ASSERT_EQ(points.size(), 4U);
        double impulse = 0;
        for (const ContactPoint& point : points) {
            EXPECT_EQ(point.body, floor);
            EXPECT_TRUE(near(point.normal, {0, 1, 0}, 1e-4));
            EXPECT_TRUE(near(abs(point.point - DVec3{3, 0, 0}), {0.5, 0, 0.5}, 2e-3));
            impulse += point.impulse;
        }
        EXPECT_NEAR(impulse * GetParam(), 10 * gravity, 1);
    }
}

}  // namespace
}  // namespace tumble::physics
