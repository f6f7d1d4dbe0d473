#include <hwy/targets.h>
#include <tbb/global_control.h>

#include "tests/physics/random_scene.hpp"

namespace tumble::physics {
namespace {

/// Runs with edits along the way, and returns every hash and event.
std::vector<std::uint64_t> history(World& world, int ticks, Workers& workers) {
    Rng rng(3);
    std::vector<std::uint64_t> seen;
    for (int tick = 0; tick < ticks; ++tick) {
        apply_random_edit(world, rng);
        world.step(workers);
        for (const Event& event : world.events()) {
            seen.insert(seen.end(),
                        {static_cast<std::uint64_t>(event.kind), event.a.slot, event.b.slot, event.b.generation,
                         std::bit_cast<std::uint32_t>(event.impulse), std::bit_cast<std::uint64_t>(event.point.x)});
        }
        seen.push_back(world.hash());
    }
    return seen;
}

std::vector<std::uint64_t> history(World& world, int ticks) {
    Workers single_thread;
    return history(world, ticks, single_thread);
}

std::vector<std::uint64_t> mixed_scene_history(int count, BroadPhase broad_phase = BroadPhase::Bvh) {
    TestScene scene({.broad_phase = broad_phase});
    add_mixed_scene(scene, count);
    return history(scene.world, 100);
}

TEST(Determinism, ThreadsDoNotChangeTheResult) {
    constexpr int threads = 4, bodies = 1500;
    // By default oneTBB allows one thread for each core, so on one core this would compare two serial runs.
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    Workers workers(threads);
    ASSERT_EQ(workers.threads(), threads);

    TestScene scene;
    add_mixed_scene(scene, bodies);
    EXPECT_TRUE(history(scene.world, 100, workers) == mixed_scene_history(bodies));
    EXPECT_GT(workers.offloaded_ranges(), 0) << "no other thread took part";
}

TEST(Determinism, TheBroadPhaseDoesNotChangeTheResult) {
    EXPECT_TRUE(mixed_scene_history(300, BroadPhase::Quadtree) == mixed_scene_history(300));
}

TEST(Determinism, TheSimdWidthDoesNotChangeTheResult) {
    const std::vector<std::uint64_t> widest = mixed_scene_history(300);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(mixed_scene_history(300) == widest) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Determinism, AnotherSceneHasAnotherHash) {
    EXPECT_NE(mixed_scene_history(20).back(), mixed_scene_history(21).back());
}

TEST(Determinism, ARestoredWorldGoesOnAsAnUnbrokenOne) {
    TestScene scene, used;
    add_mixed_scene(scene, 200);
    add_mixed_scene(used, 50);
    history(used.world, 30);
    for (int round = 0; round < 4; ++round) {
        history(scene.world, 17);
        must(scene.world.remove_body(scene.world.bodies().back()));  // Its events are still to come.
        World fresh = scene.world;
        used.world = scene.world;
        const std::vector<std::uint64_t> unbroken = history(scene.world, 25);
        EXPECT_TRUE(history(fresh, 25) == unbroken);
        EXPECT_TRUE(history(used.world, 25) == unbroken);
    }
}

}  // namespace
}  // namespace tumble::physics
