#include <iostream>

#include "server/assets/gallery_files.hpp"
#include "tests/bots/fixture.hpp"

namespace tumble::test {
namespace {

struct ShortMatch {
    std::string game;
    std::string params;
    int seconds = 0;  ///< The least that it can last.
};

std::ostream& operator<<(std::ostream& out, const ShortMatch& match) { return out << match.game; }

class GalleryGames : public WithBots, public testing::WithParamInterface<ShortMatch> {
protected:
    static server::Scene short_scene() {
        server::Scene scene = server::gallery_scene(GetParam().game).value();
        scene.params = GetParam().params;
        scene.seed = 1;
        return scene;
    }

    /// What a replay of the last recording serves.
    [[nodiscard]] std::vector<server::ServedFile> files_of_replay(const fs::path& scene_folder) const {
        physics::Workers workers;
        const std::shared_ptr playback =
            server::RecordingPlayback::open(files("recordings/main").back(), scene_folder).value();
        Rig replaying({}, [&](server::Host& host) {
            EXPECT_TRUE(host.play("main", playback->seek(playback->first_tick(), workers).value(), playback));
        });
        return replaying.host.worlds().find("main")->files();
    }

    const server::Script script = bots::read_bot_script(bots::gallery_bot_scripts().at(GetParam().game)).value();
};

TEST_P(GalleryGames, ArePlayedToTheEndOverABadLinkAndReplayToTheSameHashes) {
    serve(short_scene());
    for (std::uint64_t seed = 1; seed <= 2; ++seed) clients.emplace_back(rig(), script, seed);
    std::map<const ScriptedSeat*, Vec3> starts;
    std::set<const ScriptedSeat*> travelled;
    const auto is_over = [&](const ScriptedSeat& client) {
        const ReplicaBody* body = client.seat.client.replica().find(client.predictor.body());
        if (body != nullptr && !value_seen(client.seat, "phase").empty()) {
            const Vec3 at = body->state().position, start = starts.try_emplace(&client, at).first->second;
            if (std::hypot(at.x - start.x, at.z - start.z) > 10) travelled.insert(&client);
        }
        return value_seen(client.seat, "phase") == "over";
    };
    ASSERT_TRUE(play_until([&] { return std::ranges::count_if(clients, is_over) == std::ssize(clients); }, 120s))
        << rig().logged;

    const std::string match = clients.front().seat.client.replica().world().name;
    EXPECT_NE(rig().host.worlds().find(match)->result, "");
    EXPECT_EQ(rig().host.counters().rule_errors, 0) << rig().logged;
    EXPECT_EQ(travelled.size(), clients.size());
    for (const ScriptedSeat& client : clients) {
        EXPECT_EQ(client.error, "");
        EXPECT_EQ(client.predictor.problem(), "");
        EXPECT_EQ(client.seat.client.counters().mismatches, 0);
        std::cout << "corrections, m: p50 " << client.corrections.quantile(0.5).value() << ", p99 "
                  << client.corrections.quantile(0.99).value() << '\n';
    }
    std::cout << rig().host.worlds().find(match)->result << '\n';

    instance->stop();
    // Something moves in nearly every tick of a match, and each such tick has a hash.
    EXPECT_GT(replay(match), 50 * GetParam().seconds);
    if (match != "main") {
        EXPECT_GT(replay("main"), 0);
    }
}

TEST_P(GalleryGames, AreBuiltInAsTheyAreOnDiskAndGoOnAfterARestart) {
    const server::Scene built_in = server::gallery_scene(GetParam().game).value();
    const server::Scene on_disk = server::load_scene(SCENE_FOLDER "/" + GetParam().game + ".json").value();
    EXPECT_EQ(built_in.origin.digest, on_disk.origin.digest);
    EXPECT_TRUE(built_in.script->modules == on_disk.script->modules);
    EXPECT_TRUE(built_in.control->modules == on_disk.control->modules);
    ASSERT_FALSE(on_disk.files.empty());

    serve(short_scene());
    instance->run(1s);
    serve({});
    Seat& admin = join_as_admin(rig());
    EXPECT_EQ(error_of(admin, admin.client.control_world({.action = WorldAction::Reload})), "");
    EXPECT_TRUE(rig().host.worlds().find("main")->files() == on_disk.files);
    EXPECT_EQ(rig().host.counters().rule_errors, 0) << rig().logged;

    instance->stop();
    EXPECT_TRUE(files_of_replay({}) == on_disk.files);
}

TEST_P(GalleryGames, FromDiskReplayWithTheirFilesOnlyFromAFolderThatIsGiven) {
    const server::Scene on_disk = server::load_scene(SCENE_FOLDER "/" + GetParam().game + ".json").value();
    serve(on_disk);
    instance->stop();
    EXPECT_THAT(read_file(files("recordings/main").back(), 1 << 30).value(), Not(HasSubstr(SCENE_FOLDER)));
    EXPECT_TRUE(files_of_replay({}).empty());
    EXPECT_TRUE(files_of_replay(scenes.path()).empty());
    EXPECT_TRUE(files_of_replay(SCENE_FOLDER) == on_disk.files);
}

INSTANTIATE_TEST_SUITE_P(Each, GalleryGames,
                         testing::Values(ShortMatch{"rally", R"({"seconds": 25, "overtime": 5, "team_size": 2})", 25},
                                         ShortMatch{"course", R"({"seconds": 60, "places": 4})", 30},
                                         ShortMatch{"heist", R"({"seconds": 25, "wait": 2})", 25}),
                         testing::PrintToStringParamName());

TEST(GalleryFiles, LeaveOutTheTestsAndTheScriptsThatMakeLevels) {
    for (const server::GalleryFile& file : server::gallery_files())
        EXPECT_THAT(std::string(file.path), Not(testing::ContainsRegex("^(tests|levels)/")));
}

TEST(GalleryFiles, AreFoundByNameUnlessAFileHasThatName) {
    const TemporaryFolder folder;
    EXPECT_TRUE(server::load_scene(server::locate_scene("rally", folder.path())).value() ==
                server::gallery_scene("rally").value());
    EXPECT_EQ(server::locate_scene("rally.json", folder.path()), folder.path() / "rally.json");
    const std::string own = folder.write("rally", "{}");
    EXPECT_EQ(server::locate_scene("rally", folder.path()), own);
}

}  // namespace
}  // namespace tumble::test
