#include <iostream>

#include "tests/predict/fixture.hpp"

namespace tumble::test {
namespace {

/// A target half a metre wide that crosses at 10 m/s, 20 m from the shooter, and turns back every 2 s.
server::Scene shooting_range() {
    server::Scene scene{.bodies = {{.name = "target",
                                    .shape = Sphere{0.25},
                                    .motion = Motion::Kinematic,
                                    .position = {-10, 0, 20},
                                    .velocity = {10, 0, 0}}}};
    for (Tick turn = 1; turn < 30; ++turn) {
        const Set back{.body = "target", .velocity = Vec3{turn % 2 == 0 ? 10.0 : -10.0, 0, 0}};
        scene.commands.push_back({.tick = 120 * turn, .command = back});
    }
    return scene;
}

class LagComp : public testing::TestWithParam<Transport> {
protected:
    void start(const LinkConditions& link, const server::Limits& limits = {}) {
        rig.emplace(shooting_range(), server::HostSettings{.limits = limits});
        seat = &rig->join(GetParam(), link, {.packed = true});
        rig->run(3s);
    }

    /// Shoots 1,000 times at the drawn centre, and returns the share that hit.
    template <class Cast>
    double hit_rate(Cast cast, bool compensated) {
        constexpr int shots = 1000;
        seat->results.clear();
        for (int i = 0; i < shots; ++i) {
            const Vec3 drawn = seat->body("target").state_at(seat->client.draw_tick()).position;
            cast.to = {2 * drawn.x, 2 * drawn.y, 2 * drawn.z};
            if (compensated) cast.moment = seat->client.draw_tick();
            seat->client.send(cast);
            rig->run(13ms);
        }
        EXPECT_TRUE(rig->run_until([&] { return seat->results.size() == shots; }));
        const auto hits = std::ranges::count_if(seat->results, [](const auto& r) { return r.second.hit.has_value(); });
        std::cout << hits << " of " << shots << (compensated ? " hit with" : " hit without") << " compensation\n";
        return static_cast<double>(hits) / shots;
    }

    /// How far back a cast gets that asks for the start of time.
    double longest_rewind_seconds() {
        const CommandResult result = seat->run(RayCast{.to = {0, 0, 1}, .moment = 0});
        return (static_cast<double>(result.tick) - result.moment.value()) / 60;
    }

    std::optional<Rig> rig;
    Seat* seat = nullptr;
};

INSTANTIATE_TEST_SUITE_P(, LagComp, testing::Values(Transport::Udp, Transport::Tcp), transport_name);

TEST_P(LagComp, ShotsAtTheDrawnCentreHitWithItAndMissWithout) {
    start({.round_trip = 200ms});
    EXPECT_GE(hit_rate(RayCast{}, true), 0.99);
    // Only where the target turns does it come back to where it was drawn.
    EXPECT_LT(hit_rate(RayCast{}, false), 0.05);
}

TEST_P(LagComp, ShapeCastsHitToo) {
    start({.round_trip = 200ms, .jitter = 20ms});
    EXPECT_GE(hit_rate(ShapeCast{.shape = Sphere{0.02}}, true), 0.99);
}

TEST_P(LagComp, NoClientRewindsFurtherThanItsDelayAllows) {
    constexpr double allowed = 1.0 / 30 + 0.1;  // A snapshot's interval, and the margin.
    start({.round_trip = 40ms});
    EXPECT_NEAR(longest_rewind_seconds(), 0.04 + allowed, 0.005);
    seat->up.conditions.round_trip = seat->down.conditions.round_trip = 200ms;
    rig->run(3s);
    EXPECT_NEAR(longest_rewind_seconds(), 0.2 + allowed, 0.005);
}

TEST_P(LagComp, OneStallDoesNotLengthenTheReach) {
    start({.round_trip = 40ms});
    longest_rewind_seconds();  // The server times a client's round trip from its first command on.
    rig->run(3s);
    seat->reading = false;
    rig->run(800ms);
    seat->reading = true;
    rig->run(100ms);
    EXPECT_LT(longest_rewind_seconds(), 0.2);
}

TEST_P(LagComp, TheHistoryBoundsEvenASlowClient) {
    start({.round_trip = 700ms});
    EXPECT_DOUBLE_EQ(longest_rewind_seconds(), 0.5);
    start({.round_trip = 700ms}, {.history_seconds = 0.2});
    EXPECT_DOUBLE_EQ(longest_rewind_seconds(), 0.2);
    start({.round_trip = 700ms}, {.history_seconds = 0});
    EXPECT_EQ(longest_rewind_seconds(), 0);
}

/// On a stream a lost packet delays input by a whole round trip, which is more than the rewind window allows for.
class LagCompOverUdp : public LagComp {};

INSTANTIATE_TEST_SUITE_P(, LagCompOverUdp, testing::Values(Transport::Udp), transport_name);

TEST_P(LagCompOverUdp, ShotsThatWereResentStillHit) {
    start({.round_trip = 200ms, .jitter = 10ms, .loss = 0.05});
    EXPECT_GE(hit_rate(RayCast{}, true), 0.99);
}

}  // namespace
}  // namespace tumble::test
