#include <csignal>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "client-sample/bots/report.hpp"
#include "protocol/message/text.hpp"
#include "sdk/io/read_file.hpp"
#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

/// Runs five bots with these flags, and expects them to lose nothing.
nlohmann::json play_cleanly(const std::vector<std::string>& flags, const std::vector<std::string>& server_flags = {}) {
    const ServerProcess server(server_flags);
    std::vector<std::string> command{"tumble-bots", server.address(), "--bots", "5", "--rate", "20", "--json"};
    command.insert(command.end(), flags.begin(), flags.end());
    const Process::Ended ended = run(command);
    EXPECT_EQ(ended.status, 0) << ended.err;
    auto report = nlohmann::json::parse(ended.out);
    EXPECT_EQ(report.at("connected"), 5);
    for (const char* key : {"dropped", "commands_lost", "events_lost", "mismatches"}) {
        EXPECT_EQ(report.at(key), 0) << key;
    }
    for (const char* key : {"snapshots_per_second", "down_bytes_per_second", "checksums", "tick_ms_p99"}) {
        EXPECT_GT(report.at(key), 0) << key;
    }
    return report;
}

TEST(Bots, PushOverEachTransport) {
    for (const char* transport : {"udp", "tcp"}) {
        const auto report = play_cleanly({"--seconds", "2", "--transport", transport, "--behaviour", "push"});
        EXPECT_GT(report.at("commands"), 0);
        EXPECT_EQ(report.at("commands_refused"), 0);
        EXPECT_GT(report.at("events_per_second"), 0);
    }
}

TEST(Bots, LoseNothingOnABadLink) {
    const auto report =
        play_cleanly({"--seconds", "3", "--behaviour", "spawn", "--latency", "150", "--jitter", "20", "--loss", "0.1"});
    EXPECT_GT(report.at("command_ms_p50"), 140);
}

TEST(Bots, FollowALobbyIntoItsMatch) {
    const TemporaryFolder folder;
    folder.write("lobby.lua", R"(
        function rules.start() world.create_world({name = "match", scene = "demo"}) end
        function rules.join(player) world.move_player(player, "match") end)");
    const std::string lobby = folder.write("lobby.json", R"({"rules": "lobby.lua"})");
    // The lobby has no bodies, so these events are the match's.
    EXPECT_GT(play_cleanly({"--seconds", "2", "--behaviour", "push"}, {"--scene", lobby}).at("events_per_second"), 0);
}

TEST(Bots, WalkACharacterOfTheirOwnAndPredictIt) {
    const TemporaryFolder folder;
    const std::string scene = folder.write("floor.json", R"({"bodies": [{"shape": {"type": "plane"}}]})");
    const auto report = play_cleanly(
        {"--seconds", "4", "--behaviour", "walk", "--predict", "--latency", "150", "--seed", "3"}, {"--scene", scene});
    EXPECT_EQ(report.at("commands"), 5);
    EXPECT_EQ(report.at("commands_refused"), 0);
    EXPECT_GT(report.at("corrections"), 0);
    // Most snapshots bring nothing that was not foreseen.
    EXPECT_LT(report.at("correction_p50"), 0.001);
    EXPECT_GE(report.at("correction_p99"), report.at("correction_p50"));
}

TEST(Bots, WalkWhateverBodyTheyAreGiven) {
    const TemporaryFolder folder;
    // Each body is replaced by the next once input has moved it, and the last ends the player's game.
    folder.write("game.lua", R"(
        local ball, wheels = {type = "sphere", radius = 0.5}, {}
        for i = 0, 3 do wheels[i + 1] = {position = {i % 2 * 2 - 1, -0.4, i // 2 * 2 - 1}, radius = 0.3, max_torque = 500} end
        local kinds = {{shape = ball, mass = 1}, {shape = ball, mass = 900, vehicle = {wheels = wheels}},
                       {shape = {type = "capsule", start = {0, 0, 0}, ["end"] = {0, 1, 0}, radius = 0.5}, character = {}},
                       {shape = ball, mass = 1}}
        local stage, body = 0, nil
        local function advance(player)
          if body then world.despawn(body) end
          stage = stage + 1
          if not kinds[stage] then return world.kick(player, "all were driven") end
          kinds[stage].position = {0, 0.6, 0}
          body = world.spawn(kinds[stage], player)
        end
        rules.join = advance
        function rules.input(player, input)
          local now = input.body == body and world.body(body)
          if now and now.position.x ^ 2 + now.position.z ^ 2 > 0.04 and input.move:length() > 4.9 then advance(player) end
        end)");
    const ServerProcess server(
        {"--scene", folder.write("game.json", R"({"rules": "game.lua", "bodies": [{"shape": {"type": "plane"}}]})")});
    const Process::Ended ended =
        run({"tumble-bots", server.address(), "--bots", "1", "--seconds", "60", "--behaviour", "walk", "--json"});
    EXPECT_THAT(ended.err, testing::HasSubstr("all were driven"));
    EXPECT_EQ(nlohmann::json::parse(ended.out).at("commands"), 0);
}

TEST(Bots, PredictInFootballAndSayWhenThereIsNothingToPredict) {
    const auto report = play_cleanly({"--seconds", "2", "--behaviour", "football", "--predict"},
                                     {"--scene", TUMBLE_SCENES "/football.json"});
    EXPECT_GT(report.at("corrections"), 0);

    const Process::Ended idle = run(
        {"tumble-bots", ServerProcess().address(), "--seconds", "0.2", "--behaviour", "watch", "--predict", "--json"});
    EXPECT_THAT(idle.err, testing::HasSubstr("no bot drove a body"));
    EXPECT_TRUE(nlohmann::json::parse(idle.out).at("correction_p99").is_null());
}

TEST(Bots, PercentilesOfCorrectionsKeepThreeDigitsDownToZero) {
    bots::Distances distances;
    for (int i = 0; i < 98; ++i) distances.add(0);
    distances.add(12.34);
    distances.add(0.000'012'34);
    EXPECT_EQ(distances.quantile(0.5), 0);
    EXPECT_EQ(distances.quantile(0.99), 0.000'012'3);
    EXPECT_EQ(distances.quantile(1), 12.3);
}

TEST(Bots, ChurnWithoutBeingCountedAsDropped) {
    EXPECT_GT(play_cleanly({"--seconds", "6", "--behaviour", "churn"}).at("commands"), 0);
}

TEST(Bots, WatchWithoutEvents) {
    const auto report = play_cleanly({"--seconds", "2", "--behaviour", "watch", "--no-events"});
    EXPECT_EQ(report.at("commands"), 0);
    EXPECT_EQ(report.at("events_per_second"), 0);
}

TEST(Bots, RoamOverSeveralWorldsOnABudgetAndChartIt) {
    const TemporaryFolder folder;
    const std::string page = folder.write("run.html", "");
    const auto report =
        play_cleanly({"--seconds", "3", "--view", "10", "--budget", "8000", "--worlds", "2", "--report", page});
    EXPECT_EQ(report.at("checked_bots"), 5);
    EXPECT_THAT(read_text_file(page, 1 << 20).value(), testing::HasSubstr("<polyline"));
}

TEST(Bots, ReportACapacityNoHigherThanTheyTried) {
    EXPECT_THAT(play_cleanly({"--find-limit", "--plain"}).at("capacity").get<int>(), testing::AnyOf(0, 5));
}

TEST(Bots, FailAndSayWhyWhenNotAllCanPlay) {
    const TemporaryFolder folder;
    const ServerProcess server({"--config", folder.write("small.toml", "limits.clients = 2")});
    const Process::Ended full = run({"tumble-bots", server.address(), "--bots", "3", "--seconds", "0.2"});
    EXPECT_EQ(full.status, 1);
    EXPECT_THAT(full.err, testing::HasSubstr("1 bot: server full"));

    const Process::Ended lost = run({"tumble-bots", ServerProcess().address(), "--bots", "1", "--world", "moon"});
    EXPECT_EQ(lost.status, 1);
    EXPECT_THAT(lost.err, testing::HasSubstr(R"(no world named "moon")"));
}

/// Asks through a console, which is a player too, until its line about "main" has that ending.
void await_world(Process& console, std::string_view ending) {
    console.write("events off\n");
    for (std::string line; !line.ends_with(ending); line = console.read_line()) {
        if (line.empty() || line.starts_with("main:")) console.write("worlds\n");
    }
}

TEST(Bots, StopAndSaySoWhenTheirWorldIsDeleted) {
    const TemporaryFolder folder;
    const ServerProcess server({"--scene", folder.write("empty.json", R"({"world": {"gravity": [0, 0, 0]}})"),
                                "--config", folder.write("server.toml", "policy.bodies_per_player = 1")});
    Process admin({"tumble-client", server.address(), "--admin-secret", server.admin_secret});
    Process bots({"tumble-bots", server.address(), "--bots", "2", "--rate", "50", "--seconds", "600"});
    // A player is counted as soon as it asks to join, but a bot spawns its body only once it has joined.
    await_world(admin, "bodies 2, players 3");
    admin.write("delete main\n");
    const Process::Ended ended = bots.wait();
    EXPECT_EQ(ended.status, 1);
    EXPECT_THAT(ended.err, testing::HasSubstr("2 bots: its world was deleted"));
}

TEST(Bots, WaitForAnswersNoLongerThanTheirPatience) {
    const ServerProcess server;
    Process console({"tumble-client", server.address()});
    Process bots({"tumble-bots", server.address(), "--bots", "2", "--seconds", "600", "--patience", "0.2", "--json"});
    await_world(console, "players 3");
    server.signal(SIGSTOP);
    bots.signal(SIGINT);
    const Process::Ended ended = bots.wait();
    server.signal(SIGCONT);
    // Bots that waited longer would see their connections time out instead.
    EXPECT_THAT(ended.err, testing::HasSubstr("2 bots: gave up waiting for answers"));
    EXPECT_EQ(ended.status, 1);
    EXPECT_EQ(nlohmann::json::parse(ended.out).at("dropped"), 0);
}

TEST(Bots, TheShareOfLateTicksIsOfAllThatFellDue) {
    EXPECT_EQ(bots::Report{}.late_share(), 0);
    EXPECT_EQ((bots::Report{.ticks = 100, .late_ticks = 115, .skipped_ticks = 100}.late_share()), 0.575);
    EXPECT_EQ((bots::Report{.ticks = 0, .late_ticks = 60, .skipped_ticks = 60}.late_share()), 1);
    EXPECT_EQ((bots::Report{.ticks = 100, .late_ticks = 115}.late_share()), 1);
}

TEST(Bots, RefuseBadFlags) {
    for (const auto& [flag, value] :
         {std::pair{"--loss", "nan"}, {"--bots", "0"}, {"--budget", "9"}, {"--transport", "pigeon"}}) {
        const Process::Ended ended = run({"tumble-bots", "localhost:", flag, value});
        EXPECT_EQ(ended.status, 2);
        EXPECT_THAT(ended.err, testing::HasSubstr(flag));
    }
}

}  // namespace
}  // namespace tumble::test
