#include "server/ops/agones.hpp"

#include "tests/ops/operated.hpp"

// The behaviour that depends on timing, in virtual time. test_agones.py covers the whole life cycle over HTTP.
namespace tumble::test {
namespace {

std::string game_server(const std::string& state, const std::string& stamp = "") {
    return R"({"object_meta":{"annotations":{"agones.dev/last-allocated":")" + stamp + R"("}},"status":{"state":")" +
           state + R"(","address":"192.0.2.7","ports":[{"name":"game","port":7123}]}})";
}

class AgonesTiming : public Operated {
protected:
    explicit AgonesTiming(std::string state = "Scheduled") : first_state(std::move(state)) { run(1s); }

    /// The mock sidecar answers every call with 200, 10 ms later.
    void update() override {
        for (const server::LocalCall& call : std::exchange(waiting, {})) {
            call.on_body(call.path == "/gameserver" ? game_server(first_state) : "{}");
            call.on_end(200);
        }
        Operated::update();
        agones.update(rig.now());
    }

    void take(server::LocalCall call) {
        ++calls[call.path];
        (call.endless ? watch : waiting.emplace_back()) = std::move(call);
    }

    void announce(const std::string& state, const std::string& stamp = "") {
        watch.on_body(R"({"result":)" + game_server(state, stamp) + "}\n");
    }

    void visit() {
        Seat& seat = rig.join(Transport::Udp);
        run(1s);
        seat.client.close();
    }

    std::string first_state;
    std::map<std::string, int> calls;
    std::vector<server::LocalCall> waiting;
    server::LocalCall watch;
    std::vector<std::string> addresses;
    server::Agones agones{{.port = 1, .wait_seconds = 30, .empty_seconds = 2},
                          {rig.host, lifecycle, log, [this](server::LocalCall call) { take(std::move(call)); },
                           [this](const std::vector<std::string>& now) { addresses = now; }}};
};

class AgonesStarting : public AgonesTiming {
protected:
    AgonesStarting() : AgonesTiming("Starting") {}
};

TEST_F(AgonesStarting, AServerIsNotReadyUntilItHasAnAddressThatTokensCanName) {
    EXPECT_EQ(calls["/ready"], 0);
    lifecycle.set_reachable(false);
    announce("Scheduled");
    run(10s);
    EXPECT_EQ(calls["/ready"], 0);
    EXPECT_GE(calls["/health"], 5);
    EXPECT_EQ(ask("GET", "/readyz").body, "no public address has been found yet\n");

    lifecycle.set_reachable(true);
    run(1s);
    EXPECT_EQ(calls["/ready"], 1);
    EXPECT_TRUE(lifecycle.ready());
}

TEST_F(AgonesTiming, HealthIsPingedEveryTwoSecondsWhileTicksAdvance) {
    const auto pings_in = [&](Duration duration) {
        calls.clear();
        run(duration);
        return calls["/health"];
    };
    EXPECT_EQ(pings_in(20s), 10);
    rig.tick_work = 15s;
    run(4s);
    rig.tick_work = {};
    EXPECT_EQ(pings_in(10s), 0);
    run(2s);
    EXPECT_EQ(pings_in(10s), 5);
}

TEST_F(AgonesTiming, OnlyAnAllocatedServerThatHasEmptiedShutsDown) {
    announce("Ready");
    visit();
    run(40s);
    announce("Allocated", "1");
    run(10s);
    visit();
    run(1s);
    visit();
    EXPECT_EQ(calls["/shutdown"], 0);
    EXPECT_TRUE(lifecycle.ready());
    run(3s);
    EXPECT_EQ(calls["/shutdown"], 1);
    EXPECT_FALSE(lifecycle.ready());
}

TEST_F(AgonesTiming, PlayersMayJoinBeforeTheAllocationIsSeen) {
    Seat& seat = rig.join(Transport::Udp);
    announce("Allocated", "1");
    seat.client.close();
    run(3s);
    EXPECT_EQ(calls["/shutdown"], 1);
}

TEST_F(AgonesTiming, ASecondAllocationIsWaitedForButNotForEver) {
    announce("Allocated", "1");
    Seat& seat = rig.join(Transport::Udp);
    run(60s);
    announce("Allocated", "2");
    seat.client.close();
    run(29s);
    EXPECT_EQ(calls["/shutdown"], 0);
    run(2s);
    EXPECT_EQ(calls["/shutdown"], 1);
    EXPECT_THAT(rig.logged, testing::HasSubstr("no player came"));
}

TEST_F(AgonesTiming, AnyLineOfTheWatchIsSurvived) {
    EXPECT_THAT(addresses, testing::ElementsAre("192.0.2.7:7123"));
    watch.on_body(
        "\n[]\nnull\n{\"error\":{\"code\":14}}\n{\"result\":3}\n{\"result\":{\"status\":{\"ports\":[3,{}]}}}\n");
    watch.on_body(std::string(3 << 20, '['));
    watch.on_body("\n");
    EXPECT_THAT(addresses, testing::ElementsAre("192.0.2.7:7123"));

    watch.on_body(R"({"result":{"status":{"state":"Shutdown","address":"node","ports":[{"port":1},{"port":1}],)"
                  R"("addresses":[{"address":"2001:db8::1"},{"address":"node.internal"}]}}})"
                  "\n");
    EXPECT_THAT(addresses, testing::UnorderedElementsAre("node:1", "[2001:db8::1]:1"));
    EXPECT_FALSE(lifecycle.ready());
}

}  // namespace
}  // namespace tumble::test
