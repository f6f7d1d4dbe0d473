#include <cmath>
#include <functional>

#include "server/physics/saved_world.hpp"
#include "tests/character/character_scene.hpp"

namespace tumble::physics {
namespace {

using CharacterEvents = AtTickRates;
using enum EventKind;

TEST_P(CharacterEvents, ALandingBeginsOneTouchThatLastsUntilAJump) {
    for (const bool pushable : {false, true}) {
        CharacterScene scene({0, 2, 0}, {.pushable = pushable, .contact_events = true}, settings());
        const BodyId hills =
            add_static(scene.world, extruded({{-2, 0, 0}, {1, 0, 0}, {2, 0.5F, 0}, {3, 0, 0}, {9, 0, 0}}));
        scene.run(ticks(2));
        ASSERT_EQ(scene.events.size(), 1U);
        const Event landing = scene.events[0];
        EXPECT_THAT(landing.normal, is_at(0, -1, 0, 1e-3));
        EXPECT_THAT(landing.point, is_at(0, 0, 0, 2e-3));
        EXPECT_NEAR(landing.speed, std::sqrt(4 * earth_gravity), earth_gravity / GetParam());
        EXPECT_NEAR(landing.impulse, 80 * landing.speed, 0.1);
        scene.walk({3, 0, 0}, ticks(2));
        scene.walk({}, ticks(1));
        EXPECT_EQ(scene.events.size(), 1U);
        scene.walk({}, ticks(1.5), 4);
        EXPECT_EQ(scene.count(ContactEnd, hills), 1);
        EXPECT_EQ(scene.count(ContactBegin, hills), 2);
    }
}

TEST_P(CharacterEvents, AWallThatItSlidesAlongIsOneTouch) {
    CharacterScene scene({}, {.acceleration = 30, .contact_events = true}, settings());
    scene.add_floor();
    const BodyId wall = scene.add_wall(1);
    scene.walk({2, 0, 2}, ticks(2));
    scene.walk({}, ticks(1));
    EXPECT_EQ(scene.count(ContactBegin, wall), 1);
    EXPECT_EQ(scene.count(ContactEnd, wall), 0);
    EXPECT_NEAR(scene.events.back().speed, 2, 1e-3);
    scene.walk({-1, 0, 0}, ticks(0.5));
    EXPECT_EQ(scene.count(ContactEnd, wall), 1);
}

TEST_P(CharacterEvents, AtRestItHearsOfWhatComesToIt) {
    CharacterScene scene({}, {.contact_events = true}, settings());
    scene.add_floor();
    const BodyId visitor = scene.add_character({0, 0, 2});
    const BodyId bar = scene.add_kinematic(Box{splat(0.1F)}, {-2.4, 1, 0}, {1, 0, 0});
    ASSERT_TRUE(scene.world.move_character(visitor, {0, 0, -3}));
    scene.run(ticks(1));
    EXPECT_EQ(scene.count(ContactBegin, visitor), 1);
    ASSERT_TRUE(scene.world.remove_body(visitor));
    scene.run(ticks(2));
    EXPECT_EQ(scene.count(ContactEnd, visitor), 1);
    EXPECT_EQ(scene.count(ContactBegin, bar), 1);
    EXPECT_EQ(scene.events.size(), 4U);
}

TEST(CharacterEventPairs, EveryWayOfPartingGivesOneEnd) {
    const std::vector<std::function<Result<void>(CharacterScene&, BodyId)>> partings{
        [](CharacterScene& s, BodyId) { return s.world.remove_body(s.player); },
        [](CharacterScene& s, BodyId floor) { return s.world.remove_body(floor); },
        [](CharacterScene& s, BodyId) { return s.world.edit_body(s.player, {.enabled = false}); },
        [](CharacterScene& s, BodyId) { return s.world.edit_body(s.player, {.position = DVec3{0, 9, 0}}); },
        [](CharacterScene& s, BodyId floor) { return s.world.edit_body(floor, {.position = DVec3{0, -9, 0}}); },
        [](CharacterScene& s, BodyId) { return s.redefine(s.player, [](BodyDef& def) { def.mask = 0; }); },
        [](CharacterScene& s, BodyId) { return s.redefine(s.player, [](BodyDef& def) { def.character.reset(); }); },
        [](CharacterScene& s, BodyId) {
            return s.redefine(s.player, [](BodyDef& def) { def.character = Character{}; });
        }};
    for (std::size_t i = 0; i < 4 * partings.size(); ++i) {
        CharacterScene scene({}, {.pushable = i % 2 == 0, .contact_events = true});
        const BodyId floor = scene.add_floor();
        scene.run(5);
        SavedWorld saved = scene.world.save();
        if (i % 4 < 2) saved.cache.clear();
        scene.world = World::restore(saved).value();
        scene.run(5);
        EXPECT_EQ(scene.events.size(), 1U) << i;
        ASSERT_TRUE(partings[i / 4](scene, floor));
        for (int tick = 0; tick < 5; ++tick) {
            scene.world.step();
            scene.events.insert(scene.events.end(), scene.world.events().begin(), scene.world.events().end());
        }
        EXPECT_EQ(scene.count(ContactBegin), 1) << i;
        EXPECT_EQ(scene.count(ContactEnd), 1) << i;
    }
}

TEST(CharacterEventPairs, APushableCharacterHasNoneWithSceneryUnlessItAsks) {
    CharacterScene scene({}, {.pushable = true});
    const BodyId floor = scene.add_floor(), wall = scene.add_wall(1), truck = scene.add_truck(-1, 10);
    scene.run(60);
    EXPECT_EQ(scene.count(ContactBegin, floor) + scene.count(ContactBegin, wall), 0);
    EXPECT_GE(scene.count(ContactBegin, truck), 1);
}

TEST(CharacterContacts, ListItsGroundWithItsWeightAndAWallFromEitherSide) {
    CharacterScene scene;
    const BodyId floor = scene.add_floor(), wall = scene.add_wall(1);
    scene.walk({2, 0, 0}, 60);
    const std::vector<ContactPoint> points = scene.world.contacts(scene.player).value();
    ASSERT_EQ(points.size(), 2U);
    EXPECT_EQ(points[0].body, floor);
    EXPECT_THAT(points[0].point, is_at(0.7, 0, 0, 2e-3));
    EXPECT_NEAR(points[0].impulse, 80 * earth_gravity / 60, 1e-3);
    EXPECT_THAT(points[1].normal, is_at(-1, 0, 0, 1e-4));
    const std::vector<ContactPoint> of_wall = scene.world.contacts(wall).value();
    ASSERT_EQ(of_wall.size(), 1U);
    EXPECT_EQ(of_wall[0].body, scene.player);
    EXPECT_THAT(of_wall[0].normal, is_at(1, 0, 0, 1e-4));
}

INSTANTIATE_TEST_SUITE_P(Hz, CharacterEvents, testing::Values(20, 60, 240), testing::PrintToStringParamName());

}  // namespace
}  // namespace tumble::physics
