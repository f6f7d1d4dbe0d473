#include "tests/bots/fixture.hpp"

namespace tumble::test {
namespace {

/// Ada walks along +X at 2 m/s from the start. A client's message is the name of a function in `orders`.
constexpr std::string_view added_bot_rules = R"(
    local function note(word)
      state.heard = (state.heard or "") .. word .. " "
      world.set_value("heard", state.heard)
    end
    function rules.start()
      state.ada = world.add_bot{name = "Ada", team = "red"}.id
      world.set_input(state.ada, {move = {2, 0, 0}, pressed = 1})
      note("start")
    end
    function rules.join(player)
      if not player.bot then return end
      note("+" .. player.name)
      world.spawn({name = player.name, shape = {type = "sphere", radius = 0.4}, position = {0, 0.4, #world.players()},
                   character = {}}, player)
      world.send(player, "welcome", "nobody reads this")
    end
    function rules.leave(player)
      if player.bot then note("-" .. world.body(player.name).name) end
    end
    function rules.input(player, input)
      if input.pressed ~= 0 then note("press") end
    end
    local orders = {}
    function orders.list()
      local names = {}
      for _, player in ipairs(world.players()) do
        names[#names + 1] = player.bot and player.name .. ":" .. player.team or nil
      end
      error(table.concat(names, " "), 0)
    end
    function orders.add() assert(world.add_bot{name = "Bix"}.id > state.ada) end
    function orders.kick() world.kick(state.ada); world.kick(state.ada) end
    function orders.move() world.move_player(state.ada, "other") end
    function orders.steer(player) world.set_input(player, {}) end
    function orders.steal() world.set_input(state.ada, {body = "floor"}) end
    function orders.misspell() world.set_input(state.ada, {jumps = 1}) end
    function orders.flood() rules.join = nil; while true do world.add_bot() end end
    function orders.churn()
      function rules.join(bot) world.kick(bot) end
      function rules.leave() world.add_bot() end
      world.add_bot()
    end
    function orders.start_match() world.create_world{name = "match"} end
    function rules.message(player, topic) return pcall(orders[topic], player) end)";

class AddedBots : public WithBots {
protected:
    AddedBots() {
        settings.limits.empty_world_seconds = 2;
        restart();
    }

    void restart() {
        serve(scene_with(added_bot_rules));
        admin = &join_as_admin(rig());
        instance->run(1s);
    }

    std::string order(const std::string& name) { return error_of(*admin, admin->client.send(Custom{name})); }
    void control(WorldAction action) {
        ASSERT_EQ(error_of(*admin, admin->client.control_world({.action = action})), "");
    }

    /// In m/s along X, over the next two seconds.
    double pace_of_ada() {
        const double from = admin->body("Ada").state().position.x;
        instance->run(2s);
        return (admin->body("Ada").state().position.x - from) / 2;
    }

    Seat* admin = nullptr;
};

TEST_F(AddedBots, JoinMoveByTheirInputAndLeaveWhenKicked) {
    EXPECT_NEAR(pace_of_ada(), 2, 0.05);
    EXPECT_EQ(instance->main().players, 1);
    EXPECT_EQ(order("kick"), "");
    EXPECT_FALSE(admin->sees("Ada"));
    EXPECT_EQ(value_seen(*admin, "heard"), "start +Ada press -Ada ");
    EXPECT_EQ(rig().host.counters().rule_errors, 0) << rig().logged;
    instance->stop();
    EXPECT_GT(replay("main"), 3 * 60);
}

TEST_F(AddedBots, StayThroughAReloadAndARestartWithTheirInput) {
    control(WorldAction::Reload);
    EXPECT_NEAR(pace_of_ada(), 2, 0.05);
    restart();
    // By now the server has stopped waiting for the clients that it had.
    instance->run(5s);
    EXPECT_NEAR(pace_of_ada(), 2, 0.05);
    EXPECT_EQ(order("add"), "");
    EXPECT_THAT(order("list"), testing::EndsWith("Ada:red Bix:"));
    EXPECT_EQ(value_seen(*admin, "heard"), "start +Ada press +Bix ");
}

TEST_F(AddedBots, GoAtAReset) {
    EXPECT_EQ(order("add"), "");
    const PlayerId old = admin->body("Ada").info.owner;
    control(WorldAction::Reset);
    EXPECT_THAT(order("list"), testing::EndsWith("Ada:red"));
    EXPECT_NE(admin->body("Ada").info.owner, old);
    EXPECT_NEAR(pace_of_ada(), 2, 0.05);
}

TEST_F(AddedBots, DoNotKeepAWorldFromBeingEmpty) {
    EXPECT_EQ(order("start_match"), "");
    instance->run(1s);
    ASSERT_NE(rig().host.worlds().find("match"), nullptr);
    EXPECT_THAT(rig().host.worlds().find("match")->values().at("heard"), HasSubstr("+Ada"));
    instance->run(2s);
    EXPECT_EQ(rig().host.worlds().find("match"), nullptr);
}

TEST_F(AddedBots, ArePredictedAsOtherPlayersAre) {
    Seat& seat = rig().join(Transport::Udp, usual_link, {.packed = true, .predict = true});
    const Vec3 ada = seat.body("Ada").state().position;
    ASSERT_TRUE(
        seat.run(Spawn{{.shape = Sphere{0.4}, .position = {ada.x + 3, 0.4, ada.z + 2}, .character = Character{}}})
            .ok());
    seat.client.set_input({.move = {2, 0, 0}});
    predict::Predictor predictor(seat.client, {.radius = 10});
    bots::Distances corrections;
    for (int frame = 0; frame < 240; ++frame, rig().run(16'667us)) {
        predictor.update();
        const std::optional<double> moved = predictor.correction(seat.body("Ada").info.id);
        if (moved && frame >= 120) corrections.add(*moved);
    }
    // Ada walks 67 mm between two snapshots, and would be corrected by that much if her input were not known.
    EXPECT_LT(corrections.quantile(1).value(), 0.01);
}

TEST_F(AddedBots, AreRefusedWhatOnlyAClientCanDo) {
    EXPECT_THAT(order("move"), HasSubstr("move_player: a bot cannot leave its world"));
    EXPECT_THAT(order("steer"), HasSubstr("is not a bot"));
    EXPECT_THAT(order("steal"), HasSubstr("set_input: body: the bot has no body with id"));
    EXPECT_THAT(order("misspell"), HasSubstr("jumps"));
    EXPECT_THAT(order("flood"), HasSubstr("add_bot: the world has its limit of 256 bots"));
}

TEST_F(AddedBots, CannotComeAndGoForEverInOneTick) {
    EXPECT_EQ(order("churn"), "");
    EXPECT_THAT(rig().logged, HasSubstr("over the limit of 256 bots added in a tick"));
}

TEST_F(AddedBots, PlayInSimulateAndInATestOfRules) {
    const Process::Ended simulated =
        run({"tumble", "simulate", scenes.path() / "game.json", "--ticks", "60", "--every", "0", "--strict"});
    EXPECT_EQ(simulated.status, 0) << simulated.err;
    EXPECT_THAT(simulated.out, testing::ContainsRegex(R"("name":"Ada","position":\[(1\.99|2))"));

    const Process::Ended tested = run({"tumble", "test", scenes.write("walk.lua", R"(
        test.case("bots walk", function()
          test.load("game.json")
          local bix = world.add_bot{name = "Bix"}
          world.set_input(bix, {move = {-3, 0, 0}})
          test.step(60)
          test.near({world.body("Ada").position.x, world.body("Bix").position.x}, {2, -3}, 0.01)
        end))")});
    EXPECT_EQ(tested.status, 0) << tested.out << tested.err;
}

}  // namespace
}  // namespace tumble::test
