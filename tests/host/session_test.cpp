#include <limits>

#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

class Session : public testing::TestWithParam<Transport> {};

INSTANTIATE_TEST_SUITE_P(, Session, testing::Values(Transport::Udp, Transport::Tcp), transport_name);

TEST_P(Session, CommandsRunOnceAndInOrderOnABadLink) {
    Rig rig({.world = {.gravity = {}}});
    Seat& seat =
        rig.connect({.transport = GetParam()}, {.round_trip = 150ms, .jitter = 50ms, .loss = 0.2, .duplicates = 0.1});
    seat.client.join();
    std::vector<RequestId> sent{seat.client.send(Spawn{ball("ball", {})})};
    for (int i = 0; i < 500; ++i) {
        sent.push_back(seat.client.send(Impulse{.body = "ball", .impulse = {10, 0, 0}}));
        rig.run(7ms);
    }
    rig.run(10s);

    std::vector<RequestId> answered;
    answered.reserve(seat.results.size());
    for (const auto& [request, result] : seat.results) answered.push_back(result.ok() ? request : 0);
    EXPECT_EQ(answered, sent);
    EXPECT_EQ(seat.client.unanswered(), 0U);
    EXPECT_NEAR(seat.body("ball").state().velocity.x, 500 * 10 / 80.0, 1e-3);
    EXPECT_GT(seat.client.counters().checksums, 50U);
    EXPECT_EQ(seat.client.counters().mismatches, 0U);
}

TEST_P(Session, EventsArriveWholeAndInOrderOnABadLink) {
    // The balls come once both clients have joined.
    server::Scene scene = bouncing_balls(20);
    for (; scene.bodies.size() > 1; scene.bodies.pop_back()) {
        scene.commands.push_back({.tick = 600, .command = Spawn{scene.bodies.back()}});
    }
    Rig rig(scene);
    Seat& good = rig.join(Transport::Tcp, {});
    Seat& bad = rig.join(GetParam(), {.round_trip = 150ms, .jitter = 50ms, .loss = 0.1, .duplicates = 0.1});
    rig.run(30s);
    ASSERT_GT(bad.events.size(), 500U);
    EXPECT_EQ(bad.events, std::vector(good.events.begin(), good.events.begin() + std::ssize(bad.events)));

    bad.client.on.statistics = [&](const Statistics& statistics) {
        EXPECT_EQ(statistics.events_sent, bad.events.size());
        bad.statistics = statistics;
    };
    rig.statistics(bad);
}

TEST_P(Session, ABodyGoesWithItsOwnerUnlessTheWorldKeepsIt) {
    for (const bool keep : {false, true}) {
        Rig rig({.world = {.keep_bodies = keep}});
        Seat& owner = rig.join(GetParam());
        Seat& other = rig.join(GetParam());
        const BodyId id = owner.run(Spawn{ball("mine", {})}).body;
        EXPECT_EQ(owner.body("mine").info.owner, owner.client.player());
        EXPECT_FALSE(other.run(Impulse{.body = id, .impulse = {1, 0, 0}}).ok());

        owner.client.close();
        rig.run(500ms);
        EXPECT_TRUE(owner.closed());
        EXPECT_EQ(owner.client.goodbye().reason, CloseReason::Left);
        EXPECT_EQ(other.run(Impulse{.body = id, .impulse = {1, 0, 0}}).ok(), keep);
        ASSERT_EQ(other.sees("mine"), keep);
        if (!keep) continue;
        EXPECT_EQ(other.body("mine").info.owner, PlayerId::Server);
        EXPECT_EQ(rig.join(GetParam()).body("mine").info.owner, PlayerId::Server);
    }
}

TEST_P(Session, WorldsAreMadeListedJoinedAndLeftAndRunAtTheirOwnRates) {
    Rig rig(bouncing_balls(5), {.limits = {.worlds = 2, .empty_world_seconds = 5}});
    Seat& seat = rig.join(GetParam(), {.round_trip = 100ms, .jitter = 60ms});
    const auto refusal = [&](RequestId request) { return seat.await(request).error; };
    EXPECT_THAT(refusal(seat.client.create_world("../x")), HasSubstr("name: must be"));
    EXPECT_THAT(refusal(seat.client.create_world("main")), HasSubstr("already"));
    EXPECT_THAT(refusal(seat.client.create_world("slow", {.tick_rate = -1})), HasSubstr("tick_rate"));
    EXPECT_EQ(refusal(seat.client.create_world("slow", {.tick_rate = 20})), "");
    EXPECT_THAT(refusal(seat.client.create_world("third")), HasSubstr("limit of 2 worlds"));
    EXPECT_THAT(refusal(seat.client.join({"moon"})), HasSubstr(R"(no world named "moon")"));
    EXPECT_TRUE(seat.sees("ball0"));

    std::vector<WorldInfo> worlds;
    seat.client.on.worlds = [&](const WorldList& list) { worlds = list.worlds; };
    seat.client.join({"slow"});
    seat.client.list_worlds();
    rig.run(1s);
    ASSERT_EQ(worlds.size(), 2U);
    EXPECT_EQ(std::tuple(worlds[0].name, worlds[0].bodies, worlds[0].players), std::tuple("main", 6, 0));
    EXPECT_EQ(std::tuple(worlds[1].name, worlds[1].snapshot_rate, worlds[1].players), std::tuple("slow", 20, 1));
    EXPECT_EQ(seat.client.replica().size(), 0U);
    const Tick before = seat.client.replica().tick();
    rig.run(10s);
    EXPECT_NEAR(seat.client.replica().tick() - before, 200, 2);

    EXPECT_EQ(refusal(seat.client.leave()), "");
    EXPECT_FALSE(seat.client.joined());
    EXPECT_THAT(seat.run(Despawn{"ball0"}).error, HasSubstr("not in a world"));
    rig.run(6s);
    EXPECT_EQ(rig.statistics(seat).worlds, 1U);
}

TEST_P(Session, BadCommandsAreRefusedByFieldAndChangeNothing) {
    Rig rig(scene_with_floor({ball("ball", {0, 0.5, 0})}));
    Seat& seat = rig.join(GetParam());
    rig.run(3s);
    const auto before = seat.world();
    const double nan = std::numeric_limits<double>::quiet_NaN();
    EXPECT_EQ(seat.run(Force{.body = "ball", .force = {nan, 0, 0}}).error, "force: must not be NaN");
    EXPECT_THAT(seat.run(Spawn{{.shape = Sphere{-1}}}).error, HasSubstr("radius"));
    EXPECT_THAT(seat.run(Despawn{"bal"}).error, HasSubstr(R"(no body named "bal")"));
    rig.run(1s);
    EXPECT_EQ(seat.world(), before);
}

TEST_P(Session, CommandsPastTheLimitAreRefusedAndAnOversizedMessageCloses) {
    Rig rig({.world = {.tick_rate = 1}}, {.limits = {.message_bytes = 1024, .pending_commands = 2}});
    Seat& seat = rig.join(GetParam());
    seat.client.send(Spawn{ball("a", {})});
    seat.client.send(Spawn{ball("b", {2, 0, 0})});
    EXPECT_THAT(seat.run(Spawn{ball("c", {})}).error, HasSubstr("limit of 2 commands"));
    seat.client.send(Despawn{std::string(2000, 'x')});
    rig.run(1s);
    EXPECT_THAT(describe(seat.client.goodbye()),
                testing::AllOf(HasSubstr("protocol error"), HasSubstr("limit of 1024")));
}

TEST_P(Session, AFullServerSaysSoPromptly) {
    Rig rig({}, {.limits = {.clients = 2}});
    Seat& first = rig.join(Transport::Udp);
    rig.join(Transport::Tcp);
    Seat& third = rig.connect({.transport = GetParam()});
    EXPECT_TRUE(rig.run_until([&] { return third.closed(); }, 120ms));
    EXPECT_EQ(third.client.goodbye().reason, CloseReason::ServerFull);

    first.client.close();
    rig.run(500ms);
    EXPECT_TRUE(rig.join(GetParam()).client.joined());
}

TEST_P(Session, DataSentJustBeforeACloseArrivesBeforeIt) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        Rig rig({.world = {.keep_bodies = true}}, {}, seed);
        const LinkConditions lossy{.round_trip = 100ms, .loss = 0.1};
        Seat& leaver = rig.join(GetParam(), lossy);
        Seat& stayer = rig.join(GetParam(), lossy);
        Seat& witness = rig.join(Transport::Tcp, {});
        for (int i = 0; i < 100; ++i) leaver.client.send(Spawn{ball("", {2.0 * i, 0, 0})});
        leaver.client.close();
        ASSERT_TRUE(rig.run_until([&] { return witness.client.replica().size() == 100; }));

        rig.host.stop("for repairs");
        ASSERT_TRUE(rig.run_until([&] { return stayer.closed() && rig.host.stopped(); }, 2s));
        EXPECT_EQ(stayer.client.replica().size(), 100U);
        EXPECT_EQ(describe(stayer.client.goodbye()), "server stopping: for repairs");
    }
}

TEST_P(Session, DrawsFreeFlightSmoothlyBehindTheServer) {
    BodyDef flier = ball("flier", {});
    flier.velocity = {6, 0, 0};
    Rig rig({.world = {.gravity = {}}, .bodies = {flier}});
    Seat& seat = rig.join(GetParam(), {.round_trip = 100ms, .jitter = 20ms});
    rig.run(5s);
    for (int frame = 0; frame < 200; ++frame) {
        const double before = seat.client.draw_tick();
        rig.run(10ms);
        const double tick = seat.client.draw_tick();
        EXPECT_NEAR(tick - before, 0.6, 0.1);
        EXPECT_NEAR(seat.body("flier").state_at(tick).position.x, 6 * tick / 60, 1e-4);
        EXPECT_NEAR(seat.client.server_tick(), static_cast<double>(rig.ticks()), 2);
    }
}

TEST(RawSession, AMalformedMessageIsRefusedAndTheConnectionLivesOn) {
    Rig rig;
    Seat& seat = rig.join(Transport::Tcp);
    seat.inject(std::vector<std::uint8_t>(40, 0xFF));
    EXPECT_THAT(seat.await(0).error, HasSubstr("not a valid FlatBuffer"));
    seat.inject(encode({77, Hello{1}}));
    EXPECT_THAT(seat.await(77).error, HasSubstr("not a request"));
    EXPECT_TRUE(seat.run(Spawn{ball("ball", {})}).ok());
}

TEST(RawSession, ABadStartIsClosedWithItsReason) {
    const auto reason_after = [](const std::optional<Payload>& first) {
        Rig rig;
        Seat& seat = rig.connect({.transport = Transport::Tcp, .timeout = 60s});
        seat.running = false;
        if (first) seat.inject(encode({0, *first}));
        rig.run(11s);
        seat.running = true;
        rig.run(1s);
        return seat.client.goodbye().reason;
    };
    EXPECT_EQ(reason_after(ListWorlds{}), CloseReason::ProtocolError);
    EXPECT_EQ(reason_after(Hello{0}), CloseReason::UnsupportedVersion);
    EXPECT_EQ(reason_after(std::nullopt), CloseReason::TimedOut);
    EXPECT_EQ(reason_after(Hello{1}), CloseReason::TimedOut) << "no pings";
}

TEST(RawSession, AClientsNameStaysTextInTheLog) {
    Rig rig;
    rig.connect({.name = "a\nforged \x1b[2J line"});
    rig.run(1s);
    EXPECT_THAT(rig.logged, HasSubstr("forged"));
    EXPECT_THAT(rig.logged, testing::Not(testing::AnyOf(HasSubstr("\nforged"), HasSubstr("\x1b"))));
}

}  // namespace
}  // namespace tumble::test
