#include "server/ops/log.hpp"
#include "tests/host/authority.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

TEST(Limits, AFloodIsCutToItsRateLimitAndOthersWaitNoLonger) {
    Rig rig(bouncing_balls(1), {.limits = {.cost_per_second = 100, .cost_burst = 200}});
    Seat& flooder = rig.join(Transport::Tcp, {});
    Seat& other = rig.join(Transport::Udp, {});
    rig.run(2s);
    const Time start = rig.now();
    while (rig.now() < start + 2s) {
        for (int i = 0; i < 170; ++i) flooder.client.send(Impulse{"ball0"});
        const Time sent = rig.now();
        EXPECT_TRUE(other.run(Impulse{"ball0"}).ok());
        EXPECT_LT(rig.now() - sent, 50ms);
    }
    rig.run(2s);
    const auto taken = std::ranges::count_if(flooder.results, [](const auto& result) { return result.second.ok(); });
    EXPECT_NEAR(taken, 200 + 2 * 100, 5);
    EXPECT_EQ(flooder.client.unanswered(), 0);
    EXPECT_THAT(flooder.results[flooder.results.size() / 2].second.error, HasSubstr("too many requests"));
    EXPECT_TRUE(flooder.run(Impulse{"ball0"}).ok());
}

TEST(Limits, CostlyRequestsHitTheRateLimitSooner) {
    const auto taken_of = [](const Command& command) {
        Rig rig({}, {.limits = {.cost_per_second = 1, .cost_burst = 500}});
        Seat& seat = rig.join(Transport::Tcp, {});
        for (int i = 0; i < 500; ++i) seat.client.send(command);
        rig.run(100ms);
        return std::ranges::count_if(seat.results, [](const auto& result) { return result.second.ok(); });
    };
    // The join cost 100 of the 500.
    EXPECT_EQ(taken_of(RayCast{}), 400);
    EXPECT_EQ(taken_of(Overlap{Compound{std::vector<CompoundChild>(8, {Sphere{1}})}}), 40);
}

TEST(Limits, SlowQueriesAreCutShortInTheirTickAndPaidForAfterIt) {
    Rig rig({}, {.limits = {.cost_per_second = 1000, .cost_burst = 1000}});
    Seat& seat = rig.join(Transport::Tcp, {});
    rig.query_work = 20ms;
    for (int i = 0; i < 3; ++i) seat.client.send(RayCast{});
    EXPECT_THAT(seat.run(RayCast{}).error, HasSubstr("limit of time"));
    EXPECT_TRUE(seat.results[2].second.ok());
    // The 60 ms that the queries took cost 6,000.
    rig.run(4s);
    EXPECT_THAT(seat.run(RayCast{}).error, HasSubstr("too many requests"));
    rig.run(2s);
    EXPECT_TRUE(seat.run(RayCast{}).ok());
}

TEST(Limits, AShapeOverALimitIsRefusedInASpawnOrAQuery) {
    Rig rig({}, {.limits = {.hull_points = 7, .compound_children = 4, .compound_depth = 1, .mesh_triangles = 2}});
    Seat& seat = rig.join(Transport::Tcp);
    const auto compound_of = [](std::size_t count, const Shape& child) {
        return Compound{std::vector<CompoundChild>(count, {child})};
    };
    const Hull tetrahedron{std::vector<Point>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    EXPECT_EQ(seat.run(Spawn{{.shape = compound_of(1, tetrahedron)}}).error, "");
    EXPECT_EQ(seat.run(Spawn{{.shape = compound_of(2, tetrahedron)}}).error,
              "body.shape: has 8 hull points, over the limit of 7");
    EXPECT_THAT(seat.run(Overlap{compound_of(5, Sphere{1})}).error, HasSubstr("5 compound children"));
    EXPECT_THAT(seat.run(ShapeCast{compound_of(1, compound_of(1, Sphere{1}))}).error, HasSubstr("2 levels"));
    EXPECT_THAT(seat.run(Spawn{{.shape = Mesh{.triangles = std::vector<Triangle>(3)}}}).error,
                HasSubstr("3 triangles"));
    EXPECT_THAT(join_as_admin(rig).run(Spawn{{.shape = Mesh{.file = "a.obj"}}}).error, HasSubstr("scene files alone"));
}

TEST(Limits, SpawnsStopAtTheLimitOfContactsAndWorldsAtAPlayersShare) {
    Rig rig(scene_with_floor(), {.limits = {.worlds_per_player = 1, .contacts_per_world = 2}});
    Seat& seat = rig.join(Transport::Udp);
    EXPECT_TRUE(seat.run(Spawn{ball("a", {0, 0.5, 0})}).ok());
    EXPECT_TRUE(seat.run(Spawn{ball("b", {5, 0.5, 0})}).ok());
    EXPECT_EQ(seat.run(Spawn{ball("c", {9, 0.5, 0})}).error, "the world is at its limit of 2 contacts");
    EXPECT_EQ(error_of(seat, seat.client.create_world("one")), "");
    EXPECT_THAT(error_of(seat, seat.client.create_world("two")), HasSubstr("at most 1 worlds"));
}

TEST(Limits, AnAddressHasItsShareOfClientsOverAllTransports) {
    Rig rig({}, {.limits = {.clients_per_address = 2}});
    Seat& first = rig.join(Transport::Udp);
    rig.join(Transport::Tcp);
    Seat& stream = rig.connect({.transport = Transport::Tcp});
    Seat& datagrams = rig.connect({.transport = Transport::Udp});
    rig.run(1s);
    EXPECT_EQ(describe(stream.client.goodbye()), "server full: this address has its limit of 2 clients");
    EXPECT_EQ(datagrams.client.goodbye().reason, CloseReason::ServerFull);
    first.client.close();
    rig.run(1s);
    EXPECT_TRUE(rig.join(Transport::Udp).client.joined());
}

TEST(Limits, LoopbackIsExemptAndAnIpv6SubnetIsOneAddress) {
    const auto at = [](const char* digits) { return netcode::Address::parse(digits).value(); };
    server::AddressCount count(1);
    for (const char* digits : {"127.0.0.1", "::1", "2001:db8::1", "192.0.2.1"}) count.add(at(digits));
    for (const char* digits : {"127.0.0.1", "::1", "2001:db8:0:1::1", "192.0.2.2"})
        EXPECT_TRUE(count.has_room(at(digits)));
    for (const char* digits : {"2001:db8::2", "::ffff:192.0.2.1"}) EXPECT_FALSE(count.has_room(at(digits)));
}

TEST(Limits, AHelloMustComeInTime) {
    Rig rig({}, {.limits = {.handshake_seconds = 2}});
    rig.connect({.transport = Transport::Tcp}).running = false;
    rig.run(1900ms);
    EXPECT_THAT(rig.logged, testing::Not(HasSubstr("no Hello came")));
    rig.run(200ms);
    EXPECT_THAT(rig.logged, HasSubstr("no Hello came"));
}

TEST(Limits, AFloodOfLogLinesIsCountedAndDrownsNoWarning) {
    Time now;
    std::vector<std::string> lines;
    const auto log = server::throttle_log([&](server::LogLevel, std::string_view line) { lines.emplace_back(line); }, 2,
                                          [&] { return now; });
    for (int i = 0; i < 1000; ++i) log(server::LogLevel::Info, "noise");
    log(server::LogLevel::Warning, "fire");
    now += 1s;
    log(server::LogLevel::Info, "calm");
    ASSERT_EQ(lines.size(), 22);
    EXPECT_EQ(lines[20], "fire");
    EXPECT_EQ(lines[21], "(980 lines left out) calm");
}

TEST(Limits, AnOverloadedWorldSaysSoAndRecovers) {
    Rig rig(bouncing_balls(1));
    Seat& seat = rig.join(Transport::Udp);
    rig.tick_work = 49ms;
    rig.run(4s);
    EXPECT_NEAR(seat.client.replica().world().speed, 1.0 / 3, 0.1);
    EXPECT_THAT(rig.logged, HasSubstr("world \"main\" cannot keep up, and runs at"));
    EXPECT_TRUE(seat.run(Impulse{"ball0"}).ok());
    rig.tick_work = {};
    rig.run(3s);
    EXPECT_EQ(seat.client.replica().world().speed, 1);
    EXPECT_THAT(rig.logged, HasSubstr("world \"main\" keeps up again"));
}

}  // namespace
}  // namespace tumble::test
