// Building a world and sending one to a newcomer are jobs for a worker thread. These tests make such jobs take long.

#include "tests/host/authority.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

class Jobs : public testing::Test {
protected:
    /// Starts to build a world, in a job that does not end until rig.release_jobs().
    void start_slow_build(const std::string& name, const server::Scene& scene = {}) {
        rig.hold_jobs([&] {
            EXPECT_TRUE(rig.host.worlds().create({name, std::make_shared<server::Scene>(scene), true},
                                                 [this](const Result<WorldInfo>& world) { built = world; }));
        });
    }

    /// Has the seat's player join a world, in a job that does not end until rig.release_jobs().
    void start_slow_join(const Seat& seat, const std::string& name) {
        EXPECT_TRUE(rig.run_until([&] { return seat.client.state() == Client::State::Connected && !rig.host.busy(); }));
        server::Player& player = *rig.host.players().find(seat.client.player());
        rig.hold_jobs([&] { rig.host.requests().handle(player, {slow_join, JoinWorld{.name = name}}); });
    }

    void add_world(const std::string& name, const server::Scene& scene = {}) {
        EXPECT_TRUE(rig.host.worlds().add(name, server::Simulation::create(scene).value()));
    }

    std::uint64_t snapshots_in_a_second(const Seat& seat) {
        const std::uint64_t before = seat.client.counters().snapshots;
        rig.run(1s);
        return seat.client.counters().snapshots - before;
    }

    static constexpr RequestId slow_join = 1000;
    Rig rig{bouncing_balls(3)};
    std::optional<Result<WorldInfo>> built;
};

TEST_F(Jobs, OtherWorldsKeepTheirRateWhileOneIsBuilt) {
    const Seat& watcher = rig.join(Transport::Udp);
    rig.run(1s);
    start_slow_build("large", scene_with_floor());
    EXPECT_NEAR(snapshots_in_a_second(watcher), 30, 1);
    EXPECT_FALSE(built);
    EXPECT_EQ(rig.host.worlds().size(), 1U);

    rig.release_jobs();
    rig.run(10ms);
    EXPECT_EQ(built.value().value().bodies, 1U);
    EXPECT_EQ(rig.host.worlds().size(), 2U);
}

TEST_F(Jobs, OtherWorldsKeepTheirRateWhileOneIsSentToANewcomer) {
    add_world("large");
    const Seat& watcher = rig.join(Transport::Udp);
    start_slow_join(rig.connect({.transport = Transport::Tcp}), "large");
    rig.run(1s);
    EXPECT_NEAR(snapshots_in_a_second(watcher), 30, 1);
    EXPECT_TRUE(rig.host.busy());
    rig.release_jobs();
}

TEST_F(Jobs, RequestsBehindAWorldThatIsBeingBuiltWaitAndKeepTheirOrder) {
    start_slow_build("large");
    Seat& seat = rig.connect({.transport = Transport::Udp});
    const RequestId duplicate = seat.client.create_world("large");
    seat.client.join({.name = "large"});
    const RequestId spawn = seat.client.send(Spawn{ball("mine", {})});
    rig.run(15s);
    EXPECT_TRUE(seat.results.empty());
    EXPECT_FALSE(seat.closed());

    rig.release_jobs();
    EXPECT_EQ(error_of(seat, spawn), "");
    EXPECT_EQ(seat.results.front().first, duplicate);
    EXPECT_THAT(error_of(seat, duplicate), HasSubstr("already a world"));
    EXPECT_TRUE(seat.sees("mine"));
}

TEST_F(Jobs, AFailedBuildFreesItsName) {
    start_slow_build("large", {.world = {.tick_rate = -1}});
    Seat& seat = rig.connect({.transport = Transport::Tcp});
    const RequestId create = seat.client.create_world("large");
    rig.run(1s);
    rig.release_jobs();
    EXPECT_EQ(error_of(seat, create), "");
    EXPECT_THAT(built.value().error().message, HasSubstr("tick_rate"));
}

TEST(JobLimits, AWorldThatIsBeingBuiltCountsAgainstTheLimit) {
    Rig rig({}, {.limits = {.worlds = 2}});
    rig.hold_jobs([&] {
        EXPECT_TRUE(rig.host.worlds().create({"a", std::make_shared<server::Scene>()}, [](const auto& /*world*/) {}));
    });
    Seat& seat = rig.connect({.transport = Transport::Tcp});
    EXPECT_THAT(error_of(seat, seat.client.create_world("b")), HasSubstr("limit of 2 worlds"));
    rig.release_jobs();
}

TEST(JobLimits, DeferredRequestsAreBounded) {
    Rig rig({}, {.limits = {.pending_commands = 3}});
    rig.hold_jobs([&] {
        EXPECT_TRUE(rig.host.worlds().create({"a", std::make_shared<server::Scene>()}, [](const auto& /*world*/) {}));
    });
    Seat& seat = rig.connect({.transport = Transport::Tcp});
    seat.client.join({.name = "a"});
    const RequestId kept = seat.client.send(RayCast{});
    seat.client.send(RayCast{});
    EXPECT_THAT(seat.run(RayCast{}).error, HasSubstr("limit of 3 commands"));
    rig.release_jobs();
    EXPECT_EQ(error_of(seat, kept), "");
}

TEST_F(Jobs, WhatAClientSentBeforeItsGoodbyeStillRuns) {
    start_slow_build("large", {.world = {.keep_bodies = true}});
    Seat& seat = rig.connect({.transport = Transport::Tcp});
    seat.client.join({.name = "large"});
    seat.client.send(Spawn{ball("gift", {})});
    rig.run(500ms);
    seat.client.close();
    rig.run(1s);
    rig.release_jobs();
    rig.run(1s);
    EXPECT_EQ(rig.host.players().size(), 0U);
    EXPECT_TRUE(rig.join(Transport::Tcp, {}, {.name = "large"}).sees("gift"));
}

TEST_F(Jobs, AJoinIsRefusedIfItsWorldIsDeletedMeanwhile) {
    add_world("large");
    Seat& seat = rig.connect({.transport = Transport::Tcp});
    start_slow_join(seat, "large");
    seat.client.join();
    rig.host.worlds().remove("large");
    EXPECT_THAT(error_of(seat, slow_join), HasSubstr("was deleted"));
    rig.release_jobs();
    EXPECT_TRUE(rig.run_until([&] { return seat.client.joined(); }));
    EXPECT_TRUE(seat.sees("ball0"));
}

TEST_F(Jobs, APlayerMayGoWhileItsJoinIsEncoded) {
    add_world("large", bouncing_balls(3));
    Seat& seat = rig.connect({.transport = Transport::Tcp});
    start_slow_join(seat, "large");
    seat.client.close();
    EXPECT_TRUE(rig.run_until([&] { return rig.host.players().size() == 0; }));
    rig.release_jobs();
    rig.run(1s);
    EXPECT_EQ(rig.host.worlds().find("large")->info().players, 0U);
    EXPECT_TRUE(rig.join(Transport::Udp, {}, {.name = "large"}).sees("ball0"));
}

TEST_F(Jobs, AJoinDoesNotWaitForASlowWorldsNextTick) {
    add_world("slow", {.world = {.tick_rate = 1}});
    const Time start = rig.now();
    rig.join(Transport::Tcp, {}, {.name = "slow"});
    EXPECT_LT(rig.now() - start, 50ms);
}

TEST_F(Jobs, AWorldThatNeverCatchesUpStillLetsPlayersInAndTakesTheirViews) {
    rig.tick_work = 40ms;
    rig.run(1s);
    const Time start = rig.now();
    Seat& seat = rig.join(Transport::Tcp, {});
    EXPECT_LT(rig.now() - start, 500ms);
    EXPECT_EQ(error_of(seat, seat.client.set_view({.radius = 1, .body = seat.body("ball0").info.id})), "");
    EXPECT_THAT(error_of(seat, seat.client.set_view({.body = BodyId{99}})), HasSubstr("no body with id"));
    EXPECT_TRUE(rig.run_until([&] { return !seat.sees("ball2"); }));
}

}  // namespace
}  // namespace tumble::test
