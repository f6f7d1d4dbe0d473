#include <gmock/gmock.h>

#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

constexpr const char* football_scene = TUMBLE_SOURCE "/server/scenes/football.json";

void expect_a_goal_and_no_cheating(const Process::Ended& played) {
    EXPECT_EQ(played.status, 0) << played.err;
    EXPECT_THAT(played.out, HasSubstr("You play for red"));
    EXPECT_THAT(played.out, HasSubstr("refused: in football you may only run, jump and kick"));
    EXPECT_THAT(played.out, HasSubstr("Goal for red, kicked by striker\nred 1, blue 0\n"));
}

bool wait_for(Process& console, std::string_view text) {
    for (int lines = 0; lines < 3600; ++lines) {
        if (console.read_line().find(text) != std::string::npos) return true;
    }
    return false;
}

TEST(RulesSamples, ACProgramWithATokenScores) {
    const TemporaryFolder folder;
    const std::string key = folder.write("key", run({"tumble", "keygen"}).out);
    const ServerProcess server({"--scene", football_scene, "--key-file", key});
    const std::string token = run({"tumble", "token", "--key-file", key, "--server", server.address(), "--name",
                                   "striker", "--lifetime", "3600"})
                                  .out;
    const Process::Ended played = run({"/usr/bin/env", "TUMBLE_TOKEN=" + token, TUMBLE_C_EXAMPLE, server.address()});
    expect_a_goal_and_no_cheating(played);
    EXPECT_THAT(played.out, HasSubstr("snapshots moved the player by"));
}

TEST(RulesSamples, PythonScoresThroughCtypes) {
#ifdef TUMBLE_SANITIZED
    GTEST_SKIP() << "Python cannot load a library that needs a sanitizer's runtime";
#endif
    const ServerProcess server({"--scene", football_scene});
    const std::string library = "TUMBLE_LIBRARY=" TUMBLE_C_LIBRARY;
    const std::string script = TUMBLE_SOURCE "/client-sample/python/striker.py";
    expect_a_goal_and_no_cheating(run({"/usr/bin/env", library, "python3", "-B", script, server.address()}));
}

TEST(RulesSamples, PythonGetsThePointOfARayThatHitsAtTheOrigin) {
    const TemporaryFolder folder;
    const ServerProcess server(
        {"--scene", folder.write("floor.json", R"({"bodies": [{"shape": {"type": "plane"}}]})")});
    const std::string script = folder.write("cast.py", R"(
import sys
from client import Action, Connection, JoinWorldT, Payload, Vec3T, make
from tumble.wire.RayCast import RayCastT

server = Connection("127.0.0.1", int(sys.argv[1]))
server.send(Payload.JoinWorld, make(JoinWorldT, name="main"))
server.command(Action.RayCast, make(RayCastT, from_=make(Vec3T, y=8.0), to=make(Vec3T, y=-8.0)))
hit = next(payload.hit for kind, payload in server.receive(600) if kind == Payload.CommandResult)
print(f"{hit.t:.3f} {abs(hit.point.y):.3f} {hit.normal.y:.3f}")
)");
    const std::string modules = "PYTHONPATH=" TUMBLE_PYTHON_PATH ":" TUMBLE_SOURCE "/client-sample/python";
    const Process::Ended ended =
        run({"/usr/bin/env", modules, "/usr/bin/python3", "-B", script, std::to_string(server.port)});
    EXPECT_EQ(ended.out, "0.500 0.000 1.000\n") << ended.err;
}

TEST(RulesSamples, TheConsoleShowsValuesAndMessagesAndSendsItsOwn) {
    const TemporaryFolder folder;
    folder.write("chat.lua", R"(
        function rules.message(player, topic, data)
          world.set_value("last", data)
          world.broadcast(topic, data .. "\n")
        end)");
    const ServerProcess server({"--scene", folder.write("chat.json", R"({"rules": "chat.lua"})")});

    Process words({"tumble-client", server.address()});
    words.write("say chat good luck\n");
    EXPECT_TRUE(wait_for(words, "] last = good luck"));
    EXPECT_TRUE(wait_for(words, R"(] chat: good luck\x0)"));

    Process lines({"tumble-client", server.address(), "--json"});
    EXPECT_TRUE(wait_for(lines, R"("key":"last","value":"good luck"})"));
    lines.write(R"({"type": "message", "topic": "chat", "data": "[1, 2]"})"
                "\n");
    EXPECT_TRUE(wait_for(lines, R"("topic":"chat","data":"[1, 2]\u000a"})"));
    EXPECT_TRUE(wait_for(words, "] last = [1, 2]"));
}

TEST(RulesSamples, TheConsoleSetsMemoryAndShowsControlEvents) {
    const TemporaryFolder folder;
    folder.write("move.lua", R"(function control(body, input, memory)
        if memory.fuel and input.axes[2] == 0.5 then world.emit("burn", tostring(memory.fuel)) memory.fuel = nil end end)");
    const ServerProcess server(
        {"--scene", folder.write("move.json", R"({"control": "move.lua", "world": {"gravity": [0, 0, 0]}})")});
    Process lines({"tumble-client", server.address(), "--json"});
    lines.read_line();
    Process words({"tumble-client", server.address(), "--admin-secret", server.admin_secret});
    words.write(
        "spawn sphere 1 name me\nwait 0.1\ninput axes 0 0.5 0 0 body me\nset_memory me fuel value 3 kind integer\n");
    EXPECT_TRUE(wait_for(words, "] me: burn 3"));
    EXPECT_TRUE(wait_for(lines, R"("body":"me","name":"burn","data":"3"})"));
}

}  // namespace
}  // namespace tumble::test
