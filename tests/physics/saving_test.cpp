#include <map>

#include "server/physics/saved_world.hpp"
#include "server/physics/simd.hpp"
#include "tests/physics/random_scene.hpp"

namespace tumble::physics {
namespace {

/// Steps with edits along the way, and returns every hash, event and changed body.
std::vector<std::uint64_t> future_of(World& world, int ticks) {
    Dice dice(static_cast<std::uint32_t>(world.tick()));
    std::vector<std::uint64_t> seen{world.hash()};
    for (int tick = 0; tick < ticks; ++tick) {
        if (dice.one_in(3)) meddle(world, dice);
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

/// The jumble, with a character and every kind of field.
void add_everything(Stage& stage, int count) {
    add_jumble(stage, count);
    const BodyId walker = stage.add({.shape = shape(Capsule{{0, -0.5F, 0}, {0, 0.5F, 0}, 0.3F}),
                                     .position = {-5, 2.5, 5},
                                     .character = Character{}});
    must(stage.world.move_character(walker, {1, 0, -1}));
    const BodyId bob = stage.add({.shape = ball(0.3F), .position = {0, 9, 0}});
    must(stage.world.add_field(Spring{bob, {0, 10, 0}, 2000, 5}));
    must(stage.world.add_field(Attractor{{0, 30, 0}, 100}));
    must(stage.world.add_field(Drag{0.5}));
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
        Stage stage({.broad_phase = broad_phase});
        add_everything(stage, 150);
        expect_exact_restores(stage.world, 12, 23);
    }
}

TEST(Saving, SoDoesAFlatWorldThatFallsAsleep) {
    Stage stage({.dimensions = 2});
    stage.add_floor();
    for (int i = 0; i < 30; ++i) stage.add({.shape = cube(0.5F), .position = {i % 10 * 2.0, 0.5 + i / 10 % 3, 0}});
    stage.run(90);
    ASSERT_TRUE(stage[stage.world.bodies().back()].asleep);
    expect_exact_restores(stage.world, 8, 20);
}

// Recordings and caches are trusted to be exact whenever the version is the same.
TEST(Saving, TheEngineVersionRisesWithAnyChangeOfResults) {
    Stage stage;
    add_everything(stage, 150);
    future_of(stage.world, 120);
    EXPECT_EQ(std::tuple(engine_version, stage.world.hash(), stage.world.save().cache.size()),
              std::tuple(2U, 2908993995632697469U, 80994U))
        << "raise engine_version, and put the new numbers here";
}

TEST(Saving, WithoutItsCacheAStackStandsAndNoTouchBeginsTwice) {
    Stage stage;
    stage.add_floor();
    stage.add({.shape = cube(3), .motion = Motion::Static, .trigger = true});
    BodyId top;
    for (int i = 0; i < 5; ++i) top = stage.add({.shape = cube(0.5F), .position = {0, 0.5 + i, 0}});
    stage.run(120);
    SavedWorld saved = stage.world.save();
    saved.cache.clear();

    bool exact = true;
    stage.world = must(World::restore(saved, &exact));
    EXPECT_FALSE(exact);
    stage.events.clear();
    stage.run(120);
    EXPECT_TRUE(near(stage[top].position, {0, 4.5, 0}, 0.01));
    EXPECT_TRUE(stage[top].asleep);
    EXPECT_THAT(stage.kinds(), testing::IsEmpty());
    must(stage.world.remove_body(top));
    stage.run(1);
    EXPECT_THAT(stage.kinds(), testing::ElementsAre(EventKind::ContactEnd));
}

TEST(Saving, ADescriptionThatMakesNoSenseIsRefusedByName) {
    Stage stage;
    add_everything(stage, 10);
    const auto refusal = [&](const auto& spoil) {
        SavedWorld saved = stage.world.save();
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
    Stage stage;
    add_everything(stage, 12);
    stage.run(70);
    const SavedWorld whole = stage.world.save();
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
