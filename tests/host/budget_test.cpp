#include <cmath>
#include <set>

#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

/// Weightless balls along Z that drift along X for ever.
server::Scene drifting_row(int count, double speed = 1) {
    server::Scene scene{.world = {.gravity = {}, .sleep = false}};
    for (int i = 0; i < count; ++i) {
        scene.bodies.push_back(ball(std::to_string(i), {0, 0, 1.2 * i}));
        scene.bodies.back().velocity = {speed, 0, 0};
    }
    return scene;
}

/// Measured over the next 5 s.
int count_updates(Rig& rig, const Seat& seat, std::string_view name) {
    int count = 0;
    double last = seat.body(name).state().position.x;
    rig.run_until(
        [&] {
            const double x = seat.body(name).state().position.x;
            count += std::exchange(last, x) != x ? 1 : 0;
            return false;
        },
        5s);
    return count;
}

TEST(Budgets, AreKeptOnEveryTransportAndTheServersCapWins) {
    for (const Transport transport : {Transport::Udp, Transport::Tcp}) {
        Rig rig(drifting_row(500));
        for (const auto& [asked, granted] : {std::pair(4000U, 4e3), {32'000, 32e3}, {0, 512e3}, {9'000'000, 512e3}}) {
            Seat& seat = rig.join(transport, usual_link, {.packed = asked == min_budget, .budget = asked});
            rig.run(2s);
            const double rate = seat.download_rate(5s);
            EXPECT_LE(rate, 1.03 * granted + 300) << "keep-alives are besides";
            EXPECT_GE(rate, 0.9 * granted);
            seat.client.close();
        }
    }
}

TEST(Budgets, NearAndFastBodiesGoFirstAndNoneStarves) {
    server::Scene scene = drifting_row(200, 0.1);
    scene.bodies.push_back(ball("fast", {0, 0, 300}));
    scene.bodies.back().velocity = {20, 0, 0};
    Rig rig(scene);
    Seat& seat = rig.join(Transport::Udp, usual_link, {.budget = 40'000, .view = {.radius = 1e6}});
    rig.run(2s);
    const int far = count_updates(rig, seat, "199");
    EXPECT_GE(far, 5);
    EXPECT_GT(count_updates(rig, seat, "0"), 2 * far);
    EXPECT_GT(count_updates(rig, seat, "fast"), 2 * far);
}

TEST(Budgets, EqualBodiesTakeTurns) {
    for (const double snapshot_rate : {60.0, 30.0, 20.0}) {
        Rig rig(drifting_row(200), {.snapshot_rate = snapshot_rate});
        Seat& seat = rig.join(Transport::Udp, {}, {.budget = 64'000});
        rig.run(2s);
        // A plain state has 80 bytes, so each of 200 can come 20 times in 5 s. Periods are powers of two.
        for (const char* name : {"0", "50", "120", "199"}) {
            const int updates = count_updates(rig, seat, name);
            EXPECT_GE(updates, 20 / 2) << name << " at " << snapshot_rate;
            EXPECT_LE(updates, 20 * 2) << name << " at " << snapshot_rate;
        }
    }
}

// That is what lets them share chunks.
TEST(Budgets, ClientsThatAreShortOfBytesGetABodyAtTheSameTicks) {
    Rig rig(drifting_row(200), {.snapshot_rate = 60});
    const Seat& early = rig.join(Transport::Udp, {}, {.budget = 64'000});
    rig.run(330ms);
    const Seat& late = rig.join(Transport::Udp, {}, {.budget = 150'000});
    rig.run(2s);
    std::set<double> early_places, late_places;
    rig.run_until(
        [&] {
            early_places.insert(early.body("100").state().position.x);
            late_places.insert(late.body("100").state().position.x);
            return false;
        },
        10s);
    ASSERT_LT(late_places.size(), 120U) << "so by chance a fifth would be shared";
    const auto shared = std::ranges::count_if(early_places, [&](double x) { return late_places.contains(x); });
    EXPECT_GT(static_cast<double>(shared), 0.75 * static_cast<double>(early_places.size()));
}

TEST(Budgets, AWorldAtRestCostsUnderAKilobyteASecond) {
    Rig rig(storm(0));
    for (const Transport transport : {Transport::Udp, Transport::Tcp}) {
        Seat& seat = rig.join(transport, usual_link, {.packed = true});
        rig.run(3s);
        EXPECT_LT(seat.download_rate(5s), 1000);
    }
}

TEST(Congestion, TheRateBacksOffToABottleneckAndRecovers) {
    for (const Duration queue : {Duration(1s), Duration(250ms), Duration(30ms)}) {
        Rig rig(drifting_row(500));
        Seat& seat = rig.join(Transport::Udp);
        rig.run(2s);
        seat.down.conditions = {.round_trip = 100ms, .bytes_per_second = 100e3, .queue = queue};
        rig.run(8s);
        const std::uint64_t offered = rig.bytes_sent;
        const double carried = seat.download_rate(20s);
        SCOPED_TRACE(to_seconds(queue));
        EXPECT_GT(carried, 65e3);
        EXPECT_LT(static_cast<double>(rig.bytes_sent - offered) / 20, 1.2 * carried) << "little is dropped";
        EXPECT_LT(rig.ticks() - seat.client.replica().tick(), 15U) << "no long queue stands";

        seat.down.conditions = usual_link;
        rig.run(8s);
        EXPECT_GT(seat.download_rate(), 480e3);
    }
}

TEST(Congestion, RandomLossJitterAndALongerRouteAreNotCongestion) {
    for (const LinkConditions& link :
         {LinkConditions{100ms, {}, 0.05}, {100ms, {}, 0.3}, {100ms, 25ms, 0.1}, {400ms}}) {
        Rig rig(drifting_row(500));
        Seat& seat = rig.join(Transport::Udp);
        rig.run(1s);
        seat.up.conditions = seat.down.conditions = link;
        rig.run(10s);
        const std::uint64_t offered = rig.bytes_sent;
        rig.run(20s);
        EXPECT_GT(static_cast<double>(rig.bytes_sent - offered) / 20, 0.93 * 512e3) << link.loss;
    }
}

TEST(Congestion, CommandsStayQuickUnderLoss) {
    Rig rig(bouncing_balls(40));
    Seat& seat = rig.join(Transport::Udp, {.round_trip = 150ms, .loss = 0.1}, {.packed = true});
    rig.run(2s);
    std::vector<double> times;
    // The p99 of a few hundred would rest on a handful of commands, and so on the seed.
    for (int i = 0; i < 4000; ++i) {
        const Time sent = rig.now();
        seat.run(Impulse{.body = "ball0"});
        times.push_back(to_seconds(rig.now() - sent));
    }
    std::ranges::sort(times);
    EXPECT_LT(times[2000], 0.15 + 2.0 / 60);
    EXPECT_LT(times[3960], 2 * 0.15) << "no round trip is spent on a resend";
}

TEST(Drawing, TheDelayFollowsJitterAndMotionStaysSmoothThroughLoss) {
    Rig rig(drifting_row(1, 6));
    Seat& calm = rig.join(Transport::Udp, usual_link, {.packed = true});
    Seat& rough = rig.join(Transport::Udp, {.round_trip = 100ms, .jitter = 80ms, .loss = 0.1}, {.packed = true});
    rig.run(5s);
    EXPECT_LT(calm.client.interpolation_delay(), 50ms);
    EXPECT_GT(rough.client.interpolation_delay(), 70ms);
    for (int frame = 0; frame < 600; ++frame) {
        const double before = rough.client.draw_tick();
        rig.run(16ms);
        const double tick = rough.client.draw_tick();
        ASSERT_GE(tick, before);
        ASSERT_NEAR(rough.body("0").state_at(tick).position.x, 6 * tick / 60, 0.003);
    }
}

TEST(Budgets, AStreamThatFallsBehindTakesMoreThanHalf) {
    Rig rig(drifting_row(500));
    Seat& maker = rig.join(Transport::Tcp, {});
    Seat& seat = rig.join(Transport::Udp, usual_link, {.budget = 20'000});
    // A Changes with one spawn or despawn takes about 200 bytes, so one in each tick needs over half of that budget.
    for (int i = 0; i < 600; ++i) {
        maker.client.send(Spawn{ball("toy", {0, 9, 0})});
        rig.run(17ms);
        maker.client.send(Despawn{"toy"});
        rig.run(17ms);
    }
    seat.client.send(Spawn{ball("mine", {0, -9, 0})});
    EXPECT_TRUE(rig.run_until([&] { return seat.sees("mine"); }, 1500ms));
}

}  // namespace
}  // namespace tumble::test
