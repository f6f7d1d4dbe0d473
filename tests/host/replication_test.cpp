#include "tests/host/replica_helpers.hpp"

namespace tumble::test {
namespace {

server::Scene one_sleeper() { return scene_with_floor({ball("ball", {0, 0.5, 0})}); }

/// Each case runs with plain snapshots and with packed ones.
class Replication : public testing::TestWithParam<bool> {
protected:
    const JoinWorld terms{.packed = GetParam(), .velocities = true};
};

INSTANTIATE_TEST_SUITE_P(, Replication, testing::Bool(), packing_name);

TEST_P(Replication, SnapshotsComeAtTheSetRate) {
    for (const double rate : {7.0, 30.0, 60.0, 500.0}) {
        Rig rig(bouncing_balls(30), {.snapshot_rate = rate});
        Seat& seat = rig.join(Transport::Udp, usual_link, terms);
        rig.run(1s);
        int count = 0;
        seat.client.on.snapshot = [&](Tick /*tick*/) { ++count; };
        rig.run(10s);
        EXPECT_NEAR(count, 10 * std::min(rate, 60.0), 1);
    }
}

TEST_P(Replication, NewsArrivesPromptlyAfterALongQuiet) {
    Rig rig(one_sleeper());
    Seat& seat = rig.join(Transport::Udp, usual_link, terms);
    Seat& actor = rig.join(Transport::Tcp, {}, terms);
    for (const int ticks : {32'767, 32'768, 40'000, 65'536}) {
        rig.run(from_seconds(ticks / 60.0));
        ASSERT_TRUE(seat.body("ball").state().asleep);
        const std::string name = std::to_string(ticks);
        actor.client.send(Spawn{ball(name, {ticks * 1.0, 0.5, ticks % 2 * 5.0})});
        actor.client.send(Impulse{.body = "ball", .impulse = {0, 400, 0}});
        EXPECT_TRUE(rig.run_until([&] { return seat.sees(name) && seat.body("ball").state().velocity.y > 4; }, 120ms));
    }
}

TEST_P(Replication, NoDatagramIsTooLargeOrNeedsAnother) {
    server::Scene scene{.world = {.gravity = {}}};
    for (int i = 0; i < 500; ++i) {
        scene.bodies.push_back(ball("", {0, 0, 2.0 * i}));
        scene.bodies.back().velocity = {6, 0, 0};
    }
    Rig rig(scene, {.limits = {.bytes_per_second = 2'000'000}});
    Seat& seat = rig.join(Transport::Udp, {.round_trip = 100ms, .loss = 0.02}, terms);
    rig.run(1s);
    int current = 0;
    for (int snapshot = 0; snapshot < 200; ++snapshot) {
        const Tick last = seat.client.replica().tick();
        ASSERT_TRUE(rig.run_until([&] { return seat.client.replica().tick() > last; }));
        const double x = 6 * static_cast<double>(seat.client.replica().tick()) / 60;
        for (const auto& [info, state] : seat.world()) current += std::abs(state.position.x - x) < 0.01 ? 1 : 0;
    }
    EXPECT_GE(current, 0.97 * 200 * 500);
    EXPECT_LE(rig.largest_datagram, 1232U);
}

TEST_P(Replication, ALateJoinerGetsWhatAnEarlyOneHas) {
    for (const Transport transport : {Transport::Udp, Transport::Tcp}) {
        Rig rig(scene_with_floor({ball("dropped", {0, 3, 0})}));
        Seat& early = rig.join(Transport::Tcp, {}, terms);
        for (int i = 0; i < 300; ++i) early.client.send(Spawn{ball("b" + std::to_string(i), {2.0 * i + 2, 1, 0})});
        early.run(Despawn{"b7"});
        early.run(Spawn{ball("reuses a slot", {0, 1, 5})});
        rig.run(5s);

        Seat& late = rig.connect({.transport = transport}, {.round_trip = 100ms, .jitter = 30ms, .loss = 0.1});
        late.client.join(terms);
        ASSERT_TRUE(rig.run_until([&] { return late.client.state() == Client::State::Connected; }));
        early.run(Despawn{"b299"});
        rig.run(3s);
        EXPECT_EQ(early.world().size(), 301U);
        EXPECT_EQ(late.world(), early.world());
    }
}

TEST_P(Replication, AReusedSlotIsANewBody) {
    Rig rig({.world = {.gravity = {}}});
    Seat& owner = rig.join(Transport::Tcp, {}, terms);
    Seat& watcher = rig.join(Transport::Udp, {.round_trip = 100ms, .jitter = 200ms, .duplicates = 0.3}, terms);
    std::vector<std::string> story;
    watcher.client.on.spawned = [&](const ReplicaBody& body) { story.push_back('+' + body.info.name); };
    watcher.client.on.despawned = [&](const ReplicaBody& body) { story.push_back('-' + body.info.name); };

    const BodyId a = owner.run(Spawn{ball("a", {})}).body;
    owner.run(Impulse{.body = a, .impulse = {80, 0, 0}});
    rig.run(1s);
    owner.run(Despawn{a});
    const BodyId b = owner.run(Spawn{ball("b", {0, 9, 0})}).body;
    ASSERT_EQ(slot_of(b), slot_of(a));
    EXPECT_FALSE(owner.run(Impulse{.body = a, .impulse = {80, 0, 0}}).ok());
    owner.client.send(Spawn{ball("c", {})});
    owner.run(Despawn{"c"});
    rig.run(3s);

    EXPECT_THAT(story, testing::ElementsAre("+a", "-a", "+b", "+c", "-c"));
    EXPECT_EQ(watcher.body("b").state().position, (Vec3{0, 9, 0}));
    EXPECT_EQ(watcher.world(), rig.join(Transport::Tcp, usual_link, terms).world());
    EXPECT_EQ(watcher.client.counters().mismatches, 0U);
}

TEST_P(Replication, ALostLastUpdateIsMadeGoodAndThenCostsNothing) {
    Rig rig(one_sleeper());
    Seat& actor = rig.join(Transport::Tcp, {}, terms);
    Seat& seat = rig.join(Transport::Udp, usual_link, terms);
    actor.run(Spawn{ball("doomed", {5, 0.5, 0})});
    rig.run(3s);

    actor.run(Impulse{.body = "ball", .impulse = {0, 200, 0}});
    rig.run(300ms);
    ASSERT_TRUE(rig.run_until([&] { return std::abs(actor.body("ball").state().velocity.y) < 1e-3; }));
    seat.down.conditions.loss = 1;
    ASSERT_TRUE(rig.run_until([&] { return actor.body("ball").state().asleep; }));
    actor.run(Despawn{"doomed"});
    rig.run(500ms);
    ASSERT_NE(seat.world(), actor.world());

    seat.down.conditions.loss = 0;
    EXPECT_TRUE(rig.run_until([&] { return seat.world() == actor.world(); }, 200ms));
    rig.run(500ms);
    const std::uint64_t states = seat.client.counters().states;
    EXPECT_LT(seat.download_rate(), 1000);
    EXPECT_EQ(seat.client.counters().states, states);
}

}  // namespace
}  // namespace tumble::test
