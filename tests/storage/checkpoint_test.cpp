#include <csignal>

#include <sys/resource.h>

#include "server/assets/scene_file.hpp"
#include "server/storage/stored_worlds.hpp"
#include "tests/storage/server_instance.hpp"

namespace tumble::test {
namespace {

using server::FileKind;
using server::Simulation;

void expect_same_simulation(const Simulation& a, const Simulation& b) {
    ASSERT_EQ(a.hash(), b.hash());
    ASSERT_EQ(a.bodies(), b.bodies());
    ASSERT_EQ(a.joints(), b.joints());
    for (const BodyId body : a.bodies()) EXPECT_TRUE(a.info(body) == b.info(body)) << a.info(body).name;
    for (const JointId joint : a.joints()) EXPECT_TRUE(a.info(joint) == b.info(joint));
    EXPECT_EQ(a.values(), b.values());
    EXPECT_TRUE(a.script() == b.script());
}

TEST(StoredForm, EveryGallerySceneGoesOnBitForBit) {
    std::vector<server::Scene> scenes{busy_scene()};
    for (const std::string& name : server::gallery_names()) scenes.push_back(server::gallery_scene(name).value());
    physics::Workers workers;
    for (const server::Scene& scene : scenes) {
        const auto sim = Simulation::create(scene, {.resettable = true}).value();
        server::WorldCopy copy;
        const auto store_and_rebuild = [&] {
            sim->prepare(copy.sim);
            sim->copy_to(copy.sim);
            server::Buffer bytes;
            EXPECT_TRUE(append_block(bytes, describe_world(copy)));
            constexpr std::size_t header = 24;
            const server::Block block{
                server::BlockKind::StoredWorld, sim->tick(), {bytes.begin() + header, bytes.end()}};
            server::RebuiltWorld rebuilt = rebuild_world(read_stored_world(block).value(), sim->limits()).value();
            EXPECT_TRUE(rebuilt.exact);
            return std::move(rebuilt.world.sim);
        };
        // Each round changes the set of bodies in another way, since a copy takes only the slots that have changed.
        const auto edit_and_step = [&](Simulation& target, int round) {
            if (round == 0) target.apply(Spawn{ball("mine", {0, 30, 0})}, PlayerId{7});
            if (round == 1) target.apply(SetData{"mine", "red"}, PlayerId{7});
            if (round == 2) target.remove_player(PlayerId{7});
            if (round == 3) target.reset();
            for (int tick = 0; tick < (scene.bodies.size() < 100 ? 70 : 8); ++tick) target.step(workers);
        };
        for (int round = 0; round < 5; ++round) {
            const std::unique_ptr<Simulation> restored = store_and_rebuild();
            edit_and_step(*sim, round);
            edit_and_step(*restored, round);
            expect_same_simulation(*sim, *restored);
        }
    }
}

using Checkpointing = Stored;

TEST_F(Checkpointing, ACrashLosesNoMoreThanTheInterval) {
    Tick reached = 0;
    for (const Duration lived : {300ms, 950ms, 1050ms, 2500ms, 3950ms}) {
        const auto instance = start(busy_scene());
        EXPECT_LE(reached - instance->main().tick, 60U);
        instance->run(lived);
        reached = instance->main().tick;
    }
    EXPECT_GT(reached, 300U);
    EXPECT_EQ(files("worlds/main").size(), 3U);
}

TEST_F(Checkpointing, AStopLosesNothingAndAPauseLasts) {
    auto instance = start(busy_scene());
    Seat& admin = join_as_admin(instance->rig);
    instance->run(1500ms);
    admin.await(admin.client.control_world({.action = WorldAction::Pause}));
    instance->run(500ms);
    const auto world = admin.world();
    const Tick tick = instance->main().tick;
    instance->stop();
    instance.reset();

    instance = start();
    const Seat& seat = instance->enter({});
    instance->run(500ms);
    EXPECT_TRUE(seat.world() == world);
    EXPECT_EQ(std::tuple(instance->main().tick, instance->main().paused), std::tuple(tick, true));
    EXPECT_EQ(seat.client.replica().values().at("phase"), "one");
}

TEST_F(Checkpointing, TwoServersCannotShareAFolder) {
    auto instance = start();
    EXPECT_THAT(refusal(), HasSubstr("is in use by another server"));
    instance.reset();
    EXPECT_EQ(refusal(), "");
}

TEST_F(Checkpointing, EveryWorldComesBackButADeletedOne) {
    settings.limits.empty_world_seconds = 1;
    auto instance = start();
    server::WorldRegistry& worlds = instance->rig.host.worlds();
    const auto simulation = [&](server::Scene scene) {
        return server::Simulation::create(std::move(scene), simulation_limits(settings.limits)).value();
    };
    for (const char* name : {"Main", "a..b", "gone", "again"}) ASSERT_TRUE(worlds.add(name, simulation({})));
    ASSERT_TRUE(worlds.add("empty", simulation({}), false));
    instance->run(1500ms);
    worlds.remove("gone");
    worlds.remove("again");
    ASSERT_TRUE(worlds.add("again", simulation(scene_with_floor())));
    instance->run(100ms);
    instance.reset();

    std::vector<std::string> folders;
    for (const fs::path& path : files("worlds")) folders.push_back(path.filename());
    EXPECT_THAT(folders, testing::ElementsAre("%4Dain", "a%2E%2Eb", "again", "main"));
    std::map<std::string, std::uint32_t> bodies;
    for (const WorldInfo& world : start()->rig.host.worlds().list()) bodies[world.name] = world.bodies;
    EXPECT_EQ(bodies, (decltype(bodies){{"Main", 0}, {"a..b", 0}, {"again", 1}, {"main", 1}}));
}

TEST_F(Checkpointing, OneFromAnotherEngineOpensWithoutItsCache) {
    auto instance = start(busy_scene());
    instance->run(500ms);
    instance->stop();
    instance.reset();
    const std::uint64_t hash = open()->restored.worlds.at(0).sim->hash();
    edit_file(files("worlds/main").back(), FileKind::Checkpoint, [](server::StoredWorld& world) {
        ++world.engine;
        world.cache = {1, 2, 3};
    });
    EXPECT_EQ(open()->restored.worlds.at(0).sim->hash(), hash);
    instance = start();
    EXPECT_THAT(instance->rig.logged, HasSubstr("without its solver's cache"));
    instance->run(3s);
    EXPECT_TRUE(instance->enter({}).sees("late"));
}

TEST_F(Checkpointing, AFullDiskIsReportedOnceAndTheWorldGoesOn) {
    const auto instance = start(busy_scene());
    instance->run(500ms);
    const std::vector<fs::path> before = files("worlds/main");

    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full{100, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    instance->run(3s);
    setrlimit(RLIMIT_FSIZE, &usual);

    EXPECT_GE(instance->main().tick, 209U);
    EXPECT_EQ(files("worlds/main"), before);
    EXPECT_EQ(instance->rig.host.counters().checkpoint_failures, 3U);
    const std::string& log = instance->rig.logged;
    const std::string failed = "checkpointing world \"main\" failed: cannot write ";
    EXPECT_THAT(log, HasSubstr(failed));
    EXPECT_EQ(log.find(failed), log.rfind(failed));
    EXPECT_THAT(log, HasSubstr("recording world \"main\" failed"));

    instance->run(2s);
    EXPECT_THAT(log, HasSubstr("checkpointing world \"main\" works again"));
    EXPECT_THAT(log, HasSubstr("recording world \"main\" works again"));
    EXPECT_EQ(files("recordings/main").size(), 2U);
}

}  // namespace
}  // namespace tumble::test
