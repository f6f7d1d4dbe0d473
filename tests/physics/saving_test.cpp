#include <map>

#include "server/physics/saved_world.hpp"
#include "server/physics/simd.hpp"
#include "tests/physics/random_scene.hpp"

namespace tumble::physics {
namespace {

/// Steps with edits along the way, and returns every hash, event and changed body.
std::vector<std::uint64_t> future_of(World& world, int ticks) {
    Rng rng(static_cast<std::uint32_t>(world.tick()));
    std::vector<std::uint64_t> seen{world.hash()};
    for (int tick = 0; tick < ticks; ++tick) {
        if (rng.one_in(3)) apply_random_edit(world, rng);
        world.step();
        for (const Event& event : world.events()) {
            seen.insert(seen.end(), {static_cast<std::uint64_t>(event.kind), event.a.slot, event.b.slot,
                                     std::bit_cast<std::uint32_t>(event.impulse)});
        }
        for (const BodyId body : world.changed_bodies()) seen.push_back(body.slot);
        seen.push_back(world.hash());
    }
    return seen;
}

/// Adds the mixed scene, a character and every kind of field.
void add_everything(TestScene& scene, int count) {
    add_mixed_scene(scene, count);
    const BodyId walker = scene.add({.shape = shape(Capsule{{0, -0.5F, 0}, {0, 0.5F, 0}, 0.3F}),
                                     .position = {-5, 2.5, 5},
                                     .character = Character{}});
    must(scene.world.move_character(walker, {1, 0, -1}));
    const BodyId bob = scene.add({.shape = ball(0.3F), .position = {0, 9, 0}});
    must(scene.world.add_field(Spring{bob, {0, 10, 0}, 2000, 5}));
    must(scene.world.add_field(Attractor{{0, 30, 0}, 100}));
    must(scene.world.add_field(Drag{0.5}));
}

void expect_exact_restores(World& world, int rounds, int ticks) {
    for (int round = 0; round < rounds; ++round) {
        bool exact = false;
        World restored = must(World::restore(world.save(), &exact));
        EXPECT_TRUE(exact);
        ASSERT_TRUE(future_of(restored, ticks) == future_of(world, ticks)) << "round " << round;
    }
}

TEST(Saving, ARestoredWorldGoesOnBitForBit) {
    for (const BroadPhase broad_phase : {BroadPhase::Bvh, BroadPhase::Quadtree}) {
        TestScene scene({.broad_phase = broad_phase});
        add_everything(scene, 150);
        expect_exact_restores(scene.world, 12, 23);
    }
}

TEST(Saving, SoDoesAFlatWorldThatFallsAsleep) {
    TestScene scene({.dimensions = 2});
    scene.add_floor();
    for (int i = 0; i < 30; ++i) scene.add({.shape = cube(0.5F), .position = {i % 10 * 2.0, 0.5 + i / 10 % 3, 0}});
    scene.run(90);
    ASSERT_TRUE(scene[scene.world.bodies().back()].asleep);
    expect_exact_restores(scene.world, 8, 20);
}

// Recordings and caches are trusted to be exact whenever the version is the same.
TEST(Saving, TheEngineVersionRisesWithAnyChangeOfResults) {
    TestScene scene;
    add_everything(scene, 150);
    future_of(scene.world, 120);
    EXPECT_EQ(std::tuple(engine_version, scene.world.hash(), scene.world.save().cache.size()),
              std::tuple(2U, 16650487318533462831U, 95270U))
        << "raise engine_version, and put the new numbers here";
}

TEST(Saving, WithoutItsCacheAStackStandsAndNoTouchBeginsTwice) {
    TestScene scene;
    scene.add_floor();
    scene.add({.shape = cube(3), .motion = Motion::Static, .trigger = true});
    BodyId top;
    for (int i = 0; i < 5; ++i) top = scene.add({.shape = cube(0.5F), .position = {0, 0.5 + i, 0}});
    scene.run(120);
    SavedWorld saved = scene.world.save();
    saved.cache.clear();

    bool exact = true;
    scene.world = must(World::restore(saved, &exact));
    EXPECT_FALSE(exact);
    scene.events.clear();
    scene.run(120);
    EXPECT_TRUE(near(scene[top].position, {0, 4.5, 0}, 0.01));
    EXPECT_TRUE(scene[top].asleep);
    EXPECT_THAT(scene.kinds(), testing::IsEmpty());
    must(scene.world.remove_body(top));
    scene.run(1);
    EXPECT_THAT(scene.kinds(), testing::ElementsAre(EventKind::ContactEnd));
}

TEST(Saving, ADescriptionThatMakesNoSenseIsRefusedByName) {
    TestScene scene;
    add_everything(scene, 10);
    const auto refusal = [&](const auto& spoil) {
        SavedWorld saved = scene.world.save();
        spoil(saved);
        const Result<World> world = World::restore(saved);
        return world ? "" : world.error().field;
    };
    EXPECT_EQ(refusal([](SavedWorld& w) { w.bodies[1].id = w.bodies[0].id; }), "bodies");
    EXPECT_EQ(refusal([](SavedWorld& w) { w.vacant_joints = {{4'000'000'000, 1}}; }), "joints");
    EXPECT_EQ(refusal([](SavedWorld& w) { w.bodies[8].def.velocity.x = 1e30; }), "bodies[8].velocity");
    EXPECT_EQ(refusal([](SavedWorld& w) { w.joints[0].a.body = {99, 1}; }), "joints[0].a");
    EXPECT_EQ(refusal([](SavedWorld& w) { w.pushes = {{w.bodies[0].id}}; }), "pushes[0].body");
    EXPECT_EQ(refusal([](SavedWorld& w) { w.touches = {{w.bodies[0].id, {99, 1}}}; }), "touches[0]");
}

TEST(Saving, ADamagedCacheIsIgnoredOrHarmless) {
    TestScene scene;
    add_everything(scene, 12);
    scene.run(70);
    const SavedWorld whole = scene.world.save();
    std::mt19937 random(1);
    std::map<bool, int> outcomes;
    for (int round = 0; round < 1500; ++round) {
        SavedWorld saved = whole;
        for (int i = 0; i < 3; ++i) saved.cache[random() % saved.cache.size()] = static_cast<std::uint8_t>(random());
        bool exact = false;
        World world = must(World::restore(saved, &exact));
        for (int tick = 0; tick < 3; ++tick) world.step();
        ++outcomes[exact];
    }
    EXPECT_GT(outcomes[false], 0);
    EXPECT_GT(outcomes[true], 0);
}

TEST(Simd, TheWidthCanBeLimited) {
    const std::size_t widest = simd_width();
    limit_simd_width(4);
    EXPECT_LE(simd_width(), 4U);
    limit_simd_width(widest);
    EXPECT_EQ(simd_width(), widest);
}

}  // namespace
}  // namespace tumble::physics
