#include "tests/match/fixture.hpp"

namespace tumble::test {
namespace {

using testing::Not;

class Lobby : public Match {
protected:
    Lobby() {
        scenes.write("main.json", R"({"rules": "lobby.lua"})");
        scenes.write("lobby.lua", R"(
            function rules.join(player)
              if player.claims.banned then world.kick(player, "banned for " .. player.claims.banned) end
            end
            function rules.start(params) world.set_value("round", params.round) end
            function rules.message(player, topic, data)
              if topic == "enter" then return world.move_player(player, world.create_world(json.decode(data))) end
              if topic == "go" then return world.move_player(player, data) end
              if topic == "make" then return world.create_world(json.decode(data)) end
              local waiting = world.players()
              for i, map in ipairs({"canyon", "docks"}) do
                world.create_world({name = "match-" .. i, scene = map, params = {goals = i}, seed = 40 + i})
                world.move_player(waiting[2 * i - 1], "match-" .. i, "red")
                world.move_player(waiting[2 * i], "match-" .. i)
              end
            end)");
        scenes.write("canyon.json", R"({"rules": "match.lua", "params": {"goals": 9},
            "markers": [{"name": "Spawn", "position": [1, 0, 0]}],
            "prefabs": [{"name": "flag", "bodies": [{"shape": {"type": "sphere", "radius": 1}, "motion": "static"}]}]})");
        scenes.write("docks.json", R"({"rules": "match.lua", "markers": [{"name": "Spawn", "position": [2, 0, 0]}]})");
        scenes.write("match.lua", R"(
            function rules.start(params, seed)
              state.goals = params.goals
              world.set_value("terms", tostring(params.goals) .. " " .. seed)
              world.set_value("roll", tostring(math.random(1000000000)))
            end
            function rules.message(player, topic)
              if topic == "join blue" then return world.set_team(player, "blue") end
              world.finish({goals = state.goals, team = player.team, account = player.account, world = world.name(),
                            spawn = math.tointeger(world.marker("Spawn").position.x)})
              for _, other in ipairs(world.players()) do world.move_player(other, "main") end
            end)");
        serve();
    }

    /// Its token is only for the lobby.
    Seat& enter(std::uint64_t account, std::map<std::string, std::string> claims = {},
                Transport transport = Transport::Tcp) {
        return join(connect(account, {.worlds = {"main"}, .claims = std::move(claims)}, transport));
    }

    std::string world_json(const std::string& name) { return ask("GET", "/api/v1/worlds/" + name).body; }

    std::string roll_of(const std::string& name, const std::string& keys) {
        EXPECT_EQ(ask("POST", "/api/v1/worlds", R"({"scene": "canyon", "name": ")" + name + '"' + keys + '}').status,
                  201U);
        run(100ms);
        return rig().host.worlds().find(name)->values().at("roll");
    }
};

TEST_F(Lobby, ItStartsTwoMapsWithTeamsAndTheApiReadsBothResults) {
    const std::array seats{&enter(101), &enter(102, {{"team", "blue"}}, Transport::Udp),
                           &enter(103, {}, Transport::Udp), &enter(104, {{"team", "green"}})};
    EXPECT_EQ(say(*seats[0], {"play"}), "");
    run(1s);
    for (std::size_t i = 0; i < seats.size(); ++i) EXPECT_EQ(world_of(*seats[i]), i < 2 ? "match-1" : "match-2");
    EXPECT_EQ(value(*seats[1], "terms"), "1 41");
    EXPECT_EQ(value(*seats[2], "terms"), "2 42");
    EXPECT_THAT(world_json("match-1"), HasSubstr(R"("seed":41,"finished":false,"deleted":false,"result":null)"));
    EXPECT_THAT(seats[0]->await(seats[0]->client.join({"match-2"})).error, HasSubstr("the token does not allow"));

    EXPECT_EQ(say(*seats[0], {"win"}), "");
    EXPECT_EQ(say(*seats[3], {"win"}), "");
    run(5s);
    for (const Seat* seat : seats) EXPECT_EQ(world_of(*seat), "main");
    EXPECT_EQ(rig().host.worlds().size(), 1U);
    EXPECT_THAT(
        world_json("match-1"),
        HasSubstr(R"("finished":true,"deleted":true,"result":)"
                  R"({"account":"101","goals":1,"spawn":1,"team":"red","world":"match-1"},"values":{"roll":")"));
    EXPECT_THAT(world_json("match-2"), HasSubstr(R"({"account":"104","goals":2,"spawn":2,"team":"green")"));
    EXPECT_EQ(ask("DELETE", "/api/v1/worlds/match-1").status, 200U);
    EXPECT_EQ(ask("GET", "/api/v1/worlds/match-1").status, 404U);
    EXPECT_THAT(rig().logged, Not(HasSubstr("cannot")));
}

TEST_F(Lobby, ALastingWorldThatPlaysAgainStaysWithItsNewestResult) {
    scenes.write("series.json", R"({"rules": "series.lua"})");
    scenes.write("series.lua", R"(
        function rules.tick(tick)
          local match = tick // 300
          if tick % 300 == 10 then world.finish({match = match}, {again = match < 2}) end
        end)");
    EXPECT_EQ(ask("POST", "/api/v1/worlds", R"({"scene": "series", "name": "cup", "lasting": true})").status, 201U);
    run(9s);
    EXPECT_THAT(world_json("cup"), HasSubstr(R"("deleted":false,"result":{"match":1})"));
    run(6s);
    EXPECT_THAT(world_json("cup"), HasSubstr(R"("deleted":true,"result":{"match":2})"));
}

TEST_F(Lobby, TheSeedDecidesTheRolls) {
    EXPECT_EQ(roll_of("a", R"(, "seed": 7)"), roll_of("b", R"(, "seed": 7, "params": {"goals": 3})"));
    EXPECT_NE(roll_of("c", R"(, "seed": 7)"), roll_of("d", R"(, "seed": 8)"));
    EXPECT_THAT(world_json("a"), HasSubstr(R"("terms":"9 7")"));
    EXPECT_THAT(world_json("b"), HasSubstr(R"("terms":"3 7")"));
    EXPECT_THAT(ask("POST", "/api/v1/worlds", R"({"name": "e", "params": [1]})").body, HasSubstr("params: must be"));
    EXPECT_THAT(ask("POST", "/api/v1/worlds", R"({"name": "e", "scene": "../canyon"})").body,
                HasSubstr("unknown scene"));
}

TEST_F(Lobby, OnlyAnAdminStartsTheFoldersScenesOrObserves) {
    Seat& player = connect(1, {});
    Seat& admin = connect(2, {Role::Admin});
    const MatchOptions wanted{.name = "own", .scene = "canyon", .params = R"({"goals": 5})"};
    EXPECT_THAT(player.await(player.client.create_match(wanted)).error, HasSubstr("only admins"));
    EXPECT_THAT(player.await(player.client.create_world("own", {}, "canyon")).error, HasSubstr("unknown scene"));
    EXPECT_EQ(player.await(player.client.join({.observe = true})).error, "observe: is only for admins");
    EXPECT_EQ(admin.await(admin.client.create_match(wanted)).error, "");

    join(admin, {.name = "own", .observe = true});
    EXPECT_EQ(value(admin, "terms"), "5 0");
    EXPECT_THAT(world_json("own"), HasSubstr(R"("players":0)"));
    EXPECT_THAT(say(admin, {"win"}), HasSubstr("an observer"));
    EXPECT_EQ(admin.run(SpawnPrefab{"flag"}).error, "");
}

TEST_F(Lobby, RulesKick) {
    Seat& seat = connect(1, {.claims = {{"banned", "a week"}}});
    seat.client.join();
    run(1s);
    EXPECT_EQ(describe(seat.client.goodbye()), "kicked: banned for a week");
}

TEST_F(Lobby, APlayerStaysIfItsMatchCannotStart) {
    Seat& seat = enter(1);
    EXPECT_NE(say(seat, {"make", R"({"name": "../x", "scene": "docks"})"}), "");
    seat.client.send(Custom{"make", R"({"name": "x", "scene": "dock"})"});
    EXPECT_EQ(say(seat, {"go", "x"}), "");
    run(1s);
    EXPECT_EQ(world_of(seat), "main");
    EXPECT_THAT(rig().logged,
                HasSubstr(R"(cannot start the world "x": scene: unknown scene "dock"; the nearest is "docks")"));
    EXPECT_THAT(rig().logged, HasSubstr(R"(no world named "x")"));
}

TEST_F(Lobby, AWorldWithNoNameAndNoSceneRunsThisSceneUnderANewName) {
    const std::array seats{&enter(1), &enter(2)};
    for (Seat* seat : seats) EXPECT_EQ(say(*seat, {"enter", R"({"params": {"round": 2}})"}), "");
    run(1s);
    EXPECT_NE(world_of(*seats[0]), world_of(*seats[1]));
    for (Seat* seat : seats) {
        EXPECT_THAT(world_of(*seat), testing::StartsWith("main-"));
        EXPECT_EQ(value(*seat, "round"), "2");
    }

    const std::string second = world_of(*seats[0]);
    EXPECT_EQ(say(*seats[0], {"enter", "{}"}), "");
    run(1s);
    EXPECT_THAT(world_of(*seats[0]), testing::StartsWith(second + "-"));
    EXPECT_EQ(value(*seats[0], "round"), "2");
    EXPECT_THAT(rig().logged, Not(HasSubstr("cannot")));
}

TEST_F(Lobby, IfMissingStartsAWorldOnlyOnce) {
    const std::array seats{&enter(1), &enter(2)};
    EXPECT_EQ(say(*seats[0], {"enter", R"({"name": "x", "if_missing": true, "params": {"round": 1}})"}), "");
    EXPECT_EQ(say(*seats[1], {"enter", R"({"name": "x", "if_missing": true, "params": {"round": 2}})"}), "");
    run(1s);
    for (Seat* seat : seats) {
        EXPECT_EQ(world_of(*seat), "x");
        EXPECT_EQ(value(*seat, "round"), "1");
    }
    EXPECT_THAT(rig().logged, Not(HasSubstr("cannot")));
}

TEST_F(Lobby, AClientOfVersion1IsToldWhereToGo) {
    rig().client_versions = {1, 1};
    Seat& seat = enter(1);
    std::string told;
    seat.client.on.message = [&](const Custom& message) { told = message.topic + ' ' + message.data; };
    seat.client.send(Custom{"make", R"({"name": "x", "scene": "docks"})"});
    EXPECT_EQ(say(seat, {"go", "x"}), "");
    run(1s);
    EXPECT_EQ(told, "tumble.moved x");
}

TEST_F(Lobby, AMatchGoesOnAfterARestart) {
    Seat& before = enter(1);
    before.client.send(Custom{"make", R"({"name": "x", "scene": "canyon", "params": {"goals": 4}, "seed": 5})"});
    EXPECT_EQ(say(before, {"go", "x"}), "");
    run(1s);
    EXPECT_EQ(say(before, {"join blue"}), "");

    serve();
    Seat& after = join(connect(1, {.worlds = {"main"}}), {"x"});
    EXPECT_EQ(after.run(SpawnPrefab{"flag"}).error, "");
    EXPECT_EQ(say(after, {"win"}), "");
    serve();
    EXPECT_THAT(world_json("x"), HasSubstr(R"("seed":5,"finished":true,"deleted":false,"result":)"
                                           R"({"account":"1","goals":4,"spawn":1,"team":"blue")"));
}

}  // namespace
}  // namespace tumble::test
