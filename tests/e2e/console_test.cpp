// The console, with its input piped all at once.

#include <gmock/gmock.h>

#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class PipedConsole : public testing::Test {
protected:
    std::string play(std::string_view lines, std::vector<std::string> flags = {}) const {
        flags.insert(flags.begin(), {"tumble-client", server.address(), "--admin-secret", server.admin_secret});
        Process console(flags);
        console.write(lines);
        const Process::Ended ended = console.wait();
        EXPECT_EQ(ended.status, 0) << ended.err;
        return ended.out;
    }

    TemporaryFolder folder;
    std::string rules = folder.write("game.lua", R"(
        function rules.join(p) world.set_value("joins", (tonumber(world.value("joins")) or 0) + 1) end
        function rules.input(p, input)
            if input.pressed ~= 0 then world.send(p, "pressed", input.pressed .. " " .. tostring(input.aim)) end
        end
        function rules.message(p)
            world.create_world{name = "match", scene = "bounce"}
            world.move_player(p, "match")
        end)");
    ServerProcess server{{"--scene", folder.write("game.json", R"({"rules": "game.lua", "world": {"gravity": [0, 0, 0]},
        "prefabs": [{"name": "crate", "bodies": [{"shape": {"type": "box", "half_extents": [1, 1, 1]}}]}]})")}};
};

TEST_F(PipedConsole, EachLineSeesWhatTheOneBeforeDid) {
    const std::string out = play(
        "spawn_prefab crate name box\nset box at 0 7 0\nshow box\n"
        "create pitch scene football seed 3 params {\"goals\": [1, 2]}\njoin pitch\nshow ball\n");
    EXPECT_THAT(out, ContainsRegex("spawned box\nok\nbox .*position +0.00 +7.00 +0.00.*Joined pitch.*\nball \\("));
}

TEST_F(PipedConsole, APausedWorldsCommandsWaitForItsStep) {
    // 60 m/s for 7 ticks of 1/60 s.
    const std::string out = play(
        "pause\nspawn sphere 1 name b velocity 60 0 0\nstep 7\nshow b\n"
        "resume\nspawn sphere 1 name c at 0 9 0\nshow c\n");
    EXPECT_THAT(out, ContainsRegex("position +7.00 +0.00 +0.00.*\nc \\("));
}

TEST_F(PipedConsole, EveryPressReachesTheRules) {
    const std::string words = play("input pressed 1 aim 0 0 -1\ninput pressed 2\ninput body nobody\nsay sync\n");
    EXPECT_THAT(words, ContainsRegex("pressed: 1 \\(0, 0, -1\\).*pressed: 2 \\(0, 0, 0\\)"));
    EXPECT_THAT(words, HasSubstr("refused: body: no such body"));

    const std::string lines = play(R"({"type": "input", "pressed": 4, "id": "a"}
        {"type": "wait", "seconds": 0.01, "id": "b"}
        {"type": "input", "presed": 4}
        {"type": "set_value", "key": "k", "value": "v", "id": "c"})",
                                   {"--json", "--transport", "tcp"});
    EXPECT_THAT(lines, HasSubstr(R"("topic":"pressed","data":"4 )"));
    EXPECT_THAT(lines, ContainsRegex(R"("id":"a","ok":true.*"id":"b","ok":true.*unknown key.*"id":"c","ok":true)"));
}

TEST_F(PipedConsole, AnObserverIsNoPlayer) {
    play("join main\nset_value k value v\n", {"--observe"});
    EXPECT_THAT(play("set_value k value w\nvalues\n"), HasSubstr("\njoins = 1\nk = w\n"));
}

TEST_F(PipedConsole, ItFollowsAMove) {
    Process console({"tumble-client", server.address()});
    console.write("events off\nsay ready\n");
    std::string out;
    while (out.find("Joined match") == std::string::npos) out += console.read_line();
    EXPECT_THAT(out, HasSubstr("Moving to match."));
    EXPECT_EQ(console.wait().status, 0);
}

}  // namespace
}  // namespace tumble::test
