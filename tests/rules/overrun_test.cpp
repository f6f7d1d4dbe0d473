// A script that exceeds a limit for one player goes on for the others.

#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

using testing::ElementsAre;

TEST(RulesOverrun, OnlyThePlayerWhoCausedItIsSuspended) {
    OfflineGame game(scripted(R"(
        local function serve(p) while p.name == "ann" do end print(p.name) end
        rules.message, rules.allow, rules.input = serve, serve, serve)"));
    const auto ask_all = [&](PlayerId player) {
        game.runner->input({.player = player});
        return std::pair{game.runner->message(player, {"chat"}).has_value(),
                         game.runner->allow(player, Despawn{"ball"}).has_value()};
    };
    game.run(1, [&] {
        for (const auto& player : {ann, bob}) game.runner->join(player);
        EXPECT_EQ(ask_all(ann.id), std::pair(false, false));
        EXPECT_EQ(ask_all(bob.id), std::pair(true, true));
        game.runner->leave(ann.id);
        game.runner->join(ann);
        EXPECT_EQ(ask_all(ann.id), std::pair(false, false));
    });
    EXPECT_THAT(game.printed, ElementsAre("bob", "bob", "bob"));
    ASSERT_EQ(game.errors.size(), 3U) << "joining again does not end a suspension";
    EXPECT_EQ(game.errors[1],
              "game.lua:2: over the limit of 1000000 instructions; rules.message is suspended for 1 s for player 1");

    game.run(59);
    game.run(1, [&] { ask_all(ann.id); });
    EXPECT_THAT(game.errors.back(), HasSubstr("rules.allow is suspended for 2 s for player 1"));
}

TEST(RulesOverrun, NoJoinOrLeaveIsDropped) {
    OfflineGame game(scripted(R"(
        local function count(p) state.n = (state.n or 0) + 1 world.set_value("heard", state.n) while p.id == 1 do end end
        rules.join, rules.leave = count, count)"));
    game.run(1, [&] {
        for (std::uint64_t id = 2; id < 17; ++id) {
            for (const PlayerId player : {ann.id, PlayerId{id}}) {
                game.runner->join({player});
                game.runner->leave(player);
            }
        }
    });
    EXPECT_EQ(game.value("heard"), "60");
}

TEST(RulesOverrun, EachEventHasALimitOfItsOwn) {
    server::Scene scene = scripted(R"(
        function rules.event()
            state.begun = (state.begun or 0) + 1
            while state.begun == 1 do end
            for i = 1, 300000 do end
            world.set_value("finished", (world.value("finished") or 0) + 1)
        end)");
    for (int i = 1; i < 16; ++i) scene.bodies.push_back(ball("", {2.0 * i, 1, 0}));
    OfflineGame game(scene);
    game.run(30);
    EXPECT_EQ(game.value("finished"), "15");
    EXPECT_THAT(game.errors, ElementsAre("game.lua:4: over the limit of 1000000 instructions"));
}

TEST(RulesOverrun, OnePlayersEndlessEventsGetLittleAndTheOthersAll) {
    OfflineGame game(scripted(R"(
        function rules.event(e)
            state.heard = (state.heard or 0) + 1
            while e.b.owner == 1 do state.turns = (state.turns or 0) + 1 end
            for i = 1, 500000 do end
            print(state.heard, state.turns < 2000000)
        end)"));
    const BodyId floor = game.sim->find("floor")->id;
    const auto landing = [&](const server::PlayerInfo& owner, double x) {
        return Event{.a = floor, .b = game.sim->apply(Spawn{ball(owner.name, {x, 50, 0})}, owner.id).body};
    };
    std::vector<Event> events(200, landing(ann, 0));
    events.push_back(landing(bob, 5));
    game.runner->note(events);
    game.run();
    // A turn takes over five instructions, so 200 whole budgets would be ten times as many turns, or more.
    EXPECT_THAT(game.printed, ElementsAre("201 true"));
    EXPECT_THAT(game.errors.at(3), HasSubstr("over the limit of 1000000 instructions"));
    EXPECT_THAT(game.errors.at(4), HasSubstr("over the limit of 20000 instructions"));
}

TEST(RulesOverrun, FullMemorySuspendsNobodyElse) {
    OfflineGame game(scripted(R"(
        function rules.message(p, topic)
            state.junk = {}
            for i = 1, topic == "fill" and math.maxinteger or 0 do state.junk[-i] = true end
        end
        function rules.tick(tick) if tick == 10 then state.junk = nil end end)"),
                     {.limits = {.bytes = 700'000}});
    game.run(1, [&] {
        for (const auto& player : {ann, bob}) game.runner->join(player);
        EXPECT_FALSE(game.runner->message(ann.id, {"fill"}));
        EXPECT_FALSE(game.runner->message(bob.id, {"chat"}));
    });
    EXPECT_THAT(game.errors, ElementsAre(testing::EndsWith("is suspended for 1 s for player 1"),
                                         testing::EndsWith("700000 bytes of memory")));
    game.run(60);
    game.run(1, [&] { EXPECT_TRUE(game.runner->message(bob.id, {"chat"})); });
}

}  // namespace
}  // namespace tumble::test
