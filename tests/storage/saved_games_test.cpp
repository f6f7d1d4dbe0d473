// No restart loses a game: rules that cannot save fail the checkpoint, and rules that cannot resume stop the start.

#include <csignal>

#include "tests/storage/server_instance.hpp"

namespace tumble::test {
namespace {

/// Counts ticks in its state and in the world, and fails when the test says so.
class Counter final : public server::Rules {
public:
    struct Faults {
        bool save = false;
        bool resume = false;
    };

    explicit Counter(const Faults& faults) : faults_(faults) {}

private:
    void tick(server::Game& game) override { game.apply(SetValue{"ticks", std::to_string(++ticks_)}); }

    std::string save() override {
        if (faults_.save) throw std::runtime_error("no words for it");
        return std::to_string(ticks_);
    }

    void resume(server::Game& game, std::string_view saved) override {
        EXPECT_EQ(game.values().at("ticks"), saved) << "the rules and the world are from one moment";
        game.apply(SetValue{"resumed", "yes"});
        if (faults_.resume) throw std::runtime_error("half way");
        ticks_ = std::stoi(std::string(saved));
    }

    const Faults& faults_;
    int ticks_ = 0;
};

class SavedGames : public Stored {
protected:
    [[nodiscard]] std::map<fs::path, server::Buffer> contents() const {
        std::map<fs::path, server::Buffer> found;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path()))
            found[entry.path()] = entry.is_directory() ? server::Buffer{} : bytes_in(entry.path());
        return found;
    }

    /// Returns why the server does not start, and expects that it changed nothing.
    [[nodiscard]] std::string start_error() const {
        const auto before = contents();
        try {
            (void)start();
        } catch (const std::runtime_error& error) {
            EXPECT_TRUE(contents() == before);
            return error.what();
        }
        return "";
    }

    void play_and_stop(const server::Scene& scene = scene_with_floor()) const {
        const auto instance = start(scene);
        instance->run(1500ms);
        instance->stop();
    }

    static server::Scene scripted_scene(const std::string& source) {
        server::Scene scene = scene_with_floor({ball("old", {0, 3, 0})});
        scene.script = {"game.lua", source};
        return scene;
    }

    /// The real server, on the test's folder.
    [[nodiscard]] std::vector<std::string> flags(const std::string& source) const {
        scripts_.write("game.lua", source);
        return {"--data-dir", folder.path(), "--scene", scripts_.write("scene.json", R"({"rules": "game.lua"})")};
    }

    void use_counters() {
        settings.rules = [this](const std::string& world) {
            return std::make_unique<Counter>(world == "main" ? faults : no_faults_);
        };
    }

    Counter::Faults faults;

private:
    Counter::Faults no_faults_;
    TemporaryFolder scripts_;
};

TEST_F(SavedGames, AFailedSaveIsAFailedCheckpoint) {
    use_counters();
    auto instance = start();
    instance->run(1500ms);
    const std::vector<fs::path> good = files("worlds/main");
    faults.save = true;
    instance->run(3s);
    EXPECT_EQ(instance->rig.host.counters().checkpoint_failures, 3U);
    EXPECT_THAT(instance->rig.logged,
                HasSubstr("checkpointing world \"main\" failed: the rules cannot save: no words for it"));
    instance->stop();
    EXPECT_EQ(instance->rig.host.counters().checkpoint_failures, 4U);
    EXPECT_EQ(files("worlds/main"), good);
    instance.reset();

    instance = start();
    EXPECT_NEAR(static_cast<double>(instance->main().tick), 60, 1);
    instance->run(1500ms);
    faults.save = false;
    instance->run(1s);
    EXPECT_THAT(instance->rig.logged, HasSubstr("checkpointing world \"main\" works again"));
}

TEST_F(SavedGames, AFailedResumeInCppStopsTheStartAndChangesNothing) {
    use_counters();
    auto instance = start();
    // This world is restored before the one that fails, and its damaged checkpoint would be set aside.
    const server::SimulationLimits limits = simulation_limits(settings.limits);
    ASSERT_TRUE(instance->rig.host.worlds().add("first", server::Simulation::create({}, limits).value()));
    instance->run(2500ms);
    instance.reset();
    fs::resize_file(files("worlds/first").back(), 100);

    faults.resume = true;
    EXPECT_EQ(start_error(), "cannot restore world \"main\": the rules cannot resume: half way");
    faults.resume = false;
    EXPECT_EQ(start()->enter({}).client.replica().values().at("resumed"), "yes");
}

TEST_F(SavedGames, AFailedResumeInLuaStopsTheStartAndChangesNothing) {
    play_and_stop(scripted_scene("function rules.resume() world.despawn('old')\nerror('half way') end"));
    EXPECT_EQ(start_error(), "cannot restore world \"main\": the rules cannot resume: game.lua:2: half way");
}

TEST_F(SavedGames, ALoweredMemoryLimitStopsTheStartAndChangesNothing) {
    play_and_stop(scripted_scene(R"(function rules.start() for i = 1, 20000 do state[i] = {i} end end
                                    function rules.resume() print("items", #state) end)"));
    const std::uint32_t usual = std::exchange(settings.limits.script.bytes, 1'000'000);
    EXPECT_THAT(start_error(), testing::ContainsRegex("game.lua: with its saved state it needs [0-9]+ bytes of memory, "
                                                      "and limits.script_bytes is 1000000"));
    settings.limits.script.bytes = usual;
    const auto instance = start();
    instance->run(100ms);
    EXPECT_THAT(instance->rig.logged, HasSubstr("items 20000"));
}

TEST_F(SavedGames, WhatResumeDoesIsSeenAndRecordedOnce) {
    play_and_stop(scripted_scene(R"(
        function rules.resume()
            world.despawn("old")
            state.new = world.spawn{name = "new", shape = {type = "sphere", radius = 1}, position = {0, 9, 0}}
            assert(world.body("new").id == state.new and not world.body("old"))
        end
        function rules.tick() if state.new then world.set_value("name", world.body(state.new).name) end end)"));
    // A stop before the first tick stores the game as it was.
    start()->stop();
    const auto instance = start();
    const Seat& seat = instance->enter({});
    instance->run(500ms);
    EXPECT_TRUE(seat.sees("new") && !seat.sees("old"));
    EXPECT_EQ(seat.client.replica().values().at("name"), "new");
    instance->stop();
    for (const fs::path& recording : files("recordings/main"))
        EXPECT_EQ(run({"tumble", "replay", recording}).status, 0);
}

TEST_F(SavedGames, SighupStopsTheServerWithALastCheckpoint) {
    std::signal(SIGHUP, SIG_DFL);
    ServerProcess server(flags(""));
    server.signal(SIGHUP);
    const Process::Ended ended = server.wait();
    EXPECT_EQ(ended.status, 0);
    EXPECT_THAT(ended.err, HasSubstr("it was told to end (SIGHUP)"));
    EXPECT_GE(files("worlds/main").size(), 2U);
}

TEST_F(SavedGames, UnderNohupSighupStaysIgnored) {
    const auto usual = std::signal(SIGHUP, SIG_IGN);
    ServerProcess server(flags(""));
    std::signal(SIGHUP, usual);
    server.signal(SIGHUP);
    server.signal(SIGTERM);
    EXPECT_THAT(server.wait().err, HasSubstr("it was told to end (SIGTERM)"));
}

TEST_F(SavedGames, AReturningPlayerWhoLeavesDuringAPauseIsHeardOf) {
    auto instance = start(scripted_scene("function rules.leave(p) print('left', p.name) end"));
    instance->enter({.name = "ann", .identity = "ann"});
    Seat& admin = join_as_admin(instance->rig);
    admin.await(admin.client.control_world({.action = WorldAction::Pause}));
    instance->stop();
    instance.reset();

    instance = start();
    instance->enter({.name = "ann", .identity = "ann"}).client.close();
    instance->run(1s);
    instance->rig.host.worlds().find("main")->resume();
    instance->run(1s);
    EXPECT_THAT(instance->rig.logged, HasSubstr("left ann"));
}

}  // namespace
}  // namespace tumble::test
