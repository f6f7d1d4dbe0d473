#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

/// A witness on a perfect link, and a player with a ball of its own, in a world with no gravity.
class Resume : public testing::TestWithParam<Transport> {
protected:
    void start(const server::Limits& limits = {}) {
        rig.emplace(server::Scene{.world = {.gravity = {}}}, server::HostSettings{.limits = limits});
        witness = &rig->join(Transport::Tcp, {});
        seat = &rig->join(GetParam());
        BodyDef drifter = ball("mine", {});
        drifter.velocity = {0, 1, 0};
        body = seat->run(Spawn{drifter}).body;
        player = seat->client.player();
        rig->run(1s);
    }

    /// Each push adds 1 m/s.
    void push(int times) {
        for (int i = 0; i < times; ++i, ++pushes) seat->client.send(Impulse{.body = body, .impulse = {80, 0, 0}});
    }

    void expect_nothing_lost_or_doubled() {
        ASSERT_TRUE(rig->run_until([&] { return seat->client.unanswered() == 0; })) << rig->logged;
        rig->run(2s);
        EXPECT_EQ(seat->client.player(), player);
        EXPECT_EQ(seat->results.size(), 1U + pushes);
        for (Seat* each : {seat, witness}) {
            EXPECT_EQ(each->body("mine").info.id, body);
            EXPECT_NEAR(each->body("mine").state().velocity.x, pushes, 1e-3);
            EXPECT_EQ(each->client.counters().mismatches, 0U);
        }
        EXPECT_EQ(rig->statistics(*witness).clients, 2U);
    }

    std::optional<Rig> rig;
    Seat* witness = nullptr;
    Seat* seat = nullptr;
    BodyId body = BodyId::None;
    PlayerId player = PlayerId::Server;
    int pushes = 0;
};

INSTANTIATE_TEST_SUITE_P(, Resume, testing::Values(Transport::Udp, Transport::Tcp), transport_name);

TEST_P(Resume, AnAddressChangesWithCommandsInFlight) {
    start();
    push(5);
    rig->run(60ms);
    // These leave from the old address, and arrive long after the resume if at all.
    seat->up.conditions.round_trip = 5s;
    push(5);
    rig->run(5ms);
    seat->up.conditions = usual_link;
    seat->change_address();
    const std::uint64_t snapshots = seat->client.counters().snapshots;
    EXPECT_TRUE(rig->run_until([&] { return seat->client.counters().snapshots > snapshots + 10; }, 2s));
    EXPECT_EQ(seat->client.counters().resumes, 1U);
    expect_nothing_lost_or_doubled();
}

TEST_P(Resume, TheOldConnectionLingersAndThenEnds) {
    start();
    seat->change_address();
    push(3);
    rig->run(40s);
    expect_nothing_lost_or_doubled();
    EXPECT_EQ(seat->client.counters().resumes, 1U);
    EXPECT_THAT(rig->logged, testing::Not(testing::HasSubstr("closed")));
}

TEST_P(Resume, ALongOutageMissesNoEvent) {
    start();
    seat->offline = true;
    push(2);
    // Each trigger on the ball makes an enter and an exit.
    for (int second = 0; second < 25; ++second) {
        BodyDef probe = ball("probe", witness->body("mine").state().position);
        probe.trigger = true;
        witness->run(Spawn{probe});
        rig->run(900ms);
        witness->run(Despawn{"probe"});
    }
    EXPECT_TRUE(seat->client.resuming());
    seat->offline = false;
    expect_nothing_lost_or_doubled();
    EXPECT_FALSE(seat->client.resuming());
    EXPECT_EQ(seat->events.size(), 50U);
    EXPECT_EQ(seat->events, witness->events);
}

TEST_P(Resume, ItWorksAgainAndAgainAndWhenATryIsCutShort) {
    start();
    for (Duration delay = 1s; delay < 1500ms; delay += 25ms) {
        push(1);
        seat->change_address();
        rig->run(delay);
        push(1);
        seat->change_address();
        ASSERT_TRUE(rig->run_until([&] { return seat->client.unanswered() == 0; })) << to_seconds(delay);
        rig->run(1s);
    }
    expect_nothing_lost_or_doubled();
}

TEST_P(Resume, AFullServerTakesItsPlayersBack) {
    start({.clients = 2});
    seat->change_address();
    push(1);
    expect_nothing_lost_or_doubled();
}

TEST_P(Resume, AfterTheGraceThePlayerIsGoneAndItsTokensAreVoid) {
    start();
    seat->running = false;
    EXPECT_FALSE(rig->run_until([&] { return !witness->sees("mine"); }, 29s));
    EXPECT_TRUE(rig->run_until([&] { return !witness->sees("mine"); }, 2s));
    seat->change_address();
    seat->running = true;
    EXPECT_TRUE(rig->run_until([&] { return seat->closed(); }, 3s));
    EXPECT_EQ(seat->client.counters().resumes, 0U);
    EXPECT_EQ(rig->statistics(*witness).clients, 1U);
}

TEST_P(Resume, AClientGivesUpWithTheGrace) {
    start();
    seat->offline = true;
    EXPECT_FALSE(rig->run_until([&] { return seat->closed(); }, 29s));
    EXPECT_TRUE(rig->run_until([&] { return seat->closed(); }, 2s));
}

TEST_P(Resume, AServerCanTurnItOff) {
    start({.resume_seconds = 0});
    seat->change_address();
    rig->run(11s);
    EXPECT_TRUE(seat->closed());
    EXPECT_FALSE(witness->sees("mine"));
}

TEST(ResumeOfAStream, ResetsLoseNothing) {
    Rig rig(bouncing_balls(200));
    Seat& seat = rig.join(Transport::Tcp, usual_link, {.packed = true});
    rig.run(1s);
    for (int round = 1; round <= 10; ++round) {
        seat.client.send(Spawn{ball("", {-5.0 * round, 1, 0})});
        rig.run(round * 11ms);
        seat.reset_streams();
        ASSERT_TRUE(rig.run_until([&] { return seat.client.unanswered() == 0 && !seat.client.resuming(); }, 500ms));
        rig.run(500ms);
    }
    EXPECT_EQ(seat.client.counters().resumes, 10U);
    EXPECT_EQ(seat.client.replica().size(), 211U);
    EXPECT_GT(seat.client.counters().checksums, 50U);
    EXPECT_EQ(seat.client.counters().mismatches, 0U);
}

TEST(ResumeOfDatagrams, SequencesCanStillBePlacedAfterAnOutageUnderLoad) {
    Rig rig(bouncing_balls(500), {.snapshot_rate = 60, .limits = {.resume_seconds = 60}});
    Seat& seat = rig.join(Transport::Udp, usual_link, {.events = false});
    rig.run(3s);
    seat.offline = true;
    rig.run(30s);
    seat.offline = false;
    EXPECT_TRUE(seat.run(Spawn{ball("new", {-5, 1, 0})}).ok());
    rig.run(2s);
    EXPECT_NEAR(seat.client.replica().tick(), rig.ticks(), 10);
}

TEST(ResumeOfAStream, AReaderThatWasLetGoLearnsWhy) {
    Rig rig(bouncing_balls(100), {.limits = {.queued_bytes = 65'536}});
    Seat& seat = rig.join(Transport::Tcp);
    rig.run(1s);
    seat.running = false;
    rig.run(60s);
    seat.running = true;
    ASSERT_TRUE(rig.run_until([&] { return seat.closed(); }, 3s));
    EXPECT_THAT(describe(seat.client.goodbye()), testing::HasSubstr("too slow"));
}

TEST(ResumeOnUdp, CatchesUpAtFullRateAfterALongOutage) {
    // 50 balls bounce without end, so their events pile up while the client is away.
    Rig rig(bouncing_balls(50));
    Seat& seat = rig.join(Transport::Udp);
    rig.run(2s);
    for (int outage = 0; outage < 3; ++outage) {
        seat.offline = true;
        rig.run(9s);
        seat.offline = false;
        const RequestId last = seat.client.send(Spawn{ball({}, {-9, 1, 2.0 * outage})});
        ASSERT_TRUE(rig.run_until([&] { return !seat.client.resuming(); }));
        ASSERT_TRUE(rig.run_until([&] { return !seat.results.empty() && seat.results.back().first == last; }, 1s));
    }
    EXPECT_EQ(seat.client.counters().resumes, 3U);
}

}  // namespace
}  // namespace tumble::test
