// `tumble test`, and what `tumble simulate` offers to those who write rules.

#include <gmock/gmock.h>

#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class RulesTools : public testing::Test {
protected:
    Process::Ended run_test(std::string_view rules, std::string_view test) const {
        folder.write("game.lua", rules);
        return run({"tumble", "test", folder.write("t.lua", test)});
    }

    void expect_passes(std::string_view rules, std::string_view test) const {
        const Process::Ended ended = run_test(rules, test);
        EXPECT_EQ(ended.status, 0) << ended.out << ended.err;
    }

    Process::Ended simulate_rules(std::string_view rules, std::initializer_list<std::string> flags) const {
        folder.write("game.lua", rules);
        std::vector<std::string> command{"tumble", "simulate", scene, "--ticks", "5"};
        command.insert(command.end(), flags);
        return run(command);
    }

    TemporaryFolder folder;
    std::string scene = folder.write("game.json", R"({"rules": "game.lua", "params": {"laps": 1}, "bodies": [
        {"name": "floor", "shape": {"type": "plane"}},
        {"name": "flag", "shape": {"type": "sphere", "radius": 1}, "position": [0, 1, 0]}]})");
};

TEST_F(RulesTools, AGallerySceneIsCheckedByItsName) {
    const Process::Ended ended = run({"tumble", "check", "rally"});
    EXPECT_EQ(ended.status, 0);
    EXPECT_THAT(ended.out, HasSubstr("rally: a valid scene of"));
}

TEST_F(RulesTools, AFailureHasItsLineAndTheOtherTestsRun) {
    const Process::Ended ended = run_test("", R"(test.case("first", function()
            test.load("game.json")
            test.near({at = world.body("flag").position}, {at = {0, 2, 0}}, 0.5, "the flag")
        end)
        test.case("second", function() world.tick() end)
        test.case("third", function() test.load("game.json") end))");
    EXPECT_EQ(ended.status, 1);
    EXPECT_THAT(ended.out, HasSubstr("first\n      t.lua:3: the flag: expected 2 within 0.5, got 1.0, at .at[2]\n"));
    EXPECT_THAT(ended.out, HasSubstr("t.lua:5: there is no world"));
    EXPECT_THAT(ended.out, EndsWith("third\n1 passed, 2 failed\n"));

    const std::string file = folder.path() / "t.lua";
    EXPECT_EQ(run({"tumble", "test", file, "--filter", "thi"}).status, 0);
    EXPECT_EQ(run({"tumble", "test", file, "--filter", "fourth"}).status, 2);
    EXPECT_EQ(run({"tumble", "test", folder.path() / "absent.lua"}).status, 2);
    EXPECT_EQ(run({"tumble", "test", folder.path() / "game.lua"}).status, 1) << "it tests nothing";
}

TEST_F(RulesTools, AnErrorInTheRulesFailsATestThatCatchesIt) {
    for (const char* test : {"test.load('game.json') test.step(9)", "test.load('game.json') pcall(test.step, 9)"}) {
        const Process::Ended ended = run_test("function rules.tick(tick)\nassert(tick ~= 3, 'three')\nend", test);
        EXPECT_EQ(ended.status, 1);
        EXPECT_THAT(ended.out, HasSubstr("the rules failed at tick 3: game.lua:2: three\n"));
    }
    EXPECT_THAT(run_test("\nif", "test.load('game.json')").out, HasSubstr("game.lua:2: "));
}

TEST_F(RulesTools, TheRulesAreCalledInAServersOrder) {
    const Process::Ended ended = run_test(R"(
        function rules.start(params, seed) print("start", params.laps, seed) end
        function rules.join(p) print("join", p.account, p.claims.rank, p.team) end
        function rules.message(p, topic, data) print(topic, data) end
        function rules.input(p, input) print("input", input.held, input.pressed) end
        function rules.tick() print("tick") end
        function rules.leave(p) print("leave", p.name) end)",
                                          R"(
        test.load("game.json", {params = {laps = 3}, seed = 7})
        local ann = test.join{name = "Ann", account = 12, claims = {rank = "gold", team = "red"}}
        ann:input{held = 2, pressed = 1}
        assert(ann:message("hello", {1}))
        test.step(2)
        ann:leave())");
    EXPECT_EQ(ended.status, 0) << ended.out;
    EXPECT_EQ(ended.err,
              "tick 0: start 3 7\ntick 0: join 12 gold red\ntick 0: hello [1]\ntick 0: input 2 1\ntick 0: tick\n"
              "tick 1: input 2 0\ntick 1: tick\ntick 2: leave Ann\n");
}

TEST_F(RulesTools, AHiddenBodyIsMissingForAPlayer) {
    expect_passes(R"(
        function rules.start() world.set{body = "flag", visible_to = {teams = {"red"}}} end
        function rules.message(p, team) world.set_team(p, team) end)",
                  R"(
        test.load("game.json")
        local spy = test.join{team = "blue"}
        local function first_hit() return spy:command{type = "ray_cast", from = {0, 5, 0}, to = {0, -1, 0}}.hit.body end
        assert(not spy:sees("flag") and spy:sees("floor") and test.join{role = "admin"}:sees("flag"))
        test.equal(first_hit(), world.body("floor").id)
        assert(not pcall(spy.sees, spy, "flog"))
        spy:message("red")
        assert(spy.team == "red" and spy:sees("flag"))
        test.equal(first_hit(), world.body("flag").id)
        assert(not spy:command{type = "explode", position = {0, 0, 0}, radius = 1, impulse = 1}, "the policy"))");
}

TEST_F(RulesTools, ALobbysRequestsAreRecorded) {
    expect_passes(R"(
        function rules.message(p, topic)
            if topic == "cheat" then return world.kick(p, "no") end
            world.create_world{name = "m1", scene = "arena", params = {laps = 2}, seed = 5}
            world.move_player(p, "m1", "red")
        end
        function rules.leave() if #world.players() == 1 then world.finish{started = 1} end end)",
                  R"(
        test.load("game.json")
        local ann, bob = test.join("Ann"), test.join("Bob")
        ann:message("ready")
        bob:message("cheat")
        test.equal(test.requests(), {
            {type = "create_world", name = "m1", scene = "arena", params = {laps = 2}, seed = 5},
            {type = "move_player", player = ann.id, world = "m1", team = "red"},
            {type = "kick", player = bob.id, reason = "no"}})
        assert(ann.present and not test.result())
        test.step()
        assert(not ann.present and not bob.present and not pcall(ann.message, ann, "ready"))
        test.equal(test.result(), {started = 1}))");
}

TEST_F(RulesTools, AReloadKeepsStateAndLosesLocals) {
    expect_passes("local n = 0 function rules.tick() n = n + 1 state.n, state.all = n, (state.all or 0) + 1 end",
                  "test.load('game.json') test.step(3) test.reload() test.step() "
                  "test.equal(test.state(), {n = 1, all = 4})");
}

TEST_F(RulesTools, StrictSimulationStopsAtAnError) {
    constexpr std::string_view rules = "function rules.tick(tick) assert(tick < 2, 'late') end";
    EXPECT_EQ(simulate_rules(rules, {}).status, 0);
    const Process::Ended ended = simulate_rules(rules, {"--strict"});
    EXPECT_EQ(ended.status, 1);
    EXPECT_EQ(ended.err, "tick 2: game.lua:1: late\ntumble: --strict: the rules failed at tick 2\n");
    EXPECT_EQ(simulate_rules("if", {"--strict"}).status, 1);
    EXPECT_EQ(simulate_rules("function rules.tick() print('fine') end", {"--strict"}).status, 0);
}

TEST_F(RulesTools, SimulationPrintsEveryLine) {
    const std::string err = simulate_rules("function rules.tick() for i = 1, 500 do print(i) end end", {}).err;
    EXPECT_EQ(std::ranges::count(err, '\n'), 5 * 500);
}

TEST_F(RulesTools, SimulationTakesParamsAndASeedAndShowsTheResult) {
    constexpr std::string_view rules = "function rules.start(params, seed) world.finish{params.laps, seed} end";
    EXPECT_THAT(simulate_rules(rules, {}).out, HasSubstr(R"({"type":"finish","tick":0,"result":[1,0]})"));
    EXPECT_THAT(simulate_rules(rules, {"--params", R"({"laps": 4})", "--seed", "9007199254740991"}).out,
                HasSubstr(R"("result":[4,9007199254740991]})"));
    EXPECT_EQ(simulate_rules(rules, {"--params", "[4]"}).err, "tumble: --params: must be a JSON object\n");
    EXPECT_EQ(simulate_rules(rules, {"--seed", "-1"}).status, 2);
}

}  // namespace
}  // namespace tumble::test
