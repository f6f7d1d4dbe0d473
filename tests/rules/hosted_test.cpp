#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

using server::Game;
using server::PlayerInfo;

/// Gives each player a ball, counts their points, and throws when it is asked to.
class Points final : public server::Rules {
    void start(Game& game) override { game.apply(SetValue{"phase", "on"}); }
    void resume(Game& /*game*/, std::string_view saved) override { points_ = std::stoi(std::string(saved)); }
    std::string save() override { return std::to_string(points_); }

    void join(Game& game, const PlayerInfo& player) override {
        game.apply(Spawn{ball(player.name, {2.0 * static_cast<double>(game.players().size()), 1, 0})}, player.id);
    }

    void leave(Game& game, const PlayerInfo& player) override {
        if (game.find(player.name) != nullptr) (void)game.broadcast({"left", player.name});
    }

    Result<void> allow(Game& /*game*/, const PlayerInfo& /*player*/, const Command& command) override {
        return std::holds_alternative<Set>(command) ? fail("no teleporting") : Result<void>{};
    }

    Result<void> message(Game& game, const PlayerInfo& player, const Custom& message) override {
        if (message.topic == "throw") throw std::logic_error("as asked");
        game.apply(SetValue{"points", std::to_string(++points_)});
        return game.send(player.id, {"scored"});
    }

    int points_ = 0;
};

std::unique_ptr<server::Rules> points_in_main(const std::string& world) {
    return world == "main" ? std::make_unique<Points>() : nullptr;
}

Seat& enter(Rig& rig, const ClientOptions& options, const std::string& world = "main") {
    Seat& seat = rig.connect(options);
    seat.client.join({world});
    EXPECT_TRUE(rig.run_until([&] { return seat.client.joined(); }));
    rig.run(200ms);
    return seat;
}

std::string say(Seat& seat, Custom message) { return seat.await(seat.client.send(std::move(message))).error; }

std::string command_world(Seat& seat, WorldAction action) {
    return seat.await(seat.client.control_world({.action = action})).error;
}

class RulesHosted : public testing::TestWithParam<Transport> {};
INSTANTIATE_TEST_SUITE_P(, RulesHosted, testing::Values(Transport::Udp, Transport::Tcp), transport_name);

TEST_P(RulesHosted, AGameInCppIsPlayed) {
    Rig rig(scene_with_floor(), {.rules = points_in_main});
    Seat& one = enter(rig, {.transport = GetParam(), .name = "one"});
    Seat& two = enter(rig, {.transport = GetParam(), .name = "two"});
    std::vector<std::string> heard;
    one.client.on.message = [&](const Custom& message) {
        heard.push_back(message.topic + ' ' + message.data + one.client.replica().values().at("points"));
    };
    EXPECT_EQ(one.body("two").info.owner, two.client.player());
    EXPECT_EQ(one.run(Set{"one", Vec3{}}).error, "no teleporting");
    EXPECT_EQ(one.run(Impulse{"one", {0, 1, 0}}).error, "");
    EXPECT_EQ(say(two, {"score"}), "");
    EXPECT_EQ(say(one, {"throw"}), "the world's rules failed on it");
    EXPECT_EQ(say(one, {"score", std::string(4097, 'x')}), "data: must be at most 4096 bytes, not 4097");
    EXPECT_EQ(say(one, {"score"}), "");
    two.client.close();
    rig.run(1s);
    EXPECT_THAT(heard, testing::ElementsAre("scored 2", "left two2"));
    EXPECT_FALSE(one.sees("two"));
    EXPECT_THAT(rig.logged, HasSubstr("world \"main\": as asked\n"));

    EXPECT_EQ(one.await(one.client.create_world("plain")).error, "");
    EXPECT_EQ(enter(rig, {.name = "three"}, "plain").client.replica().size(), 0);
}

TEST(RulesHost, ALongReasonOrLineIsCutAtAWholeCharacter) {
    OfflineGame game(
        scripted("function rules.message() print(('\u7403'):rep(400)) return false, ('\u7403'):rep(100) end"));
    std::string reason;
    game.run(1, [&] {
        game.runner->join(ann);
        reason = game.runner->message(ann.id, {"hello"}).error().message;
    });
    EXPECT_EQ(reason.size(), 255);
    EXPECT_THAT(game.printed, testing::ElementsAre(testing::SizeIs(999)));
}

TEST(RulesHost, RulesInCppSaveAndResume) {
    OfflineGame first(scene_with_floor(), {"main", points_in_main});
    first.run(1, [&] {
        first.runner->join(ann);
        EXPECT_TRUE(first.runner->message(ann.id, {"score"}));
    });
    OfflineGame second(scene_with_floor(), {"main", points_in_main});
    ASSERT_TRUE(second.runner->restore(first.runner->save().value()));
    second.run(1, [&] { EXPECT_TRUE(second.runner->message(ann.id, {"score"})); });
    EXPECT_EQ(second.sim->values(), (Values{{"points", "2"}}));
}

TEST(RulesHost, AResetStartsNewRulesThatEveryoneJoins) {
    Rig rig(scene_with_floor(), {.rules = points_in_main});
    Seat& admin = enter(rig, {.name = "admin", .admin_secret = rig.host.admin_secret()});
    say(admin, {"score"});
    const BodyId before = admin.body("admin").info.id;
    EXPECT_EQ(command_world(admin, WorldAction::Reset), "");
    EXPECT_EQ(admin.client.replica().values(), (Values{{"phase", "on"}}));
    EXPECT_NE(admin.body("admin").info.id, before);
    say(admin, {"score"});
    EXPECT_EQ(admin.client.replica().values().at("points"), "1");
    EXPECT_EQ(command_world(admin, WorldAction::Reload), "name: that world has no script");
}

TEST(RulesHost, AnAdminReloadsAScriptWhileTheWorldRuns) {
    const ScriptFolder folder("function rules.message() return false, 'old' end");
    Rig rig(folder.scene());
    Seat& admin = enter(rig, {.admin_secret = rig.host.admin_secret()});
    Seat& player = enter(rig, {});
    folder.write("game.lua", "function rules.message( return");
    EXPECT_THAT(command_world(admin, WorldAction::Reload), StartsWith("game.lua:1: "));
    EXPECT_EQ(say(player, {"which"}), "old");
    folder.write("game.lua", "function rules.message() return false, 'new to ' .. #world.players() end");
    EXPECT_EQ(command_world(player, WorldAction::Reload), "only admins may do that");
    EXPECT_EQ(command_world(admin, WorldAction::Reload), "");
    EXPECT_EQ(say(player, {"which"}), "new to 2");
}

TEST(RulesHost, InputPassesTheVetoAndReachesTheScript) {
    Rig rig(scripted(R"(
        function rules.join(p)
            local shape = {type = "capsule", start = {0, 0.3, 0}, ["end"] = {0, 1.5, 0}, radius = 0.3}
            world.spawn({name = "me", shape = shape, position = {5, 0, 0}, character = {}}, p)
        end
        function rules.allow(p, command) return command.velocity:length() <= 2, "too fast" end
        function rules.input(p, input)
            if input.pressed == 1 then world.set_value("presses", (world.value("presses") or 0) + 1) end
        end)"));
    Seat& seat = enter(rig, {});
    seat.client.set_input({.move = {3, 0, 0}, .pressed = 1});
    rig.run(1s);
    EXPECT_EQ(seat.client.input_report()->refusal, "too fast");
    EXPECT_EQ(seat.body("me").state().position.x, 5);
    EXPECT_EQ(seat.client.replica().values().at("presses"), "1");
    seat.client.set_input({.move = {2, 0, 0}});
    rig.run(1s);
    EXPECT_NEAR(seat.body("me").state().velocity.x, 2, 1e-3);
}

TEST(RulesHost, ComingAndGoingDuringAPauseLeavesTheRightPlayers) {
    Rig rig(
        scripted("function rules.join(p) print('+' .. p.name) end function rules.leave(p) print('-' .. p.name) end"));
    Seat& admin = enter(rig, {.admin_secret = rig.host.admin_secret()});
    Seat& fickle = enter(rig, {.name = "fickle"});
    command_world(admin, WorldAction::Pause);
    for (int i = 0; i < 5; ++i) fickle.client.join();
    rig.run(1s);
    rig.logged.clear();
    command_world(admin, WorldAction::Resume);
    rig.run(100ms);
    EXPECT_THAT(rig.logged, testing::EndsWith("resume\nworld \"main\": -fickle\nworld \"main\": +fickle\n"));
}

TEST(RulesHost, VisitsToAPausedWorldLeaveNothingBehind) {
    Rig rig(scripted("function rules.leave(p) print('-' .. p.name) end"));
    Seat& admin = enter(rig, {.admin_secret = rig.host.admin_secret()});
    Seat& early = enter(rig, {.name = "early"});
    command_world(admin, WorldAction::Pause);
    early.client.close();
    admin.client.send({"waits for the next tick"});
    for (int visit = 0; visit < 20; ++visit) {
        enter(rig, {.name = "visitor"}).client.close();
        admin.client.join();
    }
    rig.run(1s);
    // They are the early player's leave, and the admin's message, leave and join.
    EXPECT_EQ(rig.host.worlds().find("main")->waiting_requests().size(), 4U);
    command_world(admin, WorldAction::Resume);
    rig.run(100ms);
    EXPECT_THAT(rig.logged, HasSubstr("-early"));
}

TEST(RulesHost, BadScriptsHarmNoOtherWorldNorTheirOwnPlayers) {
    const std::map<std::string, std::string> faults{
        {"loops", "while true do pcall(function() while true do end end) end"},
        {"eats", "while true do state[#state + 1] = ('x'):rep(99):rep(999) .. #state end"},
        {"throws", "error('oops')"},
    };
    Rig rig(scripted(
        "function rules.tick(tick) state.n = (state.n or 0) + 1 world.set_value('missed', tick + 1 - state.n) end"));
    std::vector<Seat*> seats{&enter(rig, {})};
    for (const auto& [name, body] : faults) {
        auto sim =
            server::Simulation::create(scripted("function rules.tick() " + body + " end rules.event = rules.tick"));
        ASSERT_TRUE(rig.host.worlds().add(name, std::move(*sim)));
        seats.push_back(&enter(rig, {}, name));
    }
    rig.run(5s);
    for (Seat* seat : seats) {
        EXPECT_NEAR(seat->body("ball").state().position.y, 0.5, 0.01);
        EXPECT_EQ(seat->run(Spawn{ball("mine", {5, 1, 0})}).error, "");
    }
    EXPECT_EQ(seats[0]->client.replica().values().at("missed"), "0");
    EXPECT_THAT(rig.logged, HasSubstr("world \"loops\": game.lua:1: over the limit of 1000000 instructions"));
    EXPECT_THAT(rig.logged, HasSubstr("world \"eats\": game.lua:1: over the limit of 16777216 bytes of memory"));
    EXPECT_THAT(rig.logged, HasSubstr("world \"throws\": game.lua:1: oops"));
}

}  // namespace
}  // namespace tumble::test
