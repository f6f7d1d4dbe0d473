#include "client-sample/bots/footballer.hpp"
#include "server/assets/scene_file.hpp"
#include "tests/host/authority.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

double horizontal_distance(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.z - b.z); }

class RulesFootball : public testing::Test {
protected:
    Seat& enter(const std::string& name, Transport transport = Transport::Udp, LinkConditions link = usual_link) {
        Seat& seat = rig.connect({.transport = transport, .name = name}, link);
        seat.client.on.message = [this, &seat](const Custom& message) {
            if (message.topic == "goal") goals[&seat].push_back(message.data);
        };
        seat.client.join({.packed = true, .velocities = true});
        EXPECT_TRUE(rig.run_until([&] { return seat.client.joined() && character_of(seat) != nullptr; }));
        return seat;
    }

    static const ReplicaBody* character_of(const Seat& seat) {
        const auto bodies = seat.client.replica().bodies();
        const auto found = std::ranges::find(bodies, seat.client.player(), [](auto* body) { return body->info.owner; });
        return found == bodies.end() ? nullptr : *found;
    }

    static Vec3 position_of(const Seat& seat) { return character_of(seat)->state().position; }
    static Vec3 ball_of(const Seat& seat) { return seat.body("ball").state().position; }
    static std::string value(const Seat& seat, const std::string& key) {
        return seat.client.replica().values().at(key);
    }

    /// Joins as the only player, and waits for the ball to rest on the centre spot, 4 m along +X from the player.
    Seat& enter_alone() {
        Seat& seat = enter("Ada");
        EXPECT_TRUE(rig.run_until([&] { return seat.body("ball").state().asleep; }));
        return seat;
    }

    void walk_to_the_ball(Seat& seat) {
        seat.client.set_input({.move = {1, 0, 0}});
        ASSERT_TRUE(rig.run_until([&] { return position_of(seat).x > -1.5; }));
        seat.client.set_input({});
        rig.run(500ms);
    }

    Rig rig{server::gallery_scene("football").value()};
    std::map<const Seat*, std::vector<std::string>> goals;
};

TEST_F(RulesFootball, TenBotsPlayToAScoreThatEveryClientAgreesOn) {
    std::vector<std::pair<Seat*, bots::Footballer>> players;
    for (std::uint32_t i = 0; i < 10; ++i) {
        const LinkConditions link{.round_trip = 20ms + 10ms * i, .jitter = 10ms, .loss = 0.03};
        players.emplace_back(&enter("bot " + std::to_string(i), i % 3 == 0 ? Transport::Tcp : Transport::Udp, link), i);
    }
    const Seat& first = *players[0].first;
    const auto play_until_won = [&] {
        for (auto& [seat, bot] : players) bot.play(seat->client, rig.now());
        return value(first, "phase").ends_with("wins");
    };
    ASSERT_TRUE(rig.run_until(play_until_won, 600s));
    rig.run(2s);

    const std::string winner = value(first, "phase") == "red wins" ? "red" : "blue";
    const std::string loser = winner == "red" ? "blue" : "red";
    EXPECT_EQ(value(first, winner), "3");
    EXPECT_LT(std::stoi(value(first, loser)), 3);
    for (const auto& [seat, bot] : players) {
        EXPECT_EQ(seat->client.replica().values(), first.client.replica().values());
        EXPECT_EQ(goals[seat], goals[&first]);
        EXPECT_EQ(seat->client.counters().mismatches, 0);
        for (const auto& [team, goal] : {std::pair("red", "blue goal"), {"blue", "red goal"}}) {
            const auto announces = [&](const std::string& text) {
                return text.starts_with("Goal for " + std::string(team));
            };
            const auto crosses = [&](const Event& event) {
                return event.kind == EventKind::TriggerEnter && event.a == seat->body(goal).info.id &&
                       event.b == seat->body("ball").info.id;
            };
            const int score = std::stoi(value(*seat, team));
            EXPECT_EQ(std::ranges::count_if(goals[seat], announces), score);
            EXPECT_GE(std::ranges::count_if(seat->events, crosses), score);
        }
    }
    const auto is_red = [](const auto& player) { return character_of(*player.first)->info.tag == "red"; };
    EXPECT_EQ(std::ranges::count_if(players, is_red), 5);
    EXPECT_EQ(enter("latecomer").client.replica().values(), first.client.replica().values());

    ASSERT_TRUE(rig.run_until([&] { return value(first, "phase") == "play"; }));
    EXPECT_EQ(value(first, winner), "0");
    EXPECT_THAT(rig.logged, Not(HasSubstr("football.lua")));
}

TEST_F(RulesFootball, AClientThatMovesTheBallDirectlyIsRefused) {
    Seat& cheat = enter_alone();
    const BodyId own = character_of(cheat)->info.id;
    const Vec3 home = position_of(cheat);
    const Values before = cheat.client.replica().values();
    for (const Command& command : std::vector<Command>{
             Impulse{.body = "ball", .impulse = {50, 0, 0}},
             Force{.body = "ball", .force = {500, 0, 0}, .ticks = 60},
             Torque{.body = "ball", .torque = {0, 0, -500}, .ticks = 60},
             Set{.body = "ball", .position = Vec3{19.5, 1, 0}},
             Despawn{"ball"},
             Spawn{{.shape = Sphere{0.5}, .position = {-1, 0.5, 0}, .velocity = {30, 0, 0}}},
             AddJoint{{.a = own, .b = "ball", .type = BallJoint{}}},
             Set{.body = own, .position = Vec3{-1, 0, 0}},
             SetTag{own, "ball"},
             SetValue{"red", "3"},
             Move{.body = own, .velocity = {60, 0, 0}},
         }) {
        EXPECT_FALSE(cheat.run(command).ok()) << "command " << command.index();
    }
    EXPECT_THAT(cheat.run(Impulse{.body = "ball", .impulse = {50, 0, 0}}).error, HasSubstr("only run, jump and kick"));

    cheat.client.set_input({.move = {60, 0, 0}});
    rig.run(1s);
    EXPECT_THAT(cheat.client.input_report()->refusal, HasSubstr("nobody is that fast"));
    cheat.client.drive(cheat.body("ball").info.id);
    cheat.client.set_input({.move = {5, 0, 0}});
    rig.run(1s);
    EXPECT_NE(cheat.client.input_report()->refusal, "");

    EXPECT_LT(horizontal_distance(ball_of(cheat), {}), 0.01);
    EXPECT_LT(horizontal_distance(position_of(cheat), home), 0.01);
    EXPECT_EQ(cheat.client.replica().values(), before);
}

TEST_F(RulesFootball, AKickNeedsTheBallInRangeAndAhead) {
    Seat& player = enter_alone();
    player.client.set_input({.aim = {1, 0, 0}, .pressed = 1});
    rig.run(1s);
    EXPECT_LT(horizontal_distance(ball_of(player), {}), 0.01);

    walk_to_the_ball(player);
    player.client.set_input({.aim = {-1, 0, 0.5}, .pressed = 1});
    rig.run(600ms);
    EXPECT_GT(ball_of(player).x, 4);
    EXPECT_NEAR(ball_of(player).z, 0, 0.05);
}

TEST_F(RulesFootball, AGoalIsCountedOnceAndPlayRestartsFromTheCentre) {
    Seat& player = enter_alone();
    const Vec3 home = position_of(player);
    walk_to_the_ball(player);
    player.client.set_input({.aim = {1, 0, 0.1}, .pressed = 1});
    ASSERT_TRUE(rig.run_until([&] { return value(player, "phase") == "goal"; }));
    ASSERT_TRUE(rig.run_until([&] { return value(player, "phase") == "play"; }));
    rig.run(300ms);
    EXPECT_EQ(value(player, "red"), "1");
    EXPECT_EQ(value(player, "blue"), "0");
    EXPECT_THAT(goals[&player], testing::ElementsAre("Goal for red, kicked by Ada"));
    EXPECT_LT(horizontal_distance(ball_of(player), {}), 0.01);
    EXPECT_LT(horizontal_distance(position_of(player), home), 0.01);
}

TEST(RulesFootballPitch, ABallThatStaysInACornerIsThrownIn) {
    server::Scene scene = server::gallery_scene("football").value();
    scene.commands.push_back({.tick = 1, .command = Set{"ball", Vec3{17.5, 0.4, -10.5}}});
    Rig rig(scene);
    const Seat& seat = rig.join(Transport::Udp);
    const auto ball = [&] { return seat.body("ball").state().position; };
    rig.run(4s);
    EXPECT_LT(horizontal_distance(ball(), {17.5, 0, -10.5}), 0.01);
    rig.run(10s);
    EXPECT_LT(horizontal_distance(ball(), {0.7 * 17.5, 0, 0.7 * -10.5}), 0.01);
    EXPECT_EQ(seat.client.replica().values().at("phase"), "play");
}

TEST_F(RulesFootball, ALeaversShirtGoesToTheNextPlayerAndASpectatorGetsNone) {
    Seat& leaver = enter("Ada");
    Seat& stayer = enter("Bo");
    leaver.client.close();
    ASSERT_TRUE(rig.run_until([&] { return !stayer.sees("red 1"); }));

    Seat& spectator = connect_with(rig, {.role = Role::Spectator});
    spectator.client.join();
    rig.run(1s);
    ASSERT_TRUE(spectator.client.joined());
    EXPECT_EQ(character_of(spectator), nullptr);
    EXPECT_EQ(character_of(enter("Cy"))->info.name, "red 1");
}

TEST_F(RulesFootball, AfterAResetEveryoneIsBackOnThePitch) {
    Seat& player = enter("Ada");
    const BodyId old = character_of(player)->info.id;
    Seat& admin = join_as_admin(rig);
    ASSERT_EQ(error_of(admin, admin.client.control_world({.action = WorldAction::Reset})), "");
    rig.run(1s);
    ASSERT_NE(character_of(player), nullptr);
    EXPECT_NE(character_of(player)->info.id, old);
    EXPECT_EQ(value(player, "phase"), "play");
}

}  // namespace
}  // namespace tumble::test
