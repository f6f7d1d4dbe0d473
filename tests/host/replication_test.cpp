#include "rig.hpp"

namespace tumble::test {
namespace {

server::Scene one_sleeper() { return scene_with_floor({ball("ball", {0, 0.5, 0})}); }

std::uint64_t bytes_in_a_second(Rig& rig, const Seat& seat) {
    const std::uint64_t before = seat.client.counters().bytes_received;
    rig.run(1s);
    return seat.client.counters().bytes_received - before;
}

TEST(Replication, SnapshotsComeAtTheSetRate) {
    for (const double rate : {7.0, 30.0, 60.0, 500.0}) {
        Rig rig(bouncing_balls(30), {.snapshot_rate = rate});
        Seat& seat = rig.join(Transport::Udp);
        rig.run(1s);
        int count = 0;
        seat.client.on.snapshot = [&](Tick /*tick*/) { ++count; };
        rig.run(10s);
        EXPECT_NEAR(count, 10 * std::min(rate, 60.0), 1);
    }
}

TEST(Replication, NewsArrivesPromptlyAfterALongQuiet) {
    Rig rig(one_sleeper());
    Seat& seat = rig.join(Transport::Udp);
    Seat& actor = rig.join(Transport::Tcp, {});
    for (const int ticks : {32'767, 32'768, 40'000, 65'536}) {
        rig.run(from_seconds(ticks / 60.0));
        ASSERT_TRUE(seat.body("ball").state().asleep);
        const std::string name = std::to_string(ticks);
        actor.client.send(Spawn{ball(name, {ticks * 1.0, 0.5, ticks % 2 * 5.0})});
        actor.client.send(Impulse{.body = "ball", .impulse = {0, 400, 0}});
        EXPECT_TRUE(rig.run_until([&] { return seat.sees(name) && seat.body("ball").state().velocity.y > 4; }, 120ms));
    }
}

TEST(Replication, NoDatagramIsTooLargeOrNeedsAnother) {
    server::Scene scene{.world = {.gravity = {}}};
    for (int i = 0; i < 500; ++i) {
        scene.bodies.push_back(ball("", {0, 0, 2.0 * i}));
        scene.bodies.back().velocity = {6, 0, 0};
    }
    Rig rig(scene);
    Seat& seat = rig.join(Transport::Udp, {.round_trip = 100ms, .loss = 0.02});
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

TEST(Replication, UnderATightCapEveryBodyGetsItsTurn) {
    server::Scene scene{.world = {.gravity = {0, -1, 0}}};
    for (int i = 0; i < 200; ++i) scene.bodies.push_back(ball("", {0, 0, 2.0 * i}));
    Rig rig(scene, {.limits = {.bytes_per_second = 32'000}});
    Seat& seat = rig.join(Transport::Udp);
    rig.run(2s);
    const auto before = seat.world();
    EXPECT_NEAR(bytes_in_a_second(rig, seat), 32'000, 3200);
    const auto after = seat.world();
    for (std::size_t i = 0; i < after.size(); ++i)
        EXPECT_LT(after[i].second.position.y, before[i].second.position.y) << i;
    EXPECT_EQ(seat.client.counters().mismatches, 0U);
}

TEST(Replication, ALateJoinerGetsWhatAnEarlyOneHas) {
    for (const Transport transport : {Transport::Udp, Transport::Tcp}) {
        Rig rig(scene_with_floor({ball("dropped", {0, 3, 0})}));
        Seat& early = rig.join(Transport::Tcp, {});
        for (int i = 0; i < 300; ++i) early.client.send(Spawn{ball("b" + std::to_string(i), {2.0 * i + 2, 1, 0})});
        early.run(Despawn{"b7"});
        early.run(Spawn{ball("reuses a slot", {0, 1, 5})});
        rig.run(5s);

        Seat& late = rig.connect({.transport = transport}, {.round_trip = 100ms, .jitter = 30ms, .loss = 0.1});
        late.client.join();
        ASSERT_TRUE(rig.run_until([&] { return late.client.state() == Client::State::Connected; }));
        early.run(Despawn{"b299"});
        rig.run(3s);
        EXPECT_EQ(early.world().size(), 301U);
        EXPECT_EQ(late.world(), early.world());
    }
}

TEST(Replication, ALargeWorldIsJoinedInSecondsAndOthersMissNothing) {
    server::Scene scene;
    for (int i = 0; i < 10'000; ++i) {
        scene.bodies.push_back(ball("", {2.0 * i, 0, 0}));
        scene.bodies.back().motion = Motion::Static;
        scene.bodies.back().mass.reset();
    }
    Rig rig(scene, {.limits = {.queued_bytes = 65'536, .bytes_per_second = 1'000'000}});
    Seat& other = rig.join(Transport::Tcp);
    rig.run(1s);
    const Time start = rig.now();
    const std::uint64_t snapshots = other.client.counters().snapshots;
    EXPECT_EQ(rig.join(Transport::Udp, {.round_trip = 200ms, .loss = 0.02}).client.replica().size(), 10'000U);
    EXPECT_LT(rig.now() - start, 5s);
    EXPECT_NEAR(other.client.counters().snapshots - snapshots, 30 * to_seconds(rig.now() - start), 1);
}

TEST(Replication, AReusedSlotIsANewBody) {
    Rig rig({.world = {.gravity = {}}});
    Seat& owner = rig.join(Transport::Tcp, {});
    Seat& watcher = rig.join(Transport::Udp, {.round_trip = 100ms, .jitter = 200ms, .duplicates = 0.3});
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
    EXPECT_EQ(watcher.world(), rig.join(Transport::Tcp).world());
    EXPECT_EQ(watcher.client.counters().mismatches, 0U);
}

TEST(Replication, ALostLastUpdateIsMadeGoodAndThenCostsNothing) {
    Rig rig(one_sleeper());
    Seat& actor = rig.join(Transport::Tcp, {});
    Seat& seat = rig.join(Transport::Udp);
    actor.run(Spawn{ball("doomed", {5, 0.5, 0})});
    rig.run(3s);
    const std::uint64_t at_rest = bytes_in_a_second(rig, seat);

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
    EXPECT_NEAR(bytes_in_a_second(rig, seat), at_rest, 100);
    EXPECT_LT(at_rest, 30 * 150U) << "30 snapshots with no body in them";
}

}  // namespace
}  // namespace tumble::test
