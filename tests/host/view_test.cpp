#include <cmath>

#include "tests/host/replica_helpers.hpp"

namespace tumble::test {
namespace {

TEST(Views, ABodyEntersAtTheRadiusAndLeavesFurtherOut) {
    Rig rig(weightless_scene());
    Seat& actor = rig.join(Transport::Tcp, {});
    Seat& seat = rig.join(Transport::Udp, usual_link, {.packed = true, .view = {.radius = 10}});
    int left = 0;
    seat.client.on.left_view = [&](const ReplicaBody& /*body*/) { ++left; };
    seat.client.on.despawned = [&](const ReplicaBody& /*body*/) { ADD_FAILURE(); };
    actor.run(Spawn{ball("ball", {30, 0, 0})});
    // The ball's own radius is half a metre.
    for (const auto& [x, seen] : {std::pair(10.6, false), {10.4, true}, {11.9, true}, {12.1, false}, {11.0, false}}) {
        actor.run(Set{.body = "ball", .position = Vec3{x, 0, 0}});
        rig.run(250ms);
        ASSERT_EQ(seat.sees("ball"), seen) << x;
        EXPECT_TRUE(!seen || std::abs(seat.body("ball").state().position.x - x) < 0.001);
    }
    EXPECT_EQ(left, 1);
}

TEST(Views, OwnGlobalAndFarReachingBodiesAreAlwaysThere) {
    server::Scene scene = scene_with_floor({ball("far", {500, 1, 0}), ball("beacon", {-500, 1, 0})});
    scene.bodies.back().global = true;
    scene.bodies.push_back(
        {.name = "wall", .shape = Box{{300, 1, 1}}, .motion = Motion::Static, .position = {300, 0, 5}});
    Rig rig(scene);
    Seat& seat = rig.join(Transport::Udp, usual_link, {.view = {.radius = 10}});
    seat.run(Spawn{ball("mine", {0, 1, 900})});
    rig.run(1s);
    for (const char* name : {"floor", "beacon", "wall", "mine"}) EXPECT_TRUE(seat.sees(name)) << name;
    EXPECT_FALSE(seat.sees("far"));
}

TEST(Views, AViewFollowsABodyAndAWorldCapsIt) {
    server::Scene scene = weightless_scene({ball("start", {0, 0, 3}), ball("end", {100, 0, 3})});
    scene.world.max_view_radius = 20;
    Rig rig(scene);
    Seat& seat = rig.join(Transport::Tcp);
    EXPECT_TRUE(seat.sees("start") && !seat.sees("end"));
    BodyDef runner = ball("runner", {});
    runner.velocity = {50, 0, 0};
    EXPECT_TRUE(seat.await(seat.client.set_view({.radius = 1000, .body = seat.run(Spawn{runner}).body})).ok());
    rig.run(1800ms);
    EXPECT_TRUE(!seat.sees("start") && seat.sees("end"));
}

TEST(Views, BadTermsAreRefusedByName) {
    Rig rig;
    Seat& seat = rig.join(Transport::Tcp);
    using testing::StartsWith;
    EXPECT_THAT(seat.await(seat.client.set_view({.radius = -1})).error, StartsWith("radius: "));
    EXPECT_THAT(seat.await(seat.client.join({.view = {.body = BodyId{77}}})).error, StartsWith("view.body: "));
    EXPECT_THAT(seat.await(seat.client.join({.budget = 10})).error, StartsWith("budget: "));
    EXPECT_THAT(seat.await(seat.client.create_world("w", {.rotation_bits = 30})).error,
                testing::HasSubstr("rotation_bits"));
    EXPECT_TRUE(seat.client.joined());
}

TEST(Views, RoamingOverABadLinkEndsWithExactlyWhatIsThere) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        server::Scene scene = scene_with_floor();
        scene.world.max_speed = 15;
        Rig rig(scene, {}, seed);
        std::mt19937 random(seed);
        const auto any = [&] { return std::uniform_real_distribution(-20.0, 20.0)(random); };
        const JoinWorld terms{.packed = seed % 2 == 0, .budget = 30'000, .view = {.radius = 12}};
        Seat& actor = rig.join(Transport::Tcp, {});
        Seat& seat =
            rig.join(Transport::Udp, {.round_trip = 100ms, .jitter = 60ms, .loss = 0.15, .duplicates = 0.05}, terms);
        for (int round = 0; round < 1500; ++round) {
            const std::string name = std::to_string(random() % 200);
            const Spawn spawn{{.name = name,
                               .shape = Box{{0.3, 0.3, 0.1 * static_cast<double>(1 + random() % 30)}},
                               .position = {any(), 4, any()}}};
            const Set shove{.body = name, .velocity = Vec3{any(), 3, any()}};
            actor.client.send(std::array<Command, 5>{spawn, spawn, shove, shove, Despawn{name}}[random() % 5]);
            if (round % 40 == 0) seat.client.set_view({.radius = 12, .center = {any(), 0, any()}});
            rig.run(10ms);
        }
        seat.client.set_view(terms.view);
        rig.run(15s);
        Seat& late = rig.join(Transport::Tcp, {}, terms);
        EXPECT_GT(late.world().size(), 10U);
        for (const auto& [info, state] : late.world()) {
            EXPECT_EQ(seat.body(info.name).info, info);
            EXPECT_EQ(seat.body(info.name).state(), state);
        }
        for (const auto& [info, state] : seat.world())
            EXPECT_LT(std::hypot(state.position.x, state.position.z), 13.7 + 3.1);
        EXPECT_GT(seat.client.counters().checksums, 20U);
        EXPECT_EQ(seat.client.counters().mismatches, 0U);
    }
}

/// A flat mesh of about 1 MB.
BodyDef large_mesh(std::string name, Vec3 position) {
    constexpr std::uint32_t side = 168;
    std::vector<Point> vertices;
    std::vector<Triangle> triangles;
    for (std::uint32_t n = 0; n < side * side; ++n) {
        const std::uint32_t row = n / side;
        vertices.push_back({static_cast<float>(n % side), 0, static_cast<float>(row)});
        if (n % side == side - 1 || row == side - 1) continue;
        triangles.insert(triangles.end(), {{n, n + side, n + 1}, {n + 1, n + side, n + side + 1}});
    }
    return {.name = std::move(name), .shape = Mesh{std::move(vertices), std::move(triangles)}, .position = position};
}

TEST(Shapes, ALargeMeshComesOnceAndHoldsNothingUp) {
    for (const Transport transport : {Transport::Udp, Transport::Tcp}) {
        server::Scene scene = bouncing_balls(20);
        scene.commands = {{.tick = 60, .command = Spawn{large_mesh("first", {0, -50, 0})}},
                          {.tick = 600, .command = Spawn{large_mesh("second", {0, -60, 0})}}};
        Rig rig(scene);
        Seat& seat = rig.join(transport);
        ASSERT_TRUE(rig.run_until([&] { return seat.sees("first"); }));
        const Time start = rig.now();
        const std::uint64_t snapshots = seat.client.counters().snapshots;
        while (!seat.body("first").has_shape) {
            const Time sent = rig.now();
            seat.run(Impulse{.body = "ball0"});
            ASSERT_LT(rig.now() - sent, 170ms);
            ASSERT_LT(rig.now() - start, 6s);
        }
        EXPECT_NEAR(seat.client.counters().snapshots - snapshots, 30 * to_seconds(rig.now() - start), 1.5);
        EXPECT_EQ(seat.body("first").info.shape, large_mesh("", {}).shape);
        ASSERT_TRUE(rig.run_until([&] { return seat.sees("second"); }));
        EXPECT_TRUE(seat.body("second").has_shape);
    }
}

TEST(Shapes, ALargeWorldIsJoinedInSecondsAndOthersMissNothing) {
    server::Scene scene = bouncing_balls(10);
    scene.bodies.push_back(large_mesh("mesh", {0, -50, 0}));
    for (int i = 0; i < 10'000; ++i) {
        scene.bodies.push_back({.shape = Sphere{0.5}, .motion = Motion::Static, .position = {2.0 * i, 0, -5}});
    }
    Rig rig(scene, {.limits = {.queued_bytes = 262'144, .bytes_per_second = 1'000'000'000}});
    Seat& other = rig.join(Transport::Tcp);
    for (const auto& [transport, loss] : {std::pair(Transport::Udp, 0.02), {Transport::Tcp, 0.0}}) {
        for (const bool packed : {false, true}) {
            const Time start = rig.now();
            const std::uint64_t snapshots = other.client.counters().snapshots;
            Seat& seat =
                rig.join(transport, {.round_trip = 200ms, .loss = loss, .bytes_per_second = 1e6}, {.packed = packed});
            EXPECT_EQ(seat.client.replica().size(), 10'012U);
            EXPECT_TRUE(seat.body("mesh").has_shape);
            EXPECT_LT(to_seconds(rig.now() - start), 5) << loss << ' ' << packed;
            EXPECT_NEAR(other.client.counters().snapshots - snapshots, 30 * to_seconds(rig.now() - start), 1.5);
        }
    }
}

}  // namespace
}  // namespace tumble::test
