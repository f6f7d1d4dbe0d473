#include "tests/ops/operated.hpp"

namespace tumble::test {
namespace {

class Lifecycle : public Operated {
protected:
    Lifecycle() { lifecycle.set_started(); }

    std::string probe(std::string_view path) {
        const server::WebResponse response = ask("GET", path);
        return std::to_string(response.status) + ' ' + response.body;
    }
};

TEST_F(Lifecycle, HealthFailsWhileAWorldIsStuckAndOnlyThen) {
    run(5s);
    EXPECT_EQ(probe("/healthz"), "200 ok\n");
    rig.tick_work = 5s;
    run(2s);
    rig.tick_work = {};
    EXPECT_EQ(probe("/healthz"), "200 ok\n");
    run(2s);
    EXPECT_EQ(probe("/healthz"), "503 a world has not ticked for 3 s\n");
    EXPECT_EQ(probe("/readyz"), probe("/healthz"));
    EXPECT_EQ(metric("healthy"), 0);
    run(2s);
    EXPECT_EQ(probe("/healthz"), "200 ok\n");
}

TEST_F(Lifecycle, AWorldWhoseTicksAreVerySlowIsHealthyWhileTheirStagesEnd) {
    rig.stage_work = 2s;
    const double ticks = metric("ticks_total");
    for (int second = 0; second < 30; ++second) {
        run(1s);
        EXPECT_EQ(probe("/healthz"), "200 ok\n");
    }
    EXPECT_LE(metric("ticks_total") - ticks, 2);
}

TEST_F(Lifecycle, APausedServerIsHealthyAndSoIsOneWithNoWorld) {
    Seat& admin = rig.connect({.admin_secret = rig.host.admin_secret()});
    admin.await(admin.client.control_world({.action = WorldAction::Pause}));
    const double ticks = metric("ticks_total");
    run(10s);
    EXPECT_EQ(metric("ticks_total"), ticks);
    EXPECT_EQ(probe("/healthz"), "200 ok\n");

    EXPECT_EQ(ask("DELETE", "/api/v1/worlds/main").status, 200U);
    run(10s);
    EXPECT_EQ(probe("/healthz"), "200 ok\n");
}

TEST_F(Lifecycle, ADrainLetsPlayersPlayAndResumeButAdmitsNoOthers) {
    const std::array seats{&rig.join(Transport::Udp), &rig.join(Transport::Tcp)};
    lifecycle.drain("for repairs", rig.now());
    EXPECT_EQ(probe("/readyz"), "503 draining\n");
    EXPECT_EQ(probe("/healthz"), "200 ok\n");
    EXPECT_EQ(ask("POST", "/api/v1/worlds", R"({"name": "late"})").status, 503U);

    Seat& late_udp = rig.connect({.transport = Transport::Udp});
    Seat& late_tcp = rig.connect({.transport = Transport::Tcp});
    for (Seat* seat : seats) seat->change_address();
    seats[1]->reset_streams();
    run(3s);
    EXPECT_TRUE(late_udp.closed());
    EXPECT_EQ(describe(late_tcp.client.goodbye()), "server stopping: it takes no new players");
    EXPECT_EQ(metric("resumes_total"), 2);
    for (Seat* seat : seats) EXPECT_TRUE(seat->run(RayCast{.to = {0, -1, 0}}).ok());

    for (Seat* seat : seats) seat->client.close();
    run(1s);
    EXPECT_TRUE(lifecycle.over());
}

TEST_F(Lifecycle, ItSavesBetweenTicksWithEveryPlayerStillIn) {
    Seat& stayer = rig.join(Transport::Udp);
    rig.tick_work = 200ms;
    std::vector<std::tuple<bool, std::size_t, std::uint64_t>> saves;
    on_save = [&] { saves.emplace_back(rig.host.busy(), rig.host.players().size(), rig.ticks()); };

    lifecycle.drain("for repairs", rig.now());
    run(4900ms);
    EXPECT_TRUE(saves.empty());
    run(1s);
    EXPECT_THAT(saves, testing::ElementsAre(std::tuple(false, 1, rig.ticks())));
    EXPECT_EQ(describe(stayer.client.goodbye()), "server stopping: for repairs");
    EXPECT_TRUE(lifecycle.over());
}

TEST_F(Lifecycle, ADeletedWorldsMemoryIsOfferedBackOnce) {
    run(1s);
    const auto bodies = static_cast<std::size_t>(metric("bodies"));
    EXPECT_THAT(rig.freed_worlds, testing::IsEmpty());
    EXPECT_EQ(ask("DELETE", "/api/v1/worlds/main").status, 200U);
    run(1s);
    EXPECT_THAT(rig.freed_worlds, testing::ElementsAre(bodies));
}

TEST_F(Lifecycle, ASecondSignalEndsTheGrace) {
    const Seat& stayer = rig.join(Transport::Tcp);
    lifecycle.drain("once", rig.now());
    run(1s);
    lifecycle.drain("twice", rig.now());
    run(500ms);
    EXPECT_EQ(stayer.client.goodbye().detail, "twice");
    EXPECT_TRUE(lifecycle.over());
}

}  // namespace
}  // namespace tumble::test
