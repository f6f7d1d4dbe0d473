#include <cmath>

#include "server/physics/saved_world.hpp"
#include "tests/character/character_scene.hpp"

namespace tumble::physics {
namespace {

using PushableCharacter = AtTickRates;

constexpr Character slow_to_stop{.braking = 2, .pushable = true};

TEST_P(PushableCharacter, ATruckThrowsItAndGoesOn) {
    for (const double speed : {3.0, 20.0, 90.0}) {
        for (const bool bullet : {false, true}) {
            CharacterScene scene({}, {.braking = 0, .pushable = true}, settings());
            scene.add({.shape = shape_of(Plane{})});
            scene.run(3);
            scene.add({.shape = shape_of(Box{{2, 0.7F, 1}}),
                       .position = {-2.5 - 0.13 * speed, 0.7, 0},
                       .velocity = {speed, 0, 0},
                       .mass = 2000,
                       .friction = 0,
                       .bullet = bullet});
            const BodyId truck = scene.world.bodies().back();
            scene.run(ticks(0.5));
            const BodyState state = scene.world.state(truck);
            EXPECT_NEAR(2000 * state.velocity.x + 80 * scene.velocity().x, 2000 * speed, 2 * speed) << bullet;
            EXPECT_NEAR(state.velocity.x, speed * 2000 / 2080, 0.01 * speed) << bullet;
            EXPECT_GT(scene.at().x, state.position.x + 2.28) << speed << bullet;
            EXPECT_EQ(scene.state().rotation, Quat{});
        }
    }
}

TEST_P(PushableCharacter, ATruckThatPinsItToAWallStops) {
    for (const double speed : {2.0, 20.0}) {
        CharacterScene scene({}, slow_to_stop, settings());
        scene.add_floor();
        scene.add_wall(1.5);
        const BodyId truck = scene.add_truck(-0.8, speed);
        for (int i = 0; i < ticks(2); ++i) {
            scene.run(1);
            ASSERT_LT(scene.at().x, 1.201);
            ASSERT_LT(scene.world.state(truck).position.x + 2.3, scene.at().x + 0.05) << speed << " " << i;
        }
        EXPECT_NEAR(scene.world.state(truck).velocity.x, 0, 0.02 * speed);
        EXPECT_THAT(scene.at(), is_at(1.2, 0, 0, 0.01));
    }
}

TEST_P(PushableCharacter, ATruckPassesItsMomentumThroughASleepingCrate) {
    CharacterScene scene({}, {.braking = 0, .pushable = true}, settings());
    scene.add_floor();
    scene.add({.shape = shape_of(Box{splat(0.5F)}), .position = {-0.8, 0.5, 0}, .mass = 120, .friction = 0});
    scene.run(ticks(1));
    const BodyId truck = scene.add_truck(-2, 5);
    scene.run(ticks(0.5));
    EXPECT_NEAR(scene.world.state(truck).velocity.x, 5.0 * 2000 / 2200, 0.1);
}

TEST_P(PushableCharacter, SlidesIntoACrateAndSharesItsMomentum) {
    CharacterScene scene({}, {.braking = 0, .pushable = true}, settings());
    scene.add_floor();
    const BodyId crate =
        scene.add({.shape = shape_of(Box{{1, 0.5F, 1}}), .position = {2, 0.5, 0}, .mass = 240, .friction = 0});
    ASSERT_TRUE(scene.world.apply_impulse(scene.player, {320, 0, 0}));
    scene.run(ticks(1));
    EXPECT_NEAR(240 * scene.world.state(crate).velocity.x + 80 * scene.velocity().x, 320, 1);
    // The solver's contacts are springs, which give any two bodies back a few percent of their approach speed.
    EXPECT_NEAR(scene.velocity().x, 1, 0.03 * 4);
    EXPECT_EQ(scene.count(EventKind::ContactBegin, crate), 1);
}

TEST_P(PushableCharacter, PushesWithItsPushForceAndStopsWhenItStopsWalking) {
    // Friction holds 0.6 g of each crate, which is 353 N and 706 N.
    for (const float mass : {60.0F, 120.0F}) {
        CharacterScene scene({}, {.pushable = true}, settings());
        scene.add_floor();
        const BodyId crate = scene.add({.shape = shape_of(Box{{1, 0.5F, 1}}), .position = {1.5, 0.5, 0}, .mass = mass});
        scene.walk({1.5F, 0, 0}, ticks(3));
        // It makes up what the load took only once in each step.
        const double lag = 353.0 / 80 / GetParam();
        EXPECT_NEAR(scene.world.state(crate).velocity.x, mass < 100 ? 1.5 - lag : 0, 0.05);
        const double x = scene.at().x;
        scene.walk({}, ticks(2));
        EXPECT_NEAR(scene.at().x, x, 0.01);
        EXPECT_TRUE(scene.world.state(crate).asleep && scene.state().asleep);
    }
}

TEST_P(PushableCharacter, ItsBrakingHoldsAgainstASmallerForceWithoutCreeping) {
    for (const float force : {300.0F, 600.0F}) {
        CharacterScene scene({}, {.braking = 5, .pushable = true}, settings());
        scene.add_floor();
        const BodyId crate =
            scene.add({.shape = shape_of(Box{{1, 0.5F, 1}}), .position = {-1.3, 0.5, 0}, .mass = 120, .friction = 0});
        ASSERT_TRUE(scene.world.apply_force(crate, {force, 0, 0}, {}, ticks(2)));
        scene.run(ticks(2));
        EXPECT_NEAR(scene.at().x, std::max(force - 400, 0.0F) / 200 * 2, force < 400 ? 0.01 : 0.25);
    }
}

TEST_P(PushableCharacter, AKinematicBarSweepsItAndItSlidesOn) {
    CharacterScene scene({}, {.braking = 4, .pushable = true}, settings());
    scene.add_floor();
    const BodyId bar = scene.add_kinematic(Box{{0.1F, 0.1F, 3}}, {-1, 1, 0}, {4, 0, 0});
    scene.run(ticks(1));
    EXPECT_NEAR(scene.at().x, 3.4, 0.01);
    ASSERT_TRUE(scene.world.edit_body(bar, {.velocity = DVec3{}}));
    scene.run(ticks(2));
    EXPECT_NEAR(scene.at().x, 3.4 + 2, 0.02);
}

TEST_P(PushableCharacter, AnyCharacterPushesItWhicheverIsOlder) {
    for (const bool pushable : {true, false}) {
        for (const bool older : {true, false}) {
            const Character pusher{.braking = 2, .pushable = pushable, .contact_events = true};
            CharacterScene scene({}, older ? pusher : slow_to_stop, settings());
            const double way = older ? 1 : -1;
            const BodyId second = scene.add_character({1, 0, 0}, older ? slow_to_stop : pusher);
            scene.add_floor();
            ASSERT_TRUE(scene.world.move_character(older ? scene.player : second, {2 * static_cast<float>(way), 0, 0}));
            scene.run(ticks(3));
            const BodyState other = scene.world.state(second);
            EXPECT_NEAR((older ? other : scene.state()).velocity.x, 2 * way, 0.15) << pushable << older;
            EXPECT_NEAR(other.position.x - scene.at().x, 0.6, 0.01) << pushable << older;
            EXPECT_EQ(scene.count(EventKind::ContactBegin, second), 1) << pushable << older;
        }
    }
}

TEST_P(PushableCharacter, DoesNotMoveACharacterThatIsNotPushable) {
    CharacterScene scene({}, slow_to_stop, settings());
    const BodyId guard = scene.add_character({1, 0, 0});
    scene.add_floor();
    scene.add_truck(-1, 3);
    scene.run(ticks(2));
    EXPECT_THAT(scene.world.state(guard).position, is_at(1, 0, 0, 1e-3));
    EXPECT_NEAR(scene.at().x, 0.4, 0.01);
}

TEST_P(PushableCharacter, AWeldedCrateGoesUpStairsWithItAndStopsItAtAWall) {
    CharacterScene scene({}, {.pushable = true}, settings());
    scene.add_floor();
    for (int i = 0; i < 3; ++i) add_static(scene.world, Box{{5, 0.1F, 5}}, {6 + 0.4 * i, 0.1 + 0.2 * i, 0});
    scene.add_wall(6);
    const BodyId crate = scene.add({.shape = shape_of(Box{splat(0.3F)}), .position = {1.2, 1.2, 0}, .mass = 10});
    ASSERT_TRUE(scene.world.add_joint({.type = FixedJoint{{1.2, 1.2, 0}}, .a = crate, .b = scene.player}));
    scene.walk({3, 0, 0}, ticks(3));
    EXPECT_THAT(scene.world.state(crate).position, is_at(5.7, 1.8, 0, 0.02));
    EXPECT_THAT(scene.at(), is_at(4.5, 0.6, 0, 0.02));
    EXPECT_TRUE(scene.state().grounded);
    scene.walk({}, ticks(2));
    EXPECT_THAT(scene.at(), is_at(4.5, 0.6, 0, 0.02));
    EXPECT_TRUE(scene.world.state(crate).asleep);
}

TEST_P(PushableCharacter, AJumpSharesItsMomentumWithWhatItHoldsAndAllSleepOnACrate) {
    CharacterScene scene({0, 1, 0}, {.pushable = true}, settings());
    scene.add_floor();
    const BodyId crate = scene.add_crate({0, 0.5, 0}, 400);
    const BodyId load = scene.add({.shape = shape_of(Box{splat(0.2F)}), .position = {0, 3.1, 0}, .mass = 20});
    ASSERT_TRUE(scene.world.add_joint({.type = FixedJoint{{0, 3.1, 0}}, .a = load, .b = scene.player}));
    scene.run(ticks(0.3));
    scene.walk({}, ticks(3), 5);
    EXPECT_NEAR(scene.highest, 1 + 4 * 4 / (2 * earth_gravity), 0.03);
    EXPECT_THAT(scene.at(), is_at(0, 1, 0, 0.01));
    for (const BodyId body : {crate, load, scene.player}) EXPECT_TRUE(scene.world.state(body).asleep);
}

TEST_P(PushableCharacter, TakesTheMomentumOfABullet) {
    CharacterScene scene({}, {.braking = 0, .pushable = true}, settings());
    scene.add_floor();
    scene.add({.shape = shape_of(Sphere{0.02F}),
               .position = {-9, 1, 0},
               .velocity = {400, 0, 0},
               .mass = 0.4F,
               .gravity_scale = 0,
               .bullet = true});
    scene.run(ticks(1.5));
    EXPECT_NEAR(scene.velocity().x, 160 / 80.4, 0.02);
}

/// Hangs the player by its centre, on a rope from a dynamic hook that is welded to the world.
JointId hang(CharacterScene& scene, DVec3 from) {
    const BodyId hook = scene.add({.shape = shape_of(Sphere{0.1F}), .position = from, .mass = 20});
    EXPECT_TRUE(scene.world.add_joint({.type = FixedJoint{from}, .a = hook}));
    const DVec3 center = scene.at() + DVec3{0, 0.9, 0};
    const Range rope{0, static_cast<float>(length(center - from))};
    return scene.world
        .add_joint(
            {.type = DistanceJoint{.anchor_a = center, .anchor_b = from, .limits = rope}, .a = scene.player, .b = hook})
        .value();
}

TEST_P(PushableCharacter, SwingsOnARopeAsAPendulum) {
    const double angle = 0.3, period = 2 * std::numbers::pi * std::sqrt(4 / earth_gravity) * (1 + angle * angle / 16);
    const DVec3 start{4 * std::sin(angle), -4 * std::cos(angle) - 0.9, 0};
    CharacterScene scene(start, {.pushable = true}, settings());
    hang(scene, {});
    scene.run(ticks(period / 2));
    EXPECT_THAT(scene.at(), is_at(-start.x, start.y, 0, 0.02));
    scene.run(ticks(1.5 * period));
    EXPECT_THAT(scene.at(), is_at(start.x, start.y, 0, 0.04));
}

TEST_P(PushableCharacter, SleepsOnARopeAndFallsWhenThatGoes) {
    CharacterScene scene({}, {.pushable = true}, settings());
    const JointId rope = hang(scene, {0, 4, 0});
    scene.run(ticks(2));
    EXPECT_TRUE(scene.state().asleep);
    ASSERT_TRUE(scene.world.remove_joint(rope));
    scene.run(ticks(1));
    EXPECT_THAT(scene.at(), is_at(0, -earth_gravity / 2, 0, 0.01));
}

TEST_P(PushableCharacter, AWinchLiftsItAndSetsItDown) {
    CharacterScene scene({}, {.pushable = true}, settings());
    scene.add_floor();
    const BodyId hook = scene.add({.shape = shape_of(Sphere{0.1F}), .position = {0, 4, 0}, .mass = 20});
    const JointId winch =
        scene.world
            .add_joint(
                {.type = SliderJoint{.anchor = {0, 4, 0}, .axis = {0, 1, 0}, .motor = Motor{0.25F, 5000}}, .a = hook})
            .value();
    ASSERT_TRUE(scene.world.add_joint(
        {.type = DistanceJoint{.anchor_a = {0, 1, 0}, .anchor_b = {0, 4, 0}, .limits = Range{0, 3}},
         .a = scene.player,
         .b = hook}));
    scene.run(ticks(2));
    EXPECT_NEAR(scene.at().y, 0.5, 0.02);
    EXPECT_FALSE(scene.state().grounded);
    ASSERT_TRUE(scene.world.set_motor(winch, {-0.5F, 5000}));
    scene.run(ticks(2));
    EXPECT_NEAR(scene.at().y, 0, 2e-3);
    EXPECT_TRUE(scene.state().grounded);
}

TEST_P(PushableCharacter, FieldsMoveItAsTheyMoveABodyOfItsMass) {
    CharacterScene scene({}, {.pushable = true}, settings());
    const BodyId twin = scene.add({.shape = shape_of(Sphere{0.3F}), .position = {0, 0.9, 0}, .mass = 80, .mask = 0});
    const BodyId plain = scene.add_character({0, 0, 5});
    ASSERT_TRUE(scene.world.add_field(Attractor{{10, 5, 0}, 400}));
    ASSERT_TRUE(scene.world.add_field(Drag{20}));
    scene.run(ticks(1));
    EXPECT_THAT(scene.at() - scene.world.state(twin).position, is_at(0, -0.9, 0, 1.0 / GetParam()));
    EXPECT_THAT(scene.world.state(plain).position, is_at(0, -earth_gravity / 2, 5, 1e-3));
}

TEST_P(PushableCharacter, ACrateThatHitsItOnARaftMovesBothWithMomentumKept) {
    CharacterScene scene({}, {.braking = 4, .pushable = true}, settings());
    const BodyId raft = scene.add({.shape = shape_of(Box{{5, 0.1F, 5}}), .position = {0, -0.1, 0}, .mass = 200});
    ASSERT_TRUE(scene.world.add_joint({.type = SliderJoint{.anchor = {}, .axis = {1, 0, 0}}, .a = raft}));
    const BodyId ram = scene.add({.shape = shape_of(Box{splat(0.3F)}),
                                  .position = {-2, 0.9, 0},
                                  .velocity = {4, 0, 0},
                                  .mass = 120,
                                  .gravity_scale = 0});
    scene.walk({}, ticks(3));
    for (const BodyId body : {raft, ram, scene.player})
        EXPECT_NEAR(scene.world.state(body).velocity.x, 480.0 / 400, 0.1) << body.slot;
    EXPECT_EQ(scene.airborne_ticks, 0);
}

/// A crowd of 50 that makes for a door 1.4 m wide in a wall at X = 0.
struct Crowd : CharacterScene {
    explicit Crowd(const WorldSettings& settings) : CharacterScene({20, 0, 0}, {}, settings) {
        add_floor();
        for (const double side : {-1, 1}) add_static(world, Box{{0.1F, 2, 5}}, {0, 2, side * 5.7});
        Rng rng(7);
        for (int i = 0; i < 50; ++i) {
            const DVec3 place{-1.5 - 0.8 * (i % 5), 0, 0.08 * (i - i % 5) * 2 - 3.6 + rng.between(0, 0.1F)};
            const Character walker{.acceleration = i % 2 == 0 ? std::optional(20.0F) : std::nullopt,
                                   .pushable = true,
                                   .contact_events = i % 3 == 0};
            people.push_back(add_character(place, walker));
        }
    }

    void step() {
        for (const BodyId person : people) {
            const Vec3 at = narrow(world.state(person).position);
            const Vec3 way = at.x < 0 ? normalized(Vec3{0.4F - at.x, 0, -at.z}) : Vec3{1, 0, 0};
            ASSERT_TRUE(world.move_character(person, way * 3));
        }
        world.step();
    }

    std::vector<BodyId> people;
};

TEST_P(PushableCharacter, ACrowdAtADoorNeitherExplodesNorOverlaps) {
    Crowd crowd(settings());
    double fastest = 0, nearest = 1, highest = 0;
    for (int i = 0; i < ticks(4); ++i) {
        crowd.step();
        std::vector<DVec3> places;
        for (const BodyId person : crowd.people) {
            const BodyState state = crowd.world.state(person);
            for (const DVec3 other : places) nearest = std::min(nearest, length(other - state.position));
            places.push_back(state.position);
            fastest = std::max(fastest, length(state.velocity)), highest = std::max(highest, state.position.y);
        }
    }
    EXPECT_LT(fastest, 2 * 3);
    EXPECT_GT(nearest, 0.57);
    EXPECT_LT(highest, 0.01);
    EXPECT_GT(std::ranges::count_if(crowd.people, [&](BodyId id) { return crowd.world.state(id).position.x > 0; }), 4);
}

TEST(PushableCrowd, GoesOnBitForBitAfterARestoreAndWithEitherBroadPhase) {
    Crowd crowd({}), other({.broad_phase = BroadPhase::Quadtree});
    for (Crowd* each : {&crowd, &other}) {
        each->add_truck(-6, 4);
        for (int i = 0; i < 45; ++i) each->step();
    }
    ASSERT_EQ(other.world.hash(), crowd.world.hash());
    bool exact = false;
    other.world = World::restore(crowd.world.save(), &exact).value();
    ASSERT_TRUE(exact);
    for (int i = 0; i < 30; ++i) {
        crowd.step(), other.step();
        ASSERT_EQ(other.world.hash(), crowd.world.hash()) << i;
        ASSERT_EQ(other.world.events().size(), crowd.world.events().size()) << i;
    }
}

INSTANTIATE_TEST_SUITE_P(Hz, PushableCharacter, testing::Values(20, 60, 240), testing::PrintToStringParamName());

}  // namespace
}  // namespace tumble::physics
