// The real programs, on the loopback address.

#include <csignal>

#include <nlohmann/json.hpp>

#include "protocol/message/text.hpp"
#include "sdk/cpp/network.hpp"
#include "sdk/io/read_file.hpp"
#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

/// The first block in that language in a page of the manual.
std::string manual_block(const std::string& language, const std::string& page = "rules.md") {
    const std::string manual = read_text_file(TUMBLE_DOCS "/" + page, 1 << 20).value();
    const std::size_t start = manual.find('\n', manual.find("```" + language)) + 1;
    return manual.substr(start, manual.find("```", start) - start);
}

TEST(RulesPrograms, SimulateRunsTheManualsScript) {
    const TemporaryFolder folder;
    folder.write("bell.lua", manual_block("lua"));
    const auto ended = run({"tumble", "simulate", folder.write("bell.json", manual_block("json")), "--ticks", "150"});
    EXPECT_EQ(ended.status, 0);
    // The ball falls 4.5 m in 57.5 ticks, and is then put back.
    EXPECT_EQ(ended.err, "tick 58: ring 1\ntick 116: ring 2\n");
    EXPECT_THAT(ended.out, HasSubstr(R"({"type":"value","tick":117,"key":"rings","value":"2"})"));
    EXPECT_THAT(ended.out, HasSubstr(R"({"type":"message","tick":58,"topic":"ring","data":"{\"count\":1}"})"));
}

TEST(RulesPrograms, TheManualsScriptPassesTheManualsTests) {
    const TemporaryFolder folder;
    folder.write("bell.lua", manual_block("lua"));
    folder.write("bell.json", manual_block("json"));
    const auto ended = run({"tumble", "test", folder.write("bell_test.lua", manual_block("lua", "testing.md"))});
    EXPECT_THAT(ended.out, testing::EndsWith("\n2 passed, 0 failed\n"));
}

TEST(RulesPrograms, ASyntaxErrorStopsEachWithItsLine) {
    const ScriptFolder folder("function rules.tick()\n  x = = 1\nend");
    for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
             {"tumble", "check", folder.scene_file},
             {"tumble", "simulate", folder.scene_file, "--ticks", "1"},
             {"tumble", "serve", "--scene", folder.scene_file, "--port", "0", "--http-port", "0"},
         }) {
        const auto ended = run(command);
        EXPECT_EQ(ended.status, 2);
        EXPECT_THAT(ended.err, testing::EndsWith("rules: game.lua:2: unexpected symbol near '='\n"));
    }
}

TEST(RulesPrograms, ALoopOfSlowInstructionsMeetsTheRealClock) {
    const ScriptFolder folder(
        "local a, b = ('x'):rep(999):rep(250), ('x'):rep(999):rep(250)\n"
        "function rules.tick() while a <= b do end end");
    const auto ended = run({"tumble", "simulate", folder.scene_file, "--ticks", "2"});
    EXPECT_EQ(ended.err, "tick 0: game.lua:2: over the limit of 50 ms; rules.tick is suspended for 1 s\n");
    EXPECT_EQ(ended.status, 0);
}

TEST(RulesPrograms, TheExampleInCppIsPlayed) {
    const TemporaryFolder folder;
    folder.write("floor.json", R"({"bodies": [{"shape": {"type": "plane"}}]})");
    Process server(
        {TUMBLE_RULES_EXAMPLE, folder.write("game.toml", "scene = 'floor.json'\nport = 0\nhttp_port = 0\n")});
    const int port = nlohmann::json::parse(server.read_line()).at("port");

    Network network;
    const std::shared_ptr<Client> client =
        network.connect("127.0.0.1:" + std::to_string(port), {.timeout = patience}).value();
    std::vector<std::string> heard;
    client->on.result = [&](RequestId /*request*/, const CommandResult& result) { heard.push_back(result.error); };
    client->on.message = [&](const Custom& message) { heard.push_back(message.topic); };
    client->join();
    client->send(Despawn{"coin"});
    const Replica& replica = client->replica();
    for (const Time end = Time::clock::now() + patience; heard.size() < 2 && Time::clock::now() < end;) {
        network.run_for(5ms);
        if (replica.size() < 3) continue;
        const Vec3 from = replica.bodies().back()->state().position;
        const Vec3 to = replica.find("coin")->state().position;
        client->set_input({.move = {to.x - from.x, 0, to.z - from.z}});
    }
    EXPECT_THAT(heard, testing::ElementsAre("you may only run", "coin"));
    EXPECT_EQ(replica.values(), (Values{{"player 1", "1"}}));
    client->abort();
    server.signal(SIGINT);
    EXPECT_EQ(server.wait().status, 0);
}

}  // namespace
}  // namespace tumble::test
