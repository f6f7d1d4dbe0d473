// A handler may call anything in the client's API, and may replace any handler.

#include <algorithm>
#include <array>

#include <gmock/gmock.h>

#include "tests/client/scripted_server.hpp"

namespace tumble::test {
namespace {

using testing::ElementsAre;

constexpr std::array handler_names{"joined",     "result",   "spawned", "shaped",  "event",    "despawned",
                                   "left_view",  "labelled", "value",   "message", "snapshot", "worlds",
                                   "statistics", "clients",  "status",  "closed"};

/// Sets every handler to call `called` with the handler's name.
void set_every_handler(Client& client, const std::function<void(std::string_view)>& called) {
    const auto named = [&](std::string_view name) { return [=](const auto&... /*arguments*/) { called(name); }; };
    client.on = {.joined = named("joined"),
                 .result = named("result"),
                 .spawned = named("spawned"),
                 .shaped = named("shaped"),
                 .event = named("event"),
                 .despawned = named("despawned"),
                 .left_view = named("left_view"),
                 .labelled = named("labelled"),
                 .value = named("value"),
                 .message = named("message"),
                 .snapshot = named("snapshot"),
                 .worlds = named("worlds"),
                 .statistics = named("statistics"),
                 .clients = named("clients"),
                 .status = named("status"),
                 .closed = named("closed")};
}

/// Welcomes the client and lets it into a world. Returns the id of its join request.
RequestId admit(ScriptedServer& server, std::uint32_t bodies_in_view = 0) {
    const RequestId join = server.client.join();
    server.send({{.payload = Welcome{.version = protocol_version, .player = PlayerId{1}}},
                 {join, Joined{.world = {.name = "main", .snapshot_rate = 30}, .in_view = bodies_in_view}}});
    return join;
}

std::vector<Event> events_at(std::initializer_list<Tick> ticks) {
    std::vector<Event> events;
    for (const Tick tick : ticks) events.emplace_back().tick = tick;
    return events;
}

/// A session that calls every handler. Each Changes message has more calls to make after its first.
void play_whole_session(ScriptedServer& server) {
    const std::array ids{BodyId{1}, BodyId{2}, BodyId{3}, BodyId{4}};
    const RequestId join = admit(server, ids.size());
    Changes spawns;
    for (const BodyId id : ids) {
        spawns.spawned.push_back({.id = id});
        spawns.states.push_back(to_plain(id, {}));
        spawns.shape_ids.push_back(1);
    }
    const std::vector<std::uint8_t> shape = encode_shape(Sphere{1});
    server.send({{.payload = spawns},
                 {.payload = Changes{.tick = 1,
                                     .events = events_at({1, 1, 2}),
                                     .despawned = {ids[0], ids[1]},
                                     .left = {ids[2], ids[3]},
                                     .shapes = {{1, static_cast<std::uint32_t>(shape.size()), shape}},
                                     .labels = {{ids[0], "red"}, {ids[1], "blue"}},
                                     .values = {{"red", "1"}, {"blue", "2"}}}},
                 {.payload = Snapshot{.tick = 2, .join = join}}});
    server.run(500ms);
    server.send({{.payload = Changes{.tick = 500, .events = events_at({500, 500})}},
                 {102, CommandResult{}},
                 {.payload = Custom{"topic", "data"}},
                 {103, WorldList{}},
                 {104, Statistics{}},
                 {105, ClientList{}},
                 {.payload = WorldStatus{.deleted = true}},
                 {.payload = Goodbye{CloseReason::ServerStopping}}});
    server.run(100ms);
}

void make_every_request(Client& client) {
    client.leave();
    client.join();
    client.set_view({.radius = 5});
    client.create_world("other");
    client.list_worlds();
    client.get_statistics();
    client.list_clients();
    client.kick(PlayerId{2});
    client.control_world({});
    client.send(Despawn{BodyId{1}});
    client.send(Custom{"topic", "data"});
    client.drive(BodyId{1});
    client.set_input({.move = {1, 0, 0}});
}

/// Plays the whole session, calls `action` from the first call of one handler, and returns the handlers called.
std::vector<std::string> calls_when(std::string_view acting_handler, const std::function<void(Client&)>& action,
                                    const ClientOptions& options) {
    ScriptedServer server(options);
    std::vector<std::string> calls;
    bool acted = false;
    bool acting = false;
    set_every_handler(server.client, [&](std::string_view name) {
        calls.emplace_back(name);
        EXPECT_FALSE(acting) << name << " was called from inside " << acting_handler;
        if (name != acting_handler || std::exchange(acted, true)) return;
        acting = true;
        action(server.client);
        acting = false;
    });
    play_whole_session(server);
    EXPECT_EQ(acted, !acting_handler.empty());
    EXPECT_EQ(server.client.state(), Client::State::Closed);
    return calls;
}

/// The parameter is ClientOptions::events_when_drawn.
class EveryHandler : public testing::TestWithParam<bool> {
protected:
    const ClientOptions options{.events_when_drawn = GetParam()};
    const std::vector<std::string> undisturbed = calls_when("", {}, options);
};

TEST_P(EveryHandler, MayAbortAndClosedIsStillCalledOnceAndLast) {
    const auto abort = [](Client& client) {
        client.abort();
        EXPECT_EQ(client.state(), Client::State::Closed);
        make_every_request(client);
        client.close();
        client.abort();
    };
    for (const char* name : handler_names) {
        SCOPED_TRACE(name);
        const std::vector<std::string> calls = calls_when(name, abort, options);
        EXPECT_EQ(std::ranges::count(calls, "closed"), 1);
        EXPECT_EQ(calls.back(), "closed");
    }
}

TEST_P(EveryHandler, MayMakeRequestsOrCloseWithoutChangingWhatIsReported) {
    for (const char* name : handler_names) {
        SCOPED_TRACE(name);
        EXPECT_EQ(calls_when(name, make_every_request, options), undisturbed);
        EXPECT_EQ(calls_when(name, &Client::close, options), undisturbed);
    }
}

INSTANTIATE_TEST_SUITE_P(ClientHandlers, EveryHandler, testing::Bool(), [](const testing::TestParamInfo<bool>& test) {
    return test.param ? "EventsWhenDrawn" : "EventsOnArrival";
});

TEST(ClientHandlers, AbortInsideAnEventReportsEachEventOnce) {
    ScriptedServer server;
    admit(server);
    std::vector<std::string> calls;
    server.client.on.event = [&](const Event& event) {
        calls.push_back("event " + std::to_string(event.tick));
        server.client.abort();
    };
    server.client.on.closed = [&](const Goodbye& goodbye) { calls.push_back(describe(goodbye)); };
    server.send({{.payload = Changes{.tick = 500, .events = events_at({1, 2, 500})}}});
    server.run(500ms);
    EXPECT_THAT(calls, ElementsAre("event 1", "event 2", "event 500", describe({CloseReason::Left})));
    EXPECT_FALSE(server.is_open(0));
}

TEST(ClientHandlers, AnAbortedClientIsFinishedOnlyAfterItsLastHandlerReturns) {
    ScriptedServer server;
    admit(server);
    server.send({{.payload = Changes{.tick = 500, .events = events_at({500})}}});
    std::vector<bool> finished;
    set_every_handler(server.client, [&](std::string_view /*name*/) { finished.push_back(server.client.finished()); });
    server.client.abort();
    EXPECT_THAT(finished, ElementsAre(false, false));
    EXPECT_TRUE(server.client.finished());
}

TEST(ClientHandlers, ARequestMadeInAHandlerReachesTheServer) {
    ScriptedServer server;
    admit(server);
    server.client.on.message = [&](const Custom& message) { server.client.send(Custom{"echo", message.data}); };
    server.send({{.payload = Custom{"say", "one"}}, {.payload = Custom{"say", "two"}}});
    EXPECT_THAT(server.received<Custom>(0),
                ElementsAre(testing::Field(&Custom::data, "one"), testing::Field(&Custom::data, "two")));
}

TEST(ClientHandlers, AHandlerThatRemovesItselfKeepsItsCapturesUntilItReturns) {
    ScriptedServer server;
    admit(server);
    auto capture = std::make_shared<int>();
    const std::weak_ptr<int> watched = capture;
    std::vector<bool> alive;
    const auto remove_handlers = [&] {
        server.client.on = {};
        alive.push_back(!watched.expired());
    };
    server.client.on.message = [&remove_handlers, held = std::move(capture)](const Custom& /*message*/) {
        remove_handlers();
    };
    server.send({{.payload = Custom{"first"}}, {.payload = Custom{"second"}}});
    EXPECT_THAT(alive, ElementsAre(true));
    EXPECT_TRUE(watched.expired());
}

TEST(ClientHandlers, AHandlerKeepsItsOwnStateBetweenCalls) {
    ScriptedServer server;
    admit(server);
    std::vector<int> counts;
    server.client.on.message = [&counts, count = 0](const Custom& /*message*/) mutable { counts.push_back(++count); };
    server.send({{.payload = Custom{"first"}}, {.payload = Custom{"second"}}});
    EXPECT_THAT(counts, ElementsAre(1, 2));
}

}  // namespace
}  // namespace tumble::test
