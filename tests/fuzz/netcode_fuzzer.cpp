// A netcode server and a client with a good token. The fuzzer is the network, and also holds the client's key.
#include "protocol/admission/grant.hpp"
#include "protocol/netcode/client.hpp"
#include "protocol/netcode/server.hpp"
#include "server/session/proxies.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace tumble::fuzz {
namespace {

using namespace netcode;

constexpr UnixTime today = 1'800'000'000;
constexpr Key private_key{1};

Address address_at(std::uint16_t port) { return {Address::Family::V4, {192, 0, 2, 1}, port}; }

struct ServerOwner final : Server::Owner {
    void transmit(const Address& /*to*/, const UnsealedPacket& packet) override {
        PacketBuffer buffer;
        wire.write(packet.seal(buffer));
    }
    [[nodiscard]] UnixTime unix_time() const override { return today; }
    [[nodiscard]] bool is_connected(const ChallengeToken& /*identity*/) const override { return false; }
    [[nodiscard]] bool has_room(const Address& /*from*/, const ChallengeToken& /*who*/) const override { return true; }

    void connected(Server::Slot /*slot*/, const Address& /*from*/, const ChallengeToken& identity) override {
        require(identity.client_id == 7 && !std::exchange(occupied, true), "only the token's holder gets in, once");
    }

    void received(Server::Slot /*slot*/, Bytes payload) override {
        require(occupied && !payload.empty() && payload.size() <= max_payload_size,
                "payloads are as the standard says");
    }

    void disconnected(Server::Slot /*slot*/, bool /*timed_out*/) override { occupied = false; }

    PacketQueue wire;
    bool occupied = false;
};

/// A packet of any type, sequence and content that passes decryption.
Buffer sealed_packet(FuzzedDataProvider& input, const Key& key) {
    PacketBuffer buffer;
    const auto type = static_cast<PacketType>(input.ConsumeIntegralInRange(1, 6));
    Buffer data = some_bytes(input, max_payload_size - 1);
    const std::array<std::size_t, 7> sizes{0, 0, sizeof(ChallengeData), sizeof(ChallengeData), 8, data.size() + 1, 0};
    data.resize(sizes[static_cast<std::size_t>(type)]);
    const auto sequence = input.ConsumeIntegral<std::uint64_t>() >> input.ConsumeIntegralInRange(0, 63);
    const Bytes packet = write_packet(buffer, type, sequence, data, key);
    return {packet.begin(), packet.end()};
}

/// Fuzzes what a stream presents in place of a handshake: a whole token, its grant, and a proxy header.
void read_credentials(FuzzedDataProvider& input, const ConnectToken& token, Gate& gate) {
    Buffer whole = token.write();
    for (int times = input.ConsumeIntegralInRange(0, 3); times > 0; --times) corrupt(whole, input);
    static_cast<void>(gate.redeem(whole, address_at(3), today));

    const Buffer rest = some_bytes(input, sizeof(UserData));
    UserData data{};
    std::ranges::copy(rest, data.begin());
    static_cast<void>(read_grant(data));
    static_cast<void>(server::read_proxy_header(rest));
}

}  // namespace

void run(Bytes bytes) {
    static const ConnectToken token = mint({7, {10, {address_at(1)}, Key{2}, Key{3}}}, private_key, today, today + 30);
    FuzzedDataProvider input(bytes.data(), bytes.size());
    Time now;
    ServerOwner owner;
    Gate gate({{private_key}, {address_at(1)}});
    Server server({.max_clients = 2}, gate, owner);
    PacketQueue up;
    Client client(token, up, now);
    while (input.remaining_bytes() > 0) {
        const bool upward = input.ConsumeBool();
        const int move = input.ConsumeIntegralInRange(0, 5);
        Buffer packet = move <= 1 ? (upward ? up : owner.wire).pick(input) : Buffer{};
        if (move == 1) corrupt(packet, input);
        if (move == 2) packet = some_bytes(input, 1300);
        if (move == 3) packet = sealed_packet(input, upward ? Key{2} : Key{3});
        if (move == 4) read_credentials(input, token, gate);
        if (move == 5) now += std::chrono::milliseconds(20 * input.ConsumeIntegral<std::uint8_t>());
        if (upward) {
            Server::Arrival arrival{{address_at(input.ConsumeIntegralInRange<std::uint16_t>(2, 3)), packet}};
            server.receive(arrival, now);
        } else {
            PacketBuffer buffer;
            client.receive(buffer, packet, now);
        }
        server.update(now, {});
        client.update(now, {});
    }
}

}  // namespace tumble::fuzz
