#include <set>

#include <gtest/gtest.h>

#include "protocol/netcode/client.hpp"
#include "protocol/netcode/server.hpp"
#include "tests/protocol/session/recorder.hpp"

namespace tumble::test {
namespace {

using namespace netcode;
using NetcodeState = netcode::Client::State;

class NetcodeServer : public testing::Test, public Server::Owner {
protected:
    static Address at(std::uint16_t port) { return {Address::Family::V4, {192, 0, 2, 1}, port}; }

    [[nodiscard]] ConnectToken token(std::uint64_t client_id, std::uint16_t port = 1, UnixTime expires = 1001) const {
        return mint({client_id, {5, {at(port)}, random<Key>(), random<Key>()}, {42}}, key, 0, expires);
    }

    void deliver(const Address& from, Bytes datagram) {
        Server::Arrival arrival{{from, datagram}};
        server.receive(arrival, now);
    }

    /// Lets a client and the server talk until neither has more to say.
    void converse(netcode::Client& client, const Address& from) {
        client.update(now, {});
        while (!socket.written.empty()) {
            for (const Blob& datagram : std::exchange(socket.written, {})) deliver(from, datagram);
            PacketBuffer buffer;
            for (; answered < replies.size(); ++answered) client.receive(buffer, replies[answered], now);
        }
    }

    NetcodeState try_token(const ConnectToken& with, std::uint16_t port) {
        netcode::Client client(with, socket, now);
        converse(client, at(port));
        return client.state();
    }

    void transmit(const Address& /*to*/, const UnsealedPacket& packet) override {
        PacketBuffer buffer;
        replies.push_back(blob(packet.seal(buffer)));
    }
    [[nodiscard]] UnixTime unix_time() const override { return 1000; }
    [[nodiscard]] bool is_connected(const ChallengeToken& /*identity*/) const override { return false; }
    [[nodiscard]] bool has_room(const Address& /*address*/, const ChallengeToken& /*identity*/) const override {
        return true;
    }
    void received(Server::Slot /*slot*/, Bytes payload) override { payloads.push_back(blob(payload)); }
    void disconnected(Server::Slot /*slot*/, bool timed_out) override { timeouts.push_back(timed_out); }

    void connected(Server::Slot /*slot*/, const Address& /*address*/, const ChallengeToken& identity) override {
        identities.push_back(identity);
    }

    const Key key = random<Key>();
    Time now;
    Gate gate{{{key}, {at(1)}}};
    Server server{{.max_clients = 2}, gate, *this};
    Recorder socket;
    std::vector<Blob> replies;
    std::size_t answered = 0;
    std::vector<Blob> payloads;
    std::vector<ChallengeToken> identities;
    std::vector<bool> timeouts;
};

TEST_F(NetcodeServer, ConnectsCarriesAPayloadOnceAndDisconnects) {
    netcode::Client client(token(7), socket, now);
    converse(client, at(100));
    ASSERT_EQ(client.state(), NetcodeState::Connected);
    ASSERT_EQ(identities.size(), 1U);
    EXPECT_EQ(identities[0].client_id, 7U);
    EXPECT_EQ(identities[0].user_data[0], 42);

    client.write(Blob(1200, 9));
    socket.written.push_back(socket.written.back());
    client.disconnect();
    converse(client, at(100));
    EXPECT_EQ(payloads, std::vector<Blob>{Blob(1200, 9)});
    EXPECT_EQ(timeouts, std::vector{false});
}

TEST_F(NetcodeServer, DatagramsThatAreOpenedTogetherActAsIfTheyCameOneByOne) {
    netcode::Client client(token(7), socket, now);
    converse(client, at(100));
    client.write(Blob{1});
    socket.written.push_back(socket.written.back());
    client.write(Blob{2});
    const Blob overtaken = socket.written.back();
    socket.written.pop_back();
    client.disconnect();
    socket.written.push_back(overtaken);
    const std::vector<Blob> datagrams = std::exchange(socket.written, {});
    std::vector<Server::Arrival> arrivals(datagrams.size());
    for (std::size_t i = 0; i < datagrams.size(); ++i) arrivals[i].datagram = {at(100), datagrams[i]};

    server.open(arrivals);
    for (Server::Arrival& arrival : std::span(arrivals).first(3)) server.receive(arrival, now);
    ASSERT_EQ(try_token(token(8), 100), NetcodeState::Connected) << "it takes the same slot and address";
    for (Server::Arrival& arrival : std::span(arrivals).subspan(3)) server.receive(arrival, now);
    EXPECT_EQ(payloads, std::vector<Blob>{Blob{1}});
    EXPECT_EQ(timeouts, std::vector{false});
}

TEST_F(NetcodeServer, SaysNothingToABadToken) {
    EXPECT_EQ(try_token(token(1, 1, 1000), 100), NetcodeState::Requesting) << "expired";
    EXPECT_EQ(try_token(token(1, 2), 100), NetcodeState::Requesting) << "for another server";
    EXPECT_EQ(try_token(mint_open(at(1), 5s), 100), NetcodeState::Requesting) << "another key";
    EXPECT_TRUE(replies.empty());
}

TEST_F(NetcodeServer, ATokenServesOneAddressAndOneConnection) {
    const ConnectToken once = token(1);
    PacketBuffer buffer;
    deliver(at(100), write_request(buffer, once.sealed));
    answered = replies.size();
    EXPECT_EQ(try_token(once, 101), NetcodeState::Requesting);
    EXPECT_EQ(try_token(once, 100), NetcodeState::Connected);
    EXPECT_EQ(try_token(token(1), 102), NetcodeState::Requesting) << "that client id is connected";
    server.disconnect(0);
    EXPECT_EQ(try_token(once, 100), NetcodeState::Requesting);
    EXPECT_EQ(try_token(token(1), 100), NetcodeState::Connected);
}

TEST_F(NetcodeServer, DeniesWhenFullAndNeverRepliesWithMoreThanItWasSent) {
    EXPECT_EQ(try_token(token(1), 100), NetcodeState::Connected);
    EXPECT_EQ(try_token(token(2), 101), NetcodeState::Connected);
    EXPECT_EQ(try_token(token(3), 102), NetcodeState::Denied);
    for (const Blob& reply : replies) EXPECT_LT(reply.size(), request_size);
}

TEST_F(NetcodeServer, KeepsAliveThenTimesOutAndNeverRepeatsANonce) {
    ASSERT_EQ(try_token(token(1), 100), NetcodeState::Connected);
    const Time start = now;
    for (; timeouts.empty(); now += 10ms) server.update(now, {});
    EXPECT_EQ(timeouts, std::vector{true});
    EXPECT_NEAR(to_seconds(now - start), 5, 0.03);
    EXPECT_NEAR(replies.size(), 50, 6);

    std::set<Blob> sequences;
    for (const Blob& reply : replies) sequences.insert(blob(Bytes(reply).subspan(1, reply[0] >> 4)));
    EXPECT_EQ(sequences.size(), replies.size());
}

}  // namespace
}  // namespace tumble::test
