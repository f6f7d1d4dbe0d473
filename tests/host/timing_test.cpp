#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

server::Scene weightless_ball() { return {.world = {.gravity = {}}, .bodies = {ball("ball", {})}}; }

TEST(Timing, TicksDoNotDriftInAnHour) {
    Rig rig;
    rig.tick_work = 5ms;
    rig.late_wake_up = 2ms;
    const Time start = rig.now();
    Seat& seat = rig.join(Transport::Udp);
    seat.clock_error = 100e-6;
    rig.run(start + 1h - rig.now());
    EXPECT_NEAR(rig.ticks(), 216'000, 1);
    EXPECT_NEAR(seat.client.server_tick(), 216'000, 2);
    EXPECT_EQ(rig.statistics(seat).late_ticks, 0U);
}

TEST(Timing, AStalledClientPlaysOnAtOnce) {
    for (const Transport transport : {Transport::Udp, Transport::Tcp}) {
        Rig rig(bouncing_balls(20));
        Seat& seat = rig.join(transport);
        seat.running = false;
        rig.run(3s);
        seat.running = true;
        const Time resumed = rig.now();
        EXPECT_TRUE(seat.run(Spawn{ball("new", {-5, 1, 0})}).ok());
        EXPECT_LT(rig.now() - resumed, 1s);
        rig.run(1s);
        EXPECT_NEAR(seat.client.server_tick(), static_cast<double>(rig.ticks()), 4);
    }
}

TEST(Timing, AStalledServerSkipsTicksAndDropsNobody) {
    Rig rig(weightless_ball());
    const std::array seats{&rig.connect({.transport = Transport::Udp, .timeout = 60s}),
                           &rig.connect({.transport = Transport::Tcp, .timeout = 60s})};
    for (Seat* seat : seats) seat->client.join();
    rig.run(1005ms);

    rig.server_running = false;
    for (Seat* seat : seats) seat->client.send(Impulse{.body = "ball", .impulse = {0, 200, 0}});
    rig.run(12s);
    rig.server_running = true;
    const std::uint64_t before = rig.ticks();
    rig.run(10ms);
    EXPECT_EQ(rig.ticks() - before, 5U);

    rig.run(1s);
    for (Seat* seat : seats) {
        EXPECT_EQ(seat->results.size(), 1U);
        EXPECT_NEAR(seat->body("ball").state().velocity.y, 5, 1e-4);
        EXPECT_NEAR(rig.statistics(*seat).late_ticks, 720, 1);
        // Of the 720 that fell due in the stall, 5 were run.
        EXPECT_NEAR(rig.statistics(*seat).skipped_ticks, 715, 1);
    }
}

TEST(Timing, TheWallClockHasNoEffect) {
    Rig rig;
    Seat& seat = rig.join(Transport::Udp);
    const std::uint64_t before = rig.ticks();
    rig.wall_clock += 3600;
    rig.run(1s);
    rig.wall_clock -= 7200;
    rig.run(1s);
    EXPECT_NEAR(rig.ticks() - before, 120, 1);
    EXPECT_FALSE(seat.closed());
    EXPECT_TRUE(rig.join(Transport::Udp).client.joined());
}

TEST(Timing, AJumpThatArrivesManyTimesHappensOnce) {
    Rig rig(weightless_ball());
    Seat& seat = rig.join(Transport::Udp);
    seat.up.conditions.duplicates = 1;
    // With no acknowledgements the client sends it again and again, into a stall and the catching up after it.
    seat.down.conditions.loss = 1;
    seat.client.send(Impulse{.body = "ball", .impulse = {0, 400, 0}});
    rig.server_running = false;
    rig.run(300ms);
    rig.server_running = true;
    rig.run(1s);
    seat.down.conditions.loss = 0;
    rig.run(1s);
    EXPECT_EQ(seat.results.size(), 1U);
    EXPECT_NEAR(seat.body("ball").state().velocity.y, 5, 1e-4);
}

TEST(Timing, DeadPeersTimeOutAndDelayNobody) {
    Rig rig(bouncing_balls(20), {.limits = {.resume_seconds = 0}});
    Seat& live = rig.join(Transport::Udp);
    std::array<Seat*, 3> dead{};
    for (Seat*& seat : dead) seat = &rig.join(Transport::Udp);
    dead[0]->run(Spawn{ball("orphan", {-5, 1, 0})});
    for (Seat* seat : dead) seat->running = false;

    const std::uint64_t snapshots = live.client.counters().snapshots;
    rig.run(9s);
    EXPECT_NEAR(live.client.counters().snapshots - snapshots, 270, 1);
    const Time start = rig.now();
    EXPECT_TRUE(rig.join(Transport::Udp).sees("orphan"));
    EXPECT_LT(rig.now() - start, 320ms) << "three round trips";
    rig.run(1s);
    EXPECT_EQ(rig.statistics(live).clients, 2U);
    EXPECT_FALSE(live.sees("orphan"));
}

TEST(Timing, AClientGivesUpOnASilentServer) {
    for (const Transport transport : {Transport::Udp, Transport::Tcp}) {
        Rig rig({}, {.limits = {.resume_seconds = 0}});
        Seat& seat = rig.join(transport);
        rig.server_running = false;
        EXPECT_FALSE(rig.run_until([&] { return seat.closed(); }, 9900ms));
        EXPECT_TRUE(rig.run_until([&] { return seat.closed(); }, 300ms));
        EXPECT_EQ(seat.client.goodbye().reason, CloseReason::TimedOut);
    }
}

class SlowReader : public testing::Test {
protected:
    /// Three TCP clients, of which one stops reading for that long.
    void pause_reading(Duration pause, const server::Limits& limits = {}) {
        rig.emplace(bouncing_balls(100), server::HostSettings{.limits = limits});
        for (Seat** seat : {&slow, &first, &second}) {
            *seat = &rig->connect(
                {.transport = Transport::Tcp, .timeout = 100s, .events_when_drawn = false, .resume = false});
            (*seat)->client.join();
        }
        rig->run(1s);
        const std::uint64_t snapshots = first->client.counters().snapshots;
        slow->reading = false;
        rig->run(pause);
        EXPECT_NEAR(first->client.counters().snapshots - snapshots, 30 * to_seconds(pause), 1);
        slow->reading = true;
        rig->run(1s);
        // Clients take turns, so the last few ticks' events have not reached them all.
        for (Seat* seat : {slow, first, second}) {
            std::erase_if(seat->events, [&](const Event& event) { return event.tick + 8 > rig->ticks(); });
        }
        EXPECT_EQ(first->events, second->events);
    }

    std::optional<Rig> rig;
    Seat* slow = nullptr;
    Seat* first = nullptr;
    Seat* second = nullptr;
};

TEST_F(SlowReader, CatchesUpWithEveryEventAndFewStaleSnapshots) {
    pause_reading(5s);
    EXPECT_GT(slow->events.size(), 1000U);
    EXPECT_EQ(slow->events, first->events);
    EXPECT_NEAR(slow->client.replica().tick(), first->client.replica().tick(), 1);
    EXPECT_LT(slow->client.counters().snapshots, first->client.counters().snapshots - 100);
    EXPECT_EQ(slow->client.counters().mismatches, 0U);
}

TEST_F(SlowReader, IsToldWhyItWasClosed) {
    pause_reading(15s);
    EXPECT_EQ(describe(slow->client.goodbye()), "too slow: the client stopped reading");
}

TEST_F(SlowReader, IsClosedOnceItsQueueIsFull) {
    pause_reading(8s, {.queued_bytes = 65'536});
    EXPECT_EQ(describe(slow->client.goodbye()), "too slow: over 65536 bytes were waiting for it");
}

TEST_F(SlowReader, IsLetGoInTheLongRun) {
    pause_reading(60s);
    EXPECT_TRUE(slow->closed());
    EXPECT_THAT(rig->logged, testing::HasSubstr("closed: too slow"));
    EXPECT_EQ(rig->statistics(*first).clients, 2U);
}

}  // namespace
}  // namespace tumble::test
