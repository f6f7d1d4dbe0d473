#include <cmath>

#include "tests/host/replica_helpers.hpp"

namespace tumble::test {
namespace {

const JoinWorld packed_world{.events = false, .packed = true};

/// Each case runs with each version of the protocol.
class PackedSnapshots : public testing::TestWithParam<std::uint32_t> {};

INSTANTIATE_TEST_SUITE_P(, PackedSnapshots, testing::Values(1U, 2U),
                         [](const auto& version) { return "Version" + std::to_string(version.param); });

TEST_P(PackedSnapshots, TheStormTakesAFewBytesABody) {
    Rig rig(storm(14), {.snapshot_rate = 60});
    Seat& seat = join_in_version(rig, GetParam(), {.round_trip = 100ms, .loss = 0.05}, packed_world);
    rig.run(3s);
    const ClientCounters& counters = seat.client.counters();
    const std::uint64_t before = counters.states;
    const double bytes = seat.download_rate(10s);
    const double states = static_cast<double>(counters.states - before) / 10;
    RecordProperty("bits", std::to_string(8 * bytes / states));
    EXPECT_LE(8 * bytes / states, GetParam() == 1 ? 42 : 34);
    EXPECT_NEAR(states / (900 * 60), 0.95, 0.015) << "all but the lost";
    EXPECT_GT(counters.checksums, 1000U);
    EXPECT_EQ(counters.mismatches, 0U);
}

TEST_P(PackedSnapshots, AgreeWithPlainOnesToTheWorldsPrecision) {
    server::Scene scene = storm(2);
    scene.world.position_precision = 0.01;
    Rig rig(scene, {.snapshot_rate = 60, .limits = {.bytes_per_second = 100'000'000}});
    Seat& plain = rig.join(Transport::Tcp, {}, {.events = false});
    Seat& seat =
        join_in_version(rig, GetParam(), {}, {.events = false, .packed = true, .velocities = true}, Transport::Tcp);
    rig.run(1500ms);
    ASSERT_EQ(seat.client.replica().tick(), plain.client.replica().tick());
    for (const auto& [info, truth] : plain.world()) {
        const ReplicaBody& body = *seat.client.replica().find(info.id);
        EXPECT_EQ(body.info, info);
        EXPECT_NEAR(body.state().position.y, truth.position.y, 0.005);
        EXPECT_NEAR(body.state().velocity.y, truth.velocity.y, 0.01 * 60 / 16 + 1e-6);
        EXPECT_NEAR(body.state().angular_velocity.x, truth.angular_velocity.x, 60.0 / 8192 + 1e-6);
    }
}

/// A weightless ball at x = 10, which `actor` moves while `seat` watches.
struct BaselineStage {
    explicit BaselineStage(std::uint32_t version) : seat(join_in_version(rig, version, {}, packed_world)) {
        actor.run(Spawn{ball("ball", {10, 0, 0})});
        rig.run(300ms);
    }

    /// Each snapshot that is sent meanwhile is delivered after `delay`, or lost.
    void move_to(double x, bool lost, Duration delay = {}) {
        seat.down.conditions = {.round_trip = 2 * delay, .loss = lost ? 1.0 : 0.0};
        const Tick tick = actor.run(Set{.body = "ball", .position = Vec3{x, 0, 0}}).tick + 1;
        sent[tick] = x;
    }

    void expect_only_what_was_sent(Duration duration) {
        const auto wrong = [&] {
            const double x = seat.body("ball").state().position.x;
            return std::ranges::none_of(sent, [&](const auto& entry) { return std::abs(entry.second - x) < 1e-9; });
        };
        EXPECT_FALSE(rig.run_until(wrong, duration));
        EXPECT_NEAR(seat.body("ball").state().position.x, sent.rbegin()->second, 1e-9);
        EXPECT_EQ(seat.client.counters().mismatches, 0U);
        EXPECT_FALSE(seat.closed());
    }

    Rig rig{{.world = {.gravity = {}, .sleep = false}}, {.snapshot_rate = 60}};
    Seat& actor = rig.join(Transport::Tcp, {});
    Seat& seat;
    std::map<Tick, double> sent{{0, 10}};
};

TEST_P(PackedSnapshots, NoOrderOrLossOfSnapshotsMakesAWrongBaseline) {
    std::array delays{10ms, 60ms, 110ms};
    do {
        for (int lost = 0; lost < 8; ++lost) {
            BaselineStage stage(GetParam());
            stage.seat.up.conditions.loss = 1;
            for (int i = 0; i < 3; ++i) stage.move_to(std::array{12, 15, 10}[i], (lost >> i & 1) != 0, delays[i]);
            stage.seat.down.conditions = {.round_trip = 300ms};
            stage.expect_only_what_was_sent(300ms);
        }
    } while (std::ranges::next_permutation(delays).found);
}

TEST_P(PackedSnapshots, WithNoBaselineLeftTheStateComesWhole) {
    BaselineStage stage(GetParam());
    stage.seat.up.conditions.loss = 1;
    for (int second = 0; second < 4; ++second) {
        stage.move_to(20 + second, false);
        stage.expect_only_what_was_sent(1s);
    }
}

TEST_P(PackedSnapshots, AFastBodyKeepsItsBaselines) {
    const auto rate_at = [](double speed) {
        server::Scene scene{.world = {.gravity = {}}};
        for (int i = 0; i < 100; ++i) {
            scene.bodies.push_back(ball("", {0, 0, 1.2 * i}));
            scene.bodies.back().velocity = {speed, 0, 0};
        }
        Rig rig(scene);
        Seat& seat = join_in_version(rig, GetParam(), usual_link, packed_world);
        rig.run(1s);
        return seat.download_rate(2s);
    };
    EXPECT_LT(rate_at(200), 1.3 * rate_at(1));
}

TEST_P(PackedSnapshots, AVersionThatNobodyHadForAWhileIsServedAgain) {
    Rig rig(bouncing_balls(40));
    const Seat& other = join_in_version(rig, 3 - GetParam(), usual_link, packed_world);
    for (int visit = 0; visit < 3; ++visit) {
        Seat& seat = join_in_version(rig, GetParam(), {.round_trip = 100ms, .loss = 0.1}, packed_world);
        rig.run(2s);
        EXPECT_GT(seat.client.counters().checksums, 50U);
        EXPECT_EQ(seat.client.counters().mismatches, 0U);
        seat.client.close();
        rig.run(1s);
    }
    EXPECT_EQ(other.client.counters().mismatches, 0U);
}

TEST_P(PackedSnapshots, ACrowdWithManyDelaysAndBudgetsSharesChunks) {
    Rig rig(bouncing_balls(200));
    std::vector<const Seat*> seats;
    for (std::uint32_t i = 0; i < 24; ++i) {
        const JoinWorld terms{.events = false, .packed = true, .velocities = i % 5 == 0, .budget = 8000 + 3000 * i};
        seats.push_back(&join_in_version(rig, i % 6 == 0 ? 3 - GetParam() : GetParam(),
                                         {.round_trip = 12ms * i, .loss = 0.1}, terms));
    }
    rig.run(2s);
    for (const Seat* seat : seats) {
        EXPECT_FALSE(seat->closed());
        EXPECT_GT(seat->client.counters().states, 1000U);
        EXPECT_EQ(seat->client.counters().mismatches, 0U);
    }
}

}  // namespace
}  // namespace tumble::test
