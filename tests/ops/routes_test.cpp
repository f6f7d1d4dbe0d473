#include "server/ops/metrics.hpp"
#include "tests/ops/operated.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

class Metrics : public Operated {
protected:
    Metrics() : Operated({.limits = {.clients = 2, .cost_burst = 2000, .hull_points = 4}}) {}

    double refusals(const std::string& reason) { return metric("refusals_total{reason=\"" + reason + "\"}"); }
};

TEST_F(Metrics, TheyCountWhatTheLinksCarried) {
    const Seat& lossy = rig.join(Transport::Udp, {.round_trip = 100ms, .loss = 0.1});
    Seat& stream = rig.join(Transport::Tcp);
    run(60s);
    EXPECT_FALSE(lossy.closed());
    EXPECT_EQ(metric(R"(clients{transport="udp"})"), 1);
    EXPECT_EQ(metric(R"(clients{transport="tcp"})"), 1);
    EXPECT_EQ(metric("bodies"), 5);
    EXPECT_EQ(metric("moving_bodies"), 4);
    EXPECT_EQ(metric("ticks_total"), rig.host.worlds().list().at(0).tick);
    EXPECT_EQ(metric(R"(sent_bytes_total{transport="udp"})"), rig.bytes_sent);

    // The sample is 1,800 datagrams, so three standard deviations are 0.02.
    EXPECT_NEAR(metric("datagrams_lost_total") / metric("datagrams_judged_total"), 0.1, 0.025);
    const double samples = metric(R"(round_trip_seconds_count{transport="udp"})");
    EXPECT_NEAR(samples, 60, 2);
    EXPECT_NEAR(metric(R"(round_trip_seconds_sum{transport="udp"})") / samples, 0.1, 0.01);
    EXPECT_EQ(metric(R"(round_trip_seconds_bucket{transport="udp",le="0.065536"})"), 0);
    EXPECT_EQ(metric(R"(round_trip_seconds_bucket{transport="udp",le="0.262144"})"), samples);

    // What a client was sent stays counted when it has gone.
    stream.client.close();
    run(1s);
    EXPECT_EQ(metric(R"(disconnects_total{reason="left"})"), 1);
    const auto received = static_cast<double>(stream.client.counters().bytes_received);
    EXPECT_NEAR(metric(R"(sent_bytes_total{transport="tcp"})"), received, received / 100);
}

TEST_F(Metrics, EachRefusalIsCountedUnderItsReason) {
    Seat& seat = rig.join(Transport::Tcp);
    EXPECT_TRUE(seat.run(RayCast{.to = {0, -1, 0}}).ok());
    EXPECT_FALSE(seat.run(Despawn{.body = "nothing"}).ok());
    EXPECT_FALSE(seat.run(Spawn{{.shape = Hull{.points = std::vector<std::array<float, 3>>(5)}}}).ok());
    seat.inject(std::array<std::uint8_t, 8>{});
    seat.client.join({.name = "nowhere"});
    rig.connect({.transport = Transport::Tcp, .admin_secret = "wrong"});
    run(1s);
    rig.join(Transport::Udp);
    rig.connect({.transport = Transport::Tcp});
    run(1s);
    EXPECT_EQ(metric("commands_total"), 1);
    for (const char* reason : {"command", "too_large", "malformed", "request", "token", "no_room"}) {
        EXPECT_EQ(refusals(reason), 1) << reason;
    }

    // Each request costs 100, so the burst of 2,000 covers 20, and the refill meanwhile covers at most one more.
    EXPECT_EQ(refusals("rate"), 0);
    for (int i = 0; i < 30; ++i) seat.client.join({.name = "nowhere"});
    run(1s);
    EXPECT_NEAR(refusals("rate"), 10, 1);
}

TEST_F(Metrics, TheSeriesAreTheSameWhateverClientsDo) {
    const auto lines = [&] { return std::ranges::count(ask("GET", "/metrics").body, '\n'); };
    run(1s);
    const auto before = lines();
    for (int i = 0; i < 20; ++i) {
        ask("POST", "/api/v1/worlds", R"({"name": "match-)" + std::to_string(i) + "\"}");
        Seat& seat = rig.join(Transport::Tcp);
        seat.inject(encode({.payload = Goodbye{static_cast<CloseReason>(100 + i)}}));
        run(500ms);
    }
    EXPECT_EQ(metric("worlds"), 21);
    EXPECT_EQ(lines(), before);
}

TEST(MetricsText, ABucketHoldsTheDurationsUnderItsBound) {
    server::ServerStatistics statistics;
    for (const Duration time : {1000us, 1030us, 16'000us, 5'000'000us}) statistics.counters.tick_times.add(time);
    const std::string text = metrics_text(statistics, {});
    for (const char* line : {R"(bucket{le="0.000512"} 0)", R"(bucket{le="0.001024"} 1)", R"(bucket{le="0.002048"} 2)",
                             R"(bucket{le="0.016384"} 3)", R"(bucket{le="1.048576"} 3)", R"(bucket{le="+Inf"} 4)",
                             "count 4", "sum 5.01803"}) {
        EXPECT_THAT(text, HasSubstr(std::string("\ntumble_tick_duration_seconds_") + line));
    }
}

class Api : public Operated {
protected:
    Api() : Operated({.limits = {.worlds = 4, .empty_world_seconds = 5}}) {}

    std::string create(std::string_view body) {
        const server::WebResponse response = ask("POST", "/api/v1/worlds", body);
        return std::to_string(response.status) + ' ' + response.body;
    }

    unsigned status(std::string_view path, const std::string& client, bool secure, const std::string& authorization) {
        return ask({"GET", path, authorization, "", netcode::Address::parse(client).value(), secure}).status;
    }
};

TEST_F(Api, AWorldIsMadeJoinedListedAndDeleted) {
    EXPECT_EQ(create(R"({"name": "match"})"),
              R"(201 {"name":"match","players":0,"bodies":1,"tick":0,"tick_rate":60,"paused":false,"speed":1})"
              "\n");
    Seat& seat = rig.join(Transport::Udp, usual_link, {.name = "match"});
    EXPECT_TRUE(seat.sees("floor"));
    EXPECT_THAT(
        ask("GET", "/api/v1/worlds").body,
        testing::ContainsRegex(R"(^\{"worlds":\[\{"name":"main","players":0,.*\},\{"name":"match","players":1,)"));

    EXPECT_EQ(ask("DELETE", "/api/v1/worlds/match").status, 200U);
    run(1s);
    EXPECT_FALSE(seat.client.joined());
    EXPECT_EQ(ask("GET", "/api/v1/worlds/match").status, 404U);
    EXPECT_EQ(ask("DELETE", "/api/v1/worlds/match").status, 404U);
}

TEST_F(Api, AWorldThatNobodyJoinsGoesUnlessItIsLasting) {
    EXPECT_THAT(create(R"({"name": "brief", "scene": "bounce"})"), testing::StartsWith("201"));
    EXPECT_THAT(create(R"({"name": "lobby", "world": {"tick_rate": 20}, "lasting": true})"),
                HasSubstr(R"("tick_rate":20)"));
    run(6s);
    EXPECT_EQ(ask("GET", "/api/v1/worlds/brief").status, 404U);
    EXPECT_EQ(ask("GET", "/api/v1/worlds/lobby").status, 200U);
}

TEST_F(Api, ARefusalNamesItsCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "400 .*line 1"},
        {"[]", "400 .*must be an object"},
        {"{}", "400 .*name: is required"},
        {R"({"name": 3})", "400 .*name: must be a string"},
        {R"({"name": "../up"})", "400 .*name: must be 1 to 64"},
        {R"({"name": "a", "scen": "demo"})", "400 .*nearest.*scene"},
        {R"({"name": "a", "scene": "/etc/passwd"})", "400 .*unknown scene"},
        {R"({"name": "a", "scene": "demo", "world": {}})", "400 .*leave one of the two out"},
        {R"({"name": "a", "world": {"tick_rate": -1}})", "400 .*tick_rate"},
        {R"({"name": "main"})", "409 .*already a world"},
    };
    for (const auto& [body, answer] : cases) EXPECT_THAT(create(body), testing::ContainsRegex('^' + answer)) << body;
    EXPECT_EQ(metric("worlds"), 1);

    for (const std::string name : {"a", "b", "c"}) create(R"({"name": ")" + name + "\"}");
    EXPECT_EQ(create(R"({"name": "d"})"), "503 {\"error\":\"the server has its limit of 4 worlds\"}\n");
    EXPECT_EQ(ask("PUT", "/api/v1/worlds").status, 405U);
    EXPECT_EQ(ask("POST", "/api/v1/worlds/a").status, 405U);
    EXPECT_EQ(ask("GET", "/api/v2/worlds").status, 404U);
    EXPECT_EQ(ask("GET", "/api/v1/worldsa").status, 404U);
}

TEST_F(Api, ItTakesOnlyItsTokenAndOnlyWhereThatIsSecret) {
    const std::string right = "Bearer " + api_token;
    const std::string_view path = "/api/v1/worlds";
    EXPECT_EQ(status(path, "10.1.2.3", false, right), 200U);
    EXPECT_EQ(status(path, "10.1.2.3", false, "bearer " + api_token), 200U);
    for (const std::string& wrong : {std::string(), std::string("Bearer "), api_token, right + 'x',
                                     right.substr(0, right.size() - 1), "Basic  " + api_token}) {
        EXPECT_EQ(status(path, "10.1.2.3", false, wrong), 401U) << wrong;
    }
    EXPECT_EQ(status(path, "192.0.2.1", false, right), 403U);
    EXPECT_EQ(status(path, "192.0.2.1", true, right), 200U);
    EXPECT_THAT(rig.logged, testing::Not(HasSubstr(api_token.substr(0, 8))));

    server::Routes unguarded({rig.host, lifecycle, log, server::OperatorAccess::load({}).value(), {}});
    unsigned answered = 0;
    unguarded.answer({"GET", path, "Bearer ", "", {}, true},
                     [&](const server::WebResponse& response) { answered = response.status; });
    EXPECT_EQ(answered, 403U);
}

TEST_F(Api, MetricsAreNotForStrangersButProbesAre) {
    EXPECT_EQ(status("/metrics", "172.18.0.2", false, ""), 200U);
    EXPECT_EQ(status("/metrics", "::1", false, ""), 200U);
    EXPECT_EQ(status("/metrics", "192.0.2.1", true, ""), 403U);
    EXPECT_EQ(status("/metrics", "192.0.2.1", false, "Bearer " + api_token), 403U);
    EXPECT_EQ(status("/metrics", "192.0.2.1", true, "Bearer " + api_token), 200U);
    EXPECT_EQ(status("/healthz", "192.0.2.1", false, ""), 200U);
}

}  // namespace
}  // namespace tumble::test
