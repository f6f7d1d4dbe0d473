#include "tests/predict/fixture.hpp"

namespace tumble::test {
namespace {

TEST(TeleportInHistory, EveryKindOfBodyWaitsAtTheOldPlaceAndThenIsAtTheNew) {
    const auto sphere = [](Motion motion) { return BodyDef{.name = "body", .shape = Sphere{0.5}, .motion = motion}; };
    const std::vector<std::pair<BodyDef, int>> cases{{sphere(Motion::Dynamic), 5},
                                                     {sphere(Motion::Dynamic), 120},
                                                     {sphere(Motion::Kinematic), 5},
                                                     {sphere(Motion::Static), 5},
                                                     {walker("body", {0, -1, 0}), 5}};
    physics::Workers workers;
    for (const auto& [def, ticks] : cases) {
        const auto sim =
            server::Simulation::create({.world = {.gravity = {}}, .bodies = {def}}, {.history_seconds = 0.5}).value();
        for (int i = 0; i < ticks; ++i) sim->step(workers);
        if (def.motion == Motion::Dynamic) {
            ASSERT_EQ(sim->state(sim->bodies().front()).asleep, ticks == 120);
        }
        ASSERT_TRUE(sim->apply(Set{.body = "body", .position = Vec3{10, def.position.y, 0}}, PlayerId::Server).ok());
        for (int i = 0; i < 3; ++i) sim->step(workers);

        for (const double after : {-1.5, 0.0, 0.5, 0.99, 1.0, 2.5}) {
            for (const double x : {0, 5, 10}) {
                const bool there = x == (after < 1 ? 0 : 10);
                const Vec3 from{x, 0, -5}, to{x, 0, 5};
                const double moment = ticks + after;
                EXPECT_EQ(sim->query(RayCast{.from = from, .to = to, .moment = moment}).hit.has_value(), there);
                const ShapeCast cast{.shape = Sphere{0.2}, .from = from, .to = to, .moment = moment};
                EXPECT_EQ(sim->query(cast).hit.has_value(), there) << x << " m at " << moment;
            }
        }
    }
}

struct TeleportTerms {
    std::string name;
    Transport transport = Transport::Udp;
    LinkConditions link;
    JoinWorld join;
};

std::ostream& operator<<(std::ostream& out, const TeleportTerms& terms) { return out << terms.name; }

class TeleportDrawing : public testing::TestWithParam<TeleportTerms> {
protected:
    static constexpr Tick first_tick = 240;  ///< The client has joined by then.

    void start(server::Scene scene, std::uint32_t budget = 0) {
        scene.world.gravity = {};
        rig.emplace(std::move(scene));
        JoinWorld join = GetParam().join;
        join.budget = budget;
        seat = &rig->join(GetParam().transport, GetParam().link, join);
    }

    /// Calls `frame(draw_tick)` every 3 ms up to that tick.
    void draw_until(Tick end, const std::function<void(double)>& frame) {
        while (seat->client.draw_tick() < static_cast<double>(end) && !HasFatalFailure()) {
            rig->run(3ms);
            ASSERT_FALSE(seat->closed());
            frame(seat->client.draw_tick());
        }
        EXPECT_EQ(seat->client.counters().mismatches, 0U);
    }

    std::optional<Rig> rig;
    Seat* seat = nullptr;
};

constexpr LinkConditions very_lossy_link{.round_trip = 150ms, .jitter = 20ms, .loss = 0.25};

INSTANTIATE_TEST_SUITE_P(
    Terms, TeleportDrawing,
    testing::Values(TeleportTerms{"Plain", Transport::Udp, usual_link, {}},
                    TeleportTerms{"PlainUnderLoss", Transport::Udp, very_lossy_link, {}},
                    TeleportTerms{"PackedUnderLoss", Transport::Udp, very_lossy_link, {.packed = true}},
                    TeleportTerms{"PackedOnTcp", Transport::Tcp, usual_link, {.packed = true, .velocities = true}}),
    testing::PrintToStringParamName());

TEST_P(TeleportDrawing, AMovingBodyIsDrawnWhereLagCompensationSeesIt) {
    // It runs along X at 6 m/s, and changes between two lanes that are just over 1 m apart.
    server::Scene scene{.world = {.gravity = {}},
                        .bodies = {{.name = "runner", .shape = Sphere{0.1}, .velocity = {6, 0, 0}}}};
    constexpr Tick period = 45, end = first_tick + 20 * period;
    for (Tick tick = first_tick; tick < end; tick += period) {
        const Vec3 place{0.1 * static_cast<double>(tick), 0, tick % 2 == 0 ? 1.02 : 0};
        scene.commands.push_back({.tick = tick, .command = Set{.body = "runner", .position = place}});
    }
    physics::Workers workers;
    const auto twin = server::Simulation::create(scene, {.history_seconds = 60}).value();
    while (twin->tick() < end + period) twin->step(workers);

    start(scene);
    // A state without velocities cannot be run back to its teleport, nor on until there is a second one.
    const bool exact = !GetParam().join.packed || GetParam().join.velocities;
    int compared = 0;
    draw_until(end, [&](double tick) {
        const ReplicaBody& runner = seat->body("runner");
        const BodyState drawn = runner.state_at(tick);
        ASSERT_LT(std::min(std::abs(drawn.position.z), std::abs(drawn.position.z - 1.02)), 0.002) << tick;
        ASSERT_LT(std::abs(drawn.velocity.z), 0.01) << tick;
        // Past its newest state a client can only guess, and it coasts for 6 ticks at the most.
        if (tick < first_tick || 0.1 * tick > runner.state().position.x) return;
        const RayCast along{.from = {-1, 0, drawn.position.z}, .to = {1000, 0, drawn.position.z}, .moment = tick};
        const std::optional<Hit> hit = twin->query(along).hit;
        ASSERT_TRUE(hit) << "the wrong lane at " << tick;
        if (exact && GetParam().link.loss == 0) {
            ASSERT_NEAR(drawn.position.x, hit->point.x + 0.1, 0.005) << tick;
        }
        ++compared;
    });
    EXPECT_GT(compared, 2000);
}

TEST_P(TeleportDrawing, AFastBodyThatTurnsBackOrIsNudgedIsStillInterpolated) {
    // It covers 2 m in each tick, turns back every 15, and is once put 0.98 m aside.
    server::Scene scene{.bodies = {{.name = "shot", .shape = Sphere{0.1}, .velocity = {120, 0, 0}}}};
    for (Tick tick = 15; tick < 600; tick += 15) {
        const Vec3 velocity{tick % 2 == 0 ? 120.0 : -120.0, 0, 0};
        scene.commands.push_back({.tick = tick, .command = Set{.body = "shot", .velocity = velocity}});
    }
    scene.commands.push_back({.tick = 300, .command = Set{.body = "shot", .position = Vec3{0, 0, 0.98}}});
    start(scene);
    rig->run_until([&] { return seat->client.replica().tick() >= 315; });
    const ReplicaBody& shot = seat->body("shot");
    const auto newest = static_cast<double>(seat->client.replica().tick());
    int between = 0;
    for (int i = 0; i < 200; ++i) {
        const Vec3 at = shot.state_at(newest - 0.1 * i).position,
                   before = shot.state_at(newest - 0.1 * i - 0.1).position;
        EXPECT_LT(apart(at, before), 0.21) << i;
        between += at.z > 0.1 && at.z < 0.9 ? 1 : 0;
    }
    EXPECT_GE(between, 10);
}

TEST_P(TeleportDrawing, ACrowdThatIsTeleportedOnEveryTickKeepsToTheBudgetAndIsNeverBetween) {
    // Each goes round three floors that are 20 m apart, so its group keeps changing. Its turn comes rarely.
    constexpr int count = 130;
    constexpr Tick end = first_tick + 240;
    constexpr std::uint32_t budget = 8000;
    const auto place = [](int i, Tick floor) {
        const int row = i / 13;
        return Vec3{0.3 * (i % 13), 20 * static_cast<double>(floor % 3), 0.3 * row};
    };
    server::Scene scene;
    for (int i = 0; i < count; ++i) {
        const Motion motion = i % 2 == 0 ? Motion::Static : Motion::Dynamic;
        scene.bodies.push_back(
            {.name = std::to_string(i), .shape = Sphere{0.1}, .motion = motion, .position = place(i, 0)});
        // Every fifth stays, and each of the others stops at a tick of its own.
        for (Tick tick = first_tick; i % 5 != 0 && tick < end - static_cast<Tick>(i); ++tick) {
            scene.commands.push_back(
                {.tick = tick, .command = Set{.body = std::to_string(i), .position = place(i, tick + 1)}});
        }
    }
    start(scene, budget);
    const auto frame = [&](double tick) {
        for (const ReplicaBody* body : seat->client.replica().bodies()) {
            ASSERT_NEAR(std::remainder(body->state_at(tick).position.y, 20), 0, 0.002)
                << body->info.name << ", " << tick;
        }
    };
    draw_until(first_tick + 30, frame);
    const Time began = rig->now();
    const std::uint64_t bytes = seat->client.counters().bytes_received;
    draw_until(end, frame);
    EXPECT_LT(static_cast<double>(seat->client.counters().bytes_received - bytes),
              1.1 * budget * to_seconds(rig->now() - began));
    draw_until(end + 900, frame);
    EXPECT_LE(rig->largest_datagram, 1225U);
    for (int i = 0; i < count; ++i) {
        const Vec3 last = place(i, i % 5 == 0 ? 0 : end - static_cast<Tick>(i));
        EXPECT_LT(apart(seat->body(std::to_string(i)).state_at(seat->client.draw_tick()).position, last), 0.002) << i;
    }
}

TEST(TeleportBytes, AreSentOnlyUntilTheTeleportIsAcknowledged) {
    const auto rate_after_a_move_of = [](double metres) {
        const BodyDef runner{.name = "runner", .shape = Sphere{0.1}, .velocity = {6, 0, 0}};
        Rig rig({.world = {.gravity = {}},
                 .bodies = {runner},
                 .commands = {{.tick = 60, .command = Set{.body = "runner", .position = Vec3{6, 0, metres}}}}});
        Seat& seat = rig.join(Transport::Udp);
        const double during = seat.download_rate(2s);
        return std::pair(during, seat.download_rate(2s));
    };
    const auto nudged = rate_after_a_move_of(0.9), teleported = rate_after_a_move_of(1.1);
    EXPECT_GT(teleported.first, nudged.first);
    EXPECT_EQ(teleported.second, nudged.second);
}

}  // namespace
}  // namespace tumble::test
