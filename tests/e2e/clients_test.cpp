#include <csignal>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

/// Two walls 4 m apart, with no gravity. An elastic ball bounces between them for as long as a test takes.
constexpr std::string_view corridor = R"({"world": {"gravity": [0, 0, 0]}, "bodies": [
    {"name": "west", "shape": {"type": "plane", "normal": [1, 0, 0], "d": 2}},
    {"name": "east", "shape": {"type": "plane", "normal": [-1, 0, 0], "d": 2}}]})";

std::vector<std::string> python_client(const ServerProcess& server, std::initializer_list<std::string> flags) {
    std::vector<std::string> command{"/usr/bin/env", "PYTHONPATH=" TUMBLE_PYTHON_PATH, TUMBLE_PYTHON_CLIENT};
    command.push_back(server.address());
    command.insert(command.end(), flags);
    return command;
}

/// The next line that holds `text`. A world that runs keeps printing, so the wait needs its own bound.
std::string line_with(Process& process, std::string_view text) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (std::chrono::steady_clock::now() < deadline) {
        std::string line = process.read_line();
        if (line.find(text) != std::string::npos) return line;
    }
    throw std::runtime_error("no line held " + std::string(text));
}

void expect_console_sees_the_ball_bounce(Process& console) {
    const auto hit = nlohmann::json::parse(line_with(console, R"("contact_begin","a":"east","b":"ball")"));
    EXPECT_NEAR(hit["speed"].get<double>(), 3, 0.1);
    EXPECT_NEAR(hit["impulse"].get<double>(), 2 * 2 * 3, 0.4);

    const auto next_x = [&] {
        const auto ball = nlohmann::json::parse(line_with(console, R"("name":"ball")"))["bodies"][0];
        EXPECT_NEAR(std::abs(ball["velocity"][0].get<double>()), 3, 0.1);
        return ball["position"][0].get<double>();
    };
    double lowest = 0;
    for (int states = 0; states < 600 && lowest > -1; ++states) lowest = std::min(lowest, next_x());
    EXPECT_LE(lowest, -1) << "it never reached the other side";
}

TEST(Clients, AllSeeABodyThatAnotherSpawnsAndPushesOverUdp) {
    const TemporaryFolder folder;
    ServerProcess server({"--scene", folder.write("corridor.json", corridor)});
    Process tcp({"tumble-client", server.address(), "--json", "--transport", "tcp"});
    Process python(python_client(server, {"--follow", "ball", "--seconds", "600"}));
    EXPECT_THAT(tcp.read_line(), HasSubstr(R"("bodies":[])"));
    EXPECT_EQ(python.read_line(), "joined main");

    Process spawner({"tumble-client", server.address(), "--transport", "udp"});
    spawner.write("events off\nspawn sphere 0.5 name ball mass 2 restitution 1\nimpulse ball 6 0 0\n");
    line_with(spawner, "spawned ball");

    expect_console_sees_the_ball_bounce(tcp);
    EXPECT_THAT(line_with(python, "ball hit east"), HasSubstr("at 3.00 m/s"));
    line_with(python, "ball at -1.");

    Process late({"tumble-client", server.address(), "--json"});
    EXPECT_THAT(late.read_line(), HasSubstr(R"("name":"ball")"));
    expect_console_sees_the_ball_bounce(late);

    EXPECT_EQ(spawner.wait().status, 0);
    line_with(late, R"("bodies":[])");
}

TEST(Clients, TheJsonConsoleAnswersEveryLineBeforeItEnds) {
    ServerProcess server;
    for (const char* transport : {"udp", "tcp"}) {
        Process console({"tumble-client", server.address(), "--json", "--pipeline", "--transport", transport});
        console.write("{oops\n\n{\"id\": \"typo\", \"type\": \"despawn\", \"tick\": 1}\r\n");
        for (int id = 0; id < 300; ++id) {
            console.write(R"({"type": "impulse", "body": "ball1", "impulse": [0, 0, 0], "id": )" + std::to_string(id) +
                          "}\n");
        }
        console.write(R"({"type": "despawn", "body": "floor"})");
        const Process::Ended ended = console.wait();
        EXPECT_EQ(ended.status, 0) << ended.err;
        EXPECT_THAT(ended.out, HasSubstr(R"("ok":false,"error":"line 1, column 2: )"));
        EXPECT_THAT(ended.out, HasSubstr(R"("id":"typo","ok":false,"error":"unknown key \"tick\")"));
        for (int id = 0; id < 300; ++id) ASSERT_THAT(ended.out, HasSubstr(':' + std::to_string(id) + R"(,"ok":true})"));
        EXPECT_THAT(ended.out, HasSubstr("is owned by the server"));
    }
}

TEST(Clients, TheConsoleMakesAndJoinsWorlds) {
    ServerProcess server;
    Process console({"tumble-client", server.address()});
    console.write("events off\ncreate moon tick_rate 30\nworlds\njoin moon\n");
    line_with(console, "Joined moon: 30 ticks a second");
    console.write("spawn box 1 1 1 name crate mass 7\n");
    line_with(console, "spawned crate");
    console.write("show crate\nlsit\nquit\nlist\n");
    const Process::Ended ended = console.wait();
    EXPECT_EQ(ended.status, 0);
    EXPECT_THAT(ended.out, HasSubstr("7 kg, owner: you"));
    EXPECT_THAT(ended.out, testing::EndsWith("error: unknown command \"lsit\"; the nearest is \"list\"\n"));
}

TEST(Clients, TheConsoleSaysWhyItCannotStay) {
    ServerProcess server;
    const Process::Ended lost = run({"tumble-client", server.address(), "--world", "atlantis"});
    EXPECT_EQ(lost.status, 1);
    EXPECT_THAT(lost.err, HasSubstr("atlantis"));
    EXPECT_EQ(run({"tumble-client", server.address(), "--transport", "pigeon"}).status, 2);

    Process console({"tumble-client", server.address(), "--seconds", "600"});
    line_with(console, "Joined main");
    server.signal(SIGTERM);
    const Process::Ended stopped = console.wait();
    EXPECT_EQ(stopped.status, 1);
    EXPECT_THAT(stopped.err, HasSubstr("stopping"));
}

TEST(Clients, TheExamplesDropABallOnTheFloor) {
    const TemporaryFolder folder;
    ServerProcess server(
        {"--scene", folder.write("floor.json", R"({"bodies": [{"name": "floor", "shape": {"type": "plane"}}]})")});
    // A fall of 4.5 m ends at 9.4 m/s.
    const Process::Ended example = run({TUMBLE_CPP_EXAMPLE, server.address()});
    EXPECT_EQ(example.status, 0);
    EXPECT_THAT(example.out, HasSubstr("hit floor at 9."));
    Process python(python_client(server, {"--seconds", "600"}));
    EXPECT_THAT(line_with(python, "hit floor"), HasSubstr("at 9."));
}

}  // namespace
}  // namespace tumble::test
