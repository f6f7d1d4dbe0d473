#include <cmath>

#include "server/physics/saved_world.hpp"
#include "tests/character/character_scene.hpp"

namespace tumble::physics {
namespace {

using CharacterEdits = AtTickRates;
using testing::HasSubstr;

Result<void> set_height(CharacterScene& scene, float height, float radius = 0.3F, float sole = 0) {
    return scene.redefine(scene.player, [&](BodyDef& def) {
        def.shape = shape_of(Capsule{{0, sole + radius, 0}, {0, sole + height - radius, 0}, radius});
    });
}

TEST_P(CharacterEdits, CrouchesAndStandsInMidStrideOnAnyGround) {
    for (const Motion motion : {Motion::Static, Motion::Kinematic, Motion::Dynamic}) {
        CharacterScene scene({}, {.acceleration = 4, .pushable = true, .contact_events = true}, settings());
        scene.add({.shape = shape_of(Plane{}), .position = {0, -1, 0}});
        scene.add({.shape = shape_of(Box{{9, 0.5F, 9}}), .motion = motion, .position = {0, -0.5, 0}});
        scene.run(3);
        scene.walk({2, 0, 0}, 0);
        for (int i = 0; i < 10; ++i) {
            ASSERT_TRUE(set_height(scene, i % 2 == 0 ? 1 : 1.8F));
            EXPECT_TRUE(scene.state().grounded);
            scene.run(ticks(0.1));
        }
        EXPECT_THAT(scene.at(), is_at(1.5, 0, 0, 5e-3));
        EXPECT_EQ(scene.airborne_ticks, 0);
        EXPECT_EQ(scene.count(EventKind::ContactBegin), 1);
        EXPECT_EQ(scene.count(EventKind::ContactEnd), 0);
    }
}

TEST(CharacterFit, StandsUpOnASlopeAgainstAWallWhereverItsOriginIs) {
    CharacterScene scene({0, 0.2, 0});
    add_static(scene.world, Plane{}, {}, rotation_by({0, 0, 40 * degree}));
    scene.add_wall(1);
    scene.walk({2, 0, 0}, 60);
    const DVec3 start = scene.at();
    for (const float sole : {0.0F, 0.4F}) {
        ASSERT_TRUE(set_height(scene, 1, 0.3F, sole));
        scene.run(30);
        ASSERT_TRUE(set_height(scene, 1.8F));
        scene.walk({2, 0, 0}, 5);
        EXPECT_THAT(scene.at() - start, is_at(0, 0, 0, 3e-3));
        EXPECT_EQ(scene.airborne_ticks, 0);
    }
}

TEST(CharacterFit, DoesNotStandUpUnderWhatItCannotShift) {
    const ShapeRef beam = shape_of(Box{{2, 0.2F, 2}});
    const std::vector<std::pair<BodyDef, std::string>> cases{
        {{.shape = beam, .motion = Motion::Static}, "static"},
        {{.shape = beam, .motion = Motion::Kinematic}, "kinematic"},
        {{.shape = beam, .mass = 200, .gravity_scale = 0}, "heavy"},
        {{.shape = shape_of(Sphere{0.2F}), .gravity_scale = 0, .character = Character{}}, "character"},
        {{.shape = beam, .mass = 5, .gravity_scale = 0}, ""},
        {{.shape = beam, .motion = Motion::Static, .trigger = true}, ""},
        {{.shape = beam, .motion = Motion::Static, .mask = 2}, ""},
        {{.shape = beam, .motion = Motion::Static, .one_way = {0, 1, 0}}, ""}};
    for (auto [def, cause] : cases) {
        CharacterScene scene;
        scene.add_floor();
        ASSERT_TRUE(set_height(scene, 1));
        def.position = {0, 1.3, 0};
        scene.add(def);
        scene.run(5);
        const std::uint64_t hash = scene.world.hash();
        const Result<void> stood = set_height(scene, 1.8F);
        ASSERT_EQ(stood.has_value(), cause.empty()) << cause;
        if (stood) continue;
        EXPECT_EQ(stood.error().field, "shape");
        EXPECT_THAT(stood.error().problem, HasSubstr(cause));
        EXPECT_EQ(scene.world.hash(), hash);
    }
}

TEST_P(CharacterEdits, GoesLimpWithItsVelocityAndGetsUpAgain) {
    const Character hero{.braking = 5, .pushable = true, .contact_events = true};
    CharacterScene scene({}, hero, settings());
    scene.add_floor();
    scene.walk({3, 0, 0}, ticks(0.5));
    ASSERT_TRUE(scene.redefine(scene.player, [](BodyDef& def) {
        def.character.reset(), def.motion = Motion::Dynamic, def.mass = 80, def.angular_damping = 2;
    }));
    EXPECT_NEAR(scene.state().velocity.x, 3, 1e-3);
    scene.run(ticks(5));
    ASSERT_NEAR(scene.at().y, 0.3, 0.05);
    ASSERT_TRUE(scene.redefine(scene.player, [&](BodyDef& def) {
        def.character = hero, def.motion = Motion::Kinematic, def.mass.reset(), def.rotation = {};
    }));
    scene.walk({0, 0, 1}, ticks(1));
    EXPECT_NEAR(scene.at().y, 0, 2e-3);
    EXPECT_TRUE(scene.state().grounded);
    EXPECT_EQ(scene.count(EventKind::ContactBegin), scene.count(EventKind::ContactEnd) + 1);
}

TEST_P(CharacterEdits, BecomingPushableTakesEffectAtOnce) {
    for (const bool pushable : {true, false}) {
        CharacterScene scene({}, {.pushable = !pushable}, settings());
        scene.add_floor();
        scene.add_wall(1);
        scene.run(5);
        ASSERT_TRUE(scene.redefine(scene.player, [&](BodyDef& def) { def.character->pushable = pushable; }));
        const BodyId truck = scene.add_truck(-1, 3);
        scene.run(ticks(1));
        EXPECT_NEAR(scene.at().x, pushable ? 0.7 : 0, 0.01);
        // The solver's contacts are springs, which give a pinned body back a few percent of its speed.
        EXPECT_NEAR(scene.world.state(truck).velocity.x, 0, 0.07 * 3);
    }
}

TEST(CharacterSaving, ASlideGoesOnWithoutTheCache) {
    CharacterScene scene({}, {.acceleration = 3, .braking = 2});
    scene.add_floor();
    scene.walk({0, 0, 4}, 30);
    ASSERT_TRUE(scene.world.apply_impulse(scene.player, {400, 0, 0}));
    scene.run(10);
    SavedWorld saved = scene.world.save();
    saved.cache.clear();
    CharacterScene restored = scene;
    restored.world = World::restore(saved).value();
    scene.run(60), restored.run(60);
    EXPECT_THAT(restored.at() - scene.at(), is_at(0, 0, 0, 1e-4));
}

INSTANTIATE_TEST_SUITE_P(Hz, CharacterEdits, testing::Values(20, 60, 240), testing::PrintToStringParamName());

}  // namespace
}  // namespace tumble::physics
