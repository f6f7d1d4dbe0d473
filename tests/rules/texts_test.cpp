#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

TEST(RulesTexts, TagsDataAndValuesReachEveryReplica) {
    server::Scene scene = scene_with_floor();
    scene.bodies[0].tag = "ground";
    scene.commands.push_back({.command = SetValue{"phase", "warm-up"}});
    Rig rig(scene, {.policy = {.set_value = server::Rank::Player}});
    Seat& owner = rig.join(Transport::Tcp);
    Seat& early = rig.join(Transport::Udp, {.round_trip = 100ms, .loss = 0.1}, {.packed = true});
    Seat& far = rig.join(Transport::Udp, usual_link, {.view = {.radius = 5, .center = {100, 0, 0}}});
    std::vector<std::string> heard;
    for (Seat* seat : {&early, &far}) {
        seat->client.on.labelled = [&](const ReplicaBody& body) { heard.push_back(body.info.tag + body.info.data); };
    }
    early.client.on.value = [&](const KeyValue& entry) { heard.push_back(entry.key + '=' + entry.value); };

    BodyDef mine = ball("mine", {0, 0.5, 0});
    mine.data = "1";
    for (const Command& command :
         std::vector<Command>{Spawn{mine}, SetTag{"mine", "red"}, SetTag{"mine", "red"}, SetData{"mine", "2"},
                              SetValue{"score", "3"}, SetValue{"phase"}}) {
        EXPECT_EQ(owner.run(command).error, "");
    }
    rig.run(2s);
    EXPECT_THAT(heard, testing::ElementsAre("red1", "red2", "score=3", "phase="));

    far.await(far.client.set_view({.radius = 5}));
    Seat& late = rig.join(Transport::Udp);
    rig.run(1s);
    for (const Seat* seat : {&owner, &early, &far, &late}) {
        EXPECT_EQ(seat->body("floor").info.tag, "ground");
        EXPECT_EQ(seat->body("mine").info.tag + seat->body("mine").info.data, "red2");
        EXPECT_EQ(seat->client.replica().values(), (Values{{"score", "3"}}));
    }
}

TEST(RulesTexts, ALabelOfABodyThatGoesInTheSameTickIsDropped) {
    Rig rig(scene_with_floor());
    Seat& seat = rig.join(Transport::Tcp);
    seat.run(Spawn{ball("old", {0, 1, 0})});
    seat.client.send(SetTag{"old", "stale"});
    seat.client.send(Despawn{"old"});
    seat.run(Spawn{ball("new", {0, 1, 0})});
    EXPECT_EQ(rig.join(Transport::Tcp).body("new").info.tag, "");
}

TEST(RulesTexts, EachIsBounded) {
    const auto sim = server::Simulation::create(scene_with_floor()).value();
    const auto error_of = [&](const Command& command) { return sim->apply(command, PlayerId::Server).error; };
    EXPECT_EQ(error_of(SetTag{"floor", std::string(65, 'x')}), "tag: must be at most 64 bytes, not 65");
    EXPECT_EQ(error_of(SetData{"floor", std::string(1024, '\n')}), "");
    EXPECT_EQ(error_of(Spawn{{.shape = Sphere{1}, .data = std::string(1025, 'x')}}),
              "body.data: must be at most 1024 bytes, not 1025");
    EXPECT_THAT(error_of(SetData{"floor", "\xFF"}), StartsWith("data: must be UTF-8"));
    EXPECT_THAT(error_of(SetValue{"a\nb", "1"}), StartsWith("key: must be UTF-8"));
    EXPECT_EQ(error_of(SetValue{"", "1"}), "key: must not be empty");
    for (int key = 0; key < 256; ++key) ASSERT_EQ(error_of(SetValue{std::to_string(key), "1"}), "");
    EXPECT_EQ(error_of(SetValue{"more", "1"}), "the world is at its limit of 256 values");
    EXPECT_EQ(error_of(SetValue{"0", "2"}), "");
}

TEST(RulesTexts, OwnershipAndThePolicyApply) {
    Rig open(scene_with_floor());
    Seat& player = open.join(Transport::Tcp);
    EXPECT_EQ(player.run(SetTag{"floor", "x"}).error, "body: \"floor\" is owned by the server");
    EXPECT_EQ(player.run(SetValue{"score", "9"}).error, "only the world's creator and admins may set a value");
    EXPECT_EQ(player.await(player.client.send(Custom{"hello"})).error, "this world has no rules to take a message");

    Rig strict(scripted(""), {.policy = {.label = server::Rank::Admin, .message = server::Rank::Admin}});
    Seat& seat = strict.join(Transport::Tcp);
    EXPECT_EQ(seat.run(Spawn{{.shape = Sphere{1}, .tag = "goal"}}).error, "only admins may give a body a tag or data");
    EXPECT_EQ(seat.await(seat.client.send(Custom{"hello"})).error, "only admins may send a message");
}

}  // namespace
}  // namespace tumble::test
