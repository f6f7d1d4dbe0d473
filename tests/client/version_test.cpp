// The client's half of negotiating a protocol version.

#include <gmock/gmock.h>

#include "tests/client/scripted_server.hpp"

namespace tumble::test {
namespace {

constexpr ProtocolVersions two_to_four{.oldest = 2, .newest = 4};

TEST(ClientVersions, HelloOffersTheNewest) {
    EXPECT_EQ(ScriptedServer().received<Hello>(0).at(0).version, protocol_version);
    EXPECT_EQ(ScriptedServer({}, two_to_four).received<Hello>(0).at(0).version, 4U);
}

TEST(ClientVersions, AnyThatTheClientSpeaksIsAccepted) {
    for (const std::uint32_t version : {2U, 3U, 4U}) {
        ScriptedServer server({}, two_to_four);
        EXPECT_EQ(server.client.agreed_version(), std::nullopt);
        server.send({{.payload = Welcome{.version = version}}});
        EXPECT_EQ(server.client.state(), Client::State::Connected);
        EXPECT_EQ(server.client.agreed_version(), version);
    }
}

TEST(ClientVersions, AnyOtherIsRefusedBeforeAnotherMessageIsRead) {
    for (const std::uint32_t version : {0U, 1U, 5U}) {
        ScriptedServer server({}, two_to_four);
        std::vector<Goodbye> goodbyes;
        server.client.on.closed = [&](const Goodbye& goodbye) { goodbyes.push_back(goodbye); };
        server.client.on.message = [](const Custom& /*message*/) { ADD_FAILURE() << "a later message was read"; };
        server.send({{.payload = Welcome{.version = version, .player = PlayerId{7}}}, {.payload = Custom{"topic"}}});

        ASSERT_EQ(goodbyes.size(), 1U);
        EXPECT_EQ(goodbyes[0].reason, CloseReason::UnsupportedVersion);
        EXPECT_EQ(goodbyes[0].detail,
                  "welcome.version: the server chose " + std::to_string(version) + ", and this client speaks 2 to 4");
        EXPECT_EQ(server.client.agreed_version(), std::nullopt);
        EXPECT_EQ(server.client.player(), PlayerId::Server);
        EXPECT_EQ(server.received<Goodbye>(0).at(0).reason, CloseReason::UnsupportedVersion);
        EXPECT_FALSE(server.is_open(0));
    }
}

TEST(ClientVersions, ARefusalNamesASingleVersionPlainly) {
    ScriptedServer server({}, {.oldest = 1, .newest = 1});
    server.send({{.payload = Welcome{.version = 2}}});
    EXPECT_EQ(server.client.goodbye().detail, "welcome.version: the server chose 2, and this client speaks 1");
}

TEST(ClientVersions, TheServerCannotChangeTheAgreedOne) {
    ScriptedServer server({}, two_to_four);
    server.send({{.payload = Welcome{.version = 3}}, {.payload = Welcome{.version = 4}}});
    EXPECT_EQ(server.client.state(), Client::State::Closed);
    EXPECT_EQ(server.client.goodbye().reason, CloseReason::ProtocolError);
    EXPECT_EQ(server.client.goodbye().detail, "welcome.version: the server chose 4 after 3");
    EXPECT_EQ(server.client.agreed_version(), 3U);
}

TEST(ClientVersions, AResumeKeepsTheAgreedOne) {
    ScriptedServer server({}, two_to_four);
    const ResumeToken token{netcode::mint_open(ScriptedServer::address, 10s).write()};
    server.send({{.payload = Welcome{.version = 3, .grace = 30}}, {.payload = token}});
    server.client.socket_closed(0, "reset by the test");
    server.run(50ms);
    ASSERT_EQ(server.newest_socket(), 1U);
    const Hello hello = server.received<Hello>(1).at(0);
    EXPECT_EQ(hello.token, token.token);
    EXPECT_EQ(hello.version, 3U);

    server.send({{.payload = Received{server.bytes_received(0)}}});
    EXPECT_EQ(server.client.counters().resumes, 1U);
    EXPECT_EQ(server.client.state(), Client::State::Connected);
    EXPECT_EQ(server.client.agreed_version(), 3U);
}

}  // namespace
}  // namespace tumble::test
