#include <csignal>

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sdk/cpp/network.hpp"
#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

/// Sends `request` to a port of the loopback address, and returns all that comes back until it is closed.
std::string exchange_raw(int port, std::string_view request) {
    const int socket = ::socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    EXPECT_EQ(send(socket, request.data(), request.size(), MSG_NOSIGNAL), std::ssize(request));
    std::string reply;
    std::array<char, 4096> buffer;
    for (ssize_t size = 0; (size = recv(socket, buffer.data(), buffer.size(), 0)) > 0;)
        reply.append(buffer.data(), size);
    close(socket);
    return reply;
}

void expect_one_line(const Process::Ended& ended, int status, const std::string& part) {
    EXPECT_EQ(ended.status, status);
    EXPECT_EQ(ended.out, "");
    EXPECT_THAT(ended.err, HasSubstr(part));
    EXPECT_EQ(std::ranges::count(ended.err, '\n'), 1) << ended.err;
}

class Serve : public testing::Test {
protected:
    std::shared_ptr<Client> join(const std::string& address, Transport transport) {
        std::shared_ptr<Client> client =
            network.connect(address, {.transport = transport, .timeout = patience}).value();
        client->join();
        EXPECT_TRUE(run_until([&] { return client->joined(); })) << describe(client->goodbye());
        return client;
    }

    bool run_until(const std::function<bool()>& condition) {
        const Time deadline = std::chrono::steady_clock::now() + patience;
        while (!condition() && std::chrono::steady_clock::now() < deadline) network.run_for(5ms);
        return condition();
    }

    Network network;
};

TEST_F(Serve, ABodyPushedOverUdpIsSeenByATcpClientAndALateJoiner) {
    const ServerProcess server;
    const auto pusher = join(server.address(), Transport::Udp);
    const auto watcher = join("localhost:" + std::to_string(server.port), Transport::Tcp);
    const auto await_hit = [&](Client& client, const std::string& wall) {
        bool hit = false;
        client.on.event = [&](const Event& event) {
            const auto name = [&](BodyId body) { return client.replica().find(body)->info.name; };
            hit = hit || (event.kind == EventKind::ContactBegin && name(event.a) == wall && name(event.b) == "probe");
        };
        EXPECT_TRUE(run_until([&] { return hit; })) << wall;
        client.on.event = nullptr;
    };

    // Weightless and elastic above the rest of the demo, it shuttles between the walls at x = -20 and 20 for ever.
    pusher->send(Spawn{{.name = "probe",
                        .shape = Sphere{0.5},
                        .position = {0, 15, 0},
                        .mass = 2,
                        .restitution = 1,
                        .gravity_scale = 0}});
    pusher->send(Impulse{.body = "probe", .impulse = {80, 0, 0}});
    await_hit(*watcher, "east");
    const auto latecomer = join(server.address(), Transport::Udp);
    await_hit(*latecomer, "west");

    for (const auto& client : {watcher, latecomer}) {
        const ReplicaBody& probe = *client->replica().find("probe");
        EXPECT_EQ(probe.info.owner, pusher->player());
        EXPECT_TRUE(run_until([&] { return probe.state().position.x > 5 && probe.state().velocity.x > 0; }));
        EXPECT_NEAR(probe.state().velocity.x, 40, 1);
        EXPECT_GT(client->counters().checksums, 0U);
        EXPECT_EQ(client->counters().mismatches, 0U);
    }
    pusher->close();
    EXPECT_TRUE(run_until([&] { return watcher->replica().find("probe") == nullptr; }));
}

TEST_F(Serve, ASignalStopsItAndClientsAreToldWhy) {
    for (const auto& [number, name] : {std::pair{SIGINT, "SIGINT"}, std::pair{SIGTERM, "SIGTERM"}}) {
        ServerProcess server;
        const std::array clients{join(server.address(), Transport::Udp), join(server.address(), Transport::Tcp)};
        server.signal(number);
        for (const auto& client : clients) {
            ASSERT_TRUE(run_until([&] { return client->state() == Client::State::Closed; }));
            EXPECT_EQ(client->goodbye().reason, CloseReason::ServerStopping);
            EXPECT_THAT(client->goodbye().detail, HasSubstr(name));
        }
        const Process::Ended ended = server.wait();
        EXPECT_EQ(ended.status, 0) << ended.err;
        EXPECT_EQ(ended.out, "");
    }
}

TEST_F(Serve, ClientsThatVanishDoNotHoldUpTheOthers) {
    const ServerProcess server;
    const auto survivor = join(server.address(), Transport::Udp);
    Process bots({"tumble-bots", server.address(), "--bots", "3", "--seconds", "1000"});
    std::uint32_t clients = 0;
    survivor->on.statistics = [&](const Statistics& statistics) { clients = statistics.clients; };
    ASSERT_TRUE(run_until([&] {
        if (survivor->unanswered() == 0) survivor->get_statistics();
        return clients == 4;
    }));

    // The server now sends to closed ports, and the kernel answers each datagram with an error.
    bots.signal(SIGKILL);
    bots.wait();
    const std::uint64_t before = survivor->counters().snapshots;
    EXPECT_TRUE(run_until([&] { return survivor->counters().snapshots > before + 10; }));
    EXPECT_TRUE(join(server.address(), Transport::Udp)->joined());
}

TEST_F(Serve, AHandlerMayRunTheNetworkConnectAnotherClientAndAbort) {
    const ServerProcess server;
    for (const Transport transport : {Transport::Udp, Transport::Tcp}) {
        // A simulated link queues what arrives, so a nested run_for() would have more of it to deliver.
        const auto client =
            network.connect(server.address(), {.transport = transport, .timeout = patience}, {.round_trip = 10ms})
                .value();
        std::shared_ptr<Client> second;
        std::vector<std::string> calls;
        client->on.worlds = [&](const WorldList& /*worlds*/) {
            calls.emplace_back("worlds");
            if (calls.size() > 1) return;
            client->list_worlds();
            network.run_for(200ms);
            second = network.connect(server.address(), {.transport = transport, .timeout = patience}).value();
            second->join();
            client->abort();
            calls.emplace_back("returning");
        };
        client->on.closed = [&](const Goodbye& /*goodbye*/) { calls.emplace_back("closed"); };
        client->list_worlds();
        EXPECT_TRUE(run_until([&] { return second && second->joined(); }));
        EXPECT_THAT(calls, testing::ElementsAre("worlds", "returning", "closed"));
    }
}

TEST_F(Serve, AClientNamesTheServerThatDoesNotAnswer) {
    const ServerProcess server;
    server.signal(SIGSTOP);
    const auto client = network.connect(server.address(), {.transport = Transport::Tcp, .timeout = 50ms}).value();
    ASSERT_TRUE(run_until([&] { return client->state() == Client::State::Closed; }));
    EXPECT_EQ(client->goodbye().detail, "no answer from " + server.address());
}

TEST_F(Serve, AnswersHealthChecks) {
    const ServerProcess server;
    const auto ask = [&](const std::string& start) {
        return exchange_raw(server.http_port, start + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    };
    EXPECT_THAT(ask("GET /healthz"), testing::AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\r\n\r\nok\n")));
    EXPECT_THAT(ask("HEAD /healthz?x=1"), testing::AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\r\n\r\n")));
    EXPECT_THAT(ask("GET /nowhere"), StartsWith("HTTP/1.1 404"));
    EXPECT_THAT(ask("DELETE /healthz"), StartsWith("HTTP/1.1 405"));
    EXPECT_THAT(exchange_raw(server.http_port, "\x01\x02 nonsense\r\n\r\n"), StartsWith("HTTP/1.1 400"));
}

TEST_F(Serve, AnotherProtocolOnTheGamePortIsRefused) {
    const ServerProcess server;
    EXPECT_THAT(exchange_raw(server.port, "GET / HTTP/1.1\r\n\r\n"), HasSubstr("over the limit"));
    EXPECT_TRUE(join(server.address(), Transport::Tcp)->joined());
}

TEST_F(Serve, FlagsOverrideTheConfig) {
    const TemporaryFolder folder;
    folder.write("one.json", R"({"bodies": [{"name": "only", "shape": {"type": "sphere", "radius": 1}}]})");
    const std::string config = folder.write("server.toml", "scene = \"one.json\"\nsnapshot_rate = 10\nport = 1\n");
    EXPECT_THAT(run({"tumble", "check", config}).out, HasSubstr("a valid config"));

    const ServerProcess server({"--config", config, "--snapshot-rate", "20"});
    const auto client = join(server.address(), Transport::Udp);
    EXPECT_NE(client->replica().find("only"), nullptr);
    EXPECT_EQ(client->replica().world().snapshot_rate, 20);
}

TEST_F(Serve, APortInUseGetsOneLine) {
    const ServerProcess server;
    const std::string game = std::to_string(server.port);
    const std::string web = std::to_string(server.http_port);
    expect_one_line(run({"tumble", "serve", "--port", game, "--http-port", "0"}), 1, game + ": Address already in use");
    expect_one_line(run({"tumble", "serve", "--port", "0", "--http-port", web}), 1, web + ": Address already in use");
}

TEST_F(Serve, BadInputGetsOneLine) {
    const TemporaryFolder folder;
    const std::string config = folder.write("bad.toml", "\nprot = 7777\n");
    expect_one_line(run({"tumble", "serve", "--config", config}), 2,
                    R"(bad.toml: line 2, column 1: unknown key "prot")");
    expect_one_line(run({"tumble", "check", config}), 2, R"("port")");
    expect_one_line(run({"tumble", "serve", "--scene", folder.path() / "none.json"}), 2, "none.json");
    expect_one_line(run({"tumble", "serve", "--port", "70000"}), 2, "--port: must be a whole number from 0 to 65535");
    expect_one_line(run({"tumble", "serve", "--bind", "here"}), 2, "not an IP address");
    expect_one_line(run({"tumble", "check", folder.write("wide.toml", "bind = \"0.0.0.0\"")}), 2, "--open");
}

TEST_F(Serve, AClientNamesWhatIsWrongWithAnAddress) {
    for (const char* address : {"localhost:0", "localhost:99999", "localhost:", "[::1]:x"}) {
        EXPECT_THAT(network.connect(address).error().message, HasSubstr("port")) << address;
    }
    EXPECT_THAT(network.connect(":7777").error().message, HasSubstr("HOST:PORT"));
}

}  // namespace
}  // namespace tumble::test
