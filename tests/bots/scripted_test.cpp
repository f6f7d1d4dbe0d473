#include <nlohmann/json.hpp>

#include "tests/bots/fixture.hpp"

namespace tumble::test {
namespace {

/// A player that gets 3 m along +X is given a ball for its character, then a new character, then another world.
constexpr std::string_view relay_rules = R"(
    local function spawn(player, tag, character)
      if state.body then world.despawn(state.body) end
      state.body = world.spawn({tag = tag, shape = {type = "sphere", radius = 0.5}, position = {0, 0.5, 0}, mass = 1,
                                character = character}, player)
      world.set_memory(state.body, "fuel", 7)
    end
    function rules.start()
      world.spawn{name = "wall", shape = {type = "box", half_extents = {1, 1, 1}}, position = {0, 1, -50}, motion = "static"}
      world.spawn{name = "lift", shape = {type = "box", half_extents = {1, 1, 1}}, position = {0, 1, 50}, motion = "kinematic",
                  velocity = {0, 1, 0}}
    end
    function rules.join(player) spawn(player, world.name(), {}) end
    function rules.input(player)
      local body = world.body(state.body)
      if body.position.x < 3 or state.done then return end
      if body.tag == "main" then return spawn(player, "ball") end
      if body.tag == "ball" then return spawn(player, "again", {}) end
      state.done = true
      if world.name() == "main" then return world.move_player(player, world.create_world{name = "final"}) end
      world.set_value("phase", "over")
    end)";

constexpr std::string_view runner_script = R"(
    return function(body, memory)
      if memory.tag ~= body.tag then print(memory.tag, body.tag) end
      memory.tag = body.tag
      return {move = {5, 0, 0}}
    end)";

class ScriptedBots : public WithBots {
protected:
    /// Plays by that script.
    ScriptedSeat& enter(std::string_view source, std::string_view rules = relay_rules) {
        serve(scene_with(rules));
        script_ = bots::read_bot_script(scenes.write("bot.lua", source)).value();
        return clients.emplace_back(rig(), script_, 1);
    }

    /// Runs one bot of tumble-bots in the relay.
    Process::Ended run_program(std::string_view source, const std::vector<std::string>& flags) {
        (void)scene_with(relay_rules);
        const ServerProcess server({"--scene", scenes.path() / "game.json"});
        std::vector<std::string> command{"tumble-bots", server.address(), "--json", "--script",
                                         scenes.write("bot.lua", source)};
        command.insert(command.end(), flags.begin(), flags.end());
        return run(command);
    }

private:
    server::Script script_;
};

TEST_F(ScriptedBots, FollowTheirBodyWhenItIsReplacedAndStartAfreshInAnotherWorld) {
    const ScriptedSeat& bot = enter(runner_script);
    ASSERT_TRUE(play_until([&] { return value_seen(bot.seat, "phase") == "over"; })) << bot.error;
    EXPECT_THAT(bot.printed, ElementsAre("nil main", "main ball", "ball again", "nil final"));
}

TEST_F(ScriptedBots, KeepToADisabledCharacterUnlessTheyHaveAVehicle) {
    const ScriptedSeat& bot = enter(R"(
        return function(body, memory)
          local now = body.name .. " " .. tostring(body.enabled)
          if memory.last ~= now then print(now) end
          memory.last = now
          return {}
        end)",
                                    R"(
        local ball = {type = "sphere", radius = 0.5}
        function rules.join(player)
          state.player = player.id
          world.spawn({name = "luggage", shape = ball, position = {9, 1, 0}, mass = 900}, player)
          world.spawn({name = "walker", shape = ball, position = {0, 1, 0}, character = {}}, player)
        end
        function rules.tick(tick)
          if tick == 180 then world.set{body = "walker", enabled = false} end
          if tick == 240 then
            local wheels = {{position = {0, -0.3, 0}, radius = 0.4}}
            world.spawn({name = "cart", shape = ball, position = {-9, 1, 0}, vehicle = {wheels = wheels}}, state.player)
          end
          if tick == 300 then world.set{body = "walker", enabled = true} end
        end)");
    play_until([&] { return bot.printed.size() == 4; });
    EXPECT_THAT(bot.printed, ElementsAre("walker true", "walker false", "cart true", "walker true")) << rig().logged;
}

TEST_F(ScriptedBots, CastAtAllThatIsInViewWhereTheySeeIt) {
    scenes.write("sight.lua", "return function(from, to) return world.ray_cast{from = from, to = to}.hit end");
    const ScriptedSeat& bot = enter(R"(
        local look = require("sight")
        return function(body, memory)
          local wall, lift = look({0, 1, -2}, {0, 1, -60}), look({0, 100, 50}, {0, 0, 50})
          assert(world.body(wall.body).name == "wall" and math.abs(wall.point.z + 49) < 1e-3)
          assert(math.abs(lift.point.y - world.body("lift").position.y - 1) < 1e-3)
          assert(world.overlap{shape = {type = "sphere", radius = 0.1}, position = body.position}.bodies[1] == body.id)
          if lift.point.y > 9 and world.memory(body.id).fuel == 7 then print("done") end
          return {}
        end)");
    EXPECT_TRUE(play_until([&] { return !bot.printed.empty() || !bot.error.empty(); }));
    EXPECT_EQ(bot.error, "");
}

TEST_F(ScriptedBots, HaveTheirErrorsNamed) {
    for (const auto& [statement, error] : std::map<std::string, std::string>{
             {"return world.players()", "bot.lua:2: a bot that runs as a client has no world.players"},
             {"while true do end", "bot.lua:2: over the limit of 1000000 instructions"},
             {"return", "bot.lua: what it returned is wrong: input must be a table, not nil"},
             {"return {move = 1}", "bot.lua: what it returned is wrong: move: "}}) {
        const ScriptedSeat& bot = enter("return function()\n" + statement + "\nend");
        play_until([&] { return !bot.error.empty(); });
        EXPECT_THAT(bot.error, testing::StartsWith(error));
    }
    EXPECT_EQ(bots::read_bot_script(scenes.write("bot.lua", "return {}")).error().message,
              "bot.lua: must return `function(body, memory)`");
}

TEST_F(ScriptedBots, TheProgramStopsAtTheValueThatItWaitsFor) {
    const Process::Ended ended =
        run_program(runner_script, {"--bots", "1", "--until", "phase=over", "--seconds", "500"});
    EXPECT_EQ(ended.status, 0) << ended.err;
    EXPECT_THAT(ended.err, HasSubstr("bot 0: nil final"));
    EXPECT_GT(nlohmann::json::parse(ended.out).at("corrections"), 0);

    const Process::Ended late = run_program(runner_script, {"--bots", "1", "--until", "phase=won", "--seconds", "0.1"});
    EXPECT_EQ(late.status, 1);
    EXPECT_THAT(late.err, HasSubstr(R"(1 bot: never saw "phase" be "won")"));
}

TEST_F(ScriptedBots, TheProgramReportsAScriptsErrorOnceAndFails) {
    const Process::Ended ended =
        run_program("return function()\nerror('lost')\nend", {"--bots", "1", "--seconds", "500"});
    EXPECT_EQ(ended.status, 1);
    EXPECT_THAT(ended.err, HasSubstr("1 bot: bot.lua:2: lost"));
    EXPECT_EQ(ended.err.find("bot.lua"), ended.err.rfind("bot.lua"));

    const Process::Ended unloadable = run_program("return function(", {});
    EXPECT_EQ(unloadable.status, 2);
    EXPECT_THAT(unloadable.err, HasSubstr("--script: bot.lua:1: "));
}

}  // namespace
}  // namespace tumble::test
