#pragma once

#include "protocol/channel/stall.hpp"
#include "protocol/netcode/packet.hpp"

namespace tumble::netcode {

/// The client's side of the handshake and of the encrypted connection, to one of its token's servers.
/// As an Outlet it takes payloads, and drops them unless it is connected.
class Client final : public Outlet {
public:
    enum class State : std::uint8_t { Requesting, Responding, Connected, Denied, TimedOut, Disconnected };

    /// `socket` leads to the server. A token already used with another server needs a higher `first_sequence`.
    Client(ConnectToken token, Outlet& socket, Time now, std::uint64_t first_sequence = 0);

    [[nodiscard]] State state() const { return state_; }

    /// How many keep-alives and payloads have been received.
    [[nodiscard]] std::uint64_t packets_heard() const { return heard_; }

    /// Returns the datagram's payload, in `buffer`, or nothing if it had none.
    Bytes receive(PacketBuffer& buffer, Bytes datagram, Time now);

    std::size_t write(Bytes payload) override;

    /// Sends handshake packets and keep-alives, and times out. Call it every few milliseconds.
    void update(Time now, Duration stall);

    void disconnect();

private:
    [[nodiscard]] bool ended() const { return state_ > State::Connected; }
    void send(PacketType type, Bytes data = {});
    void send_handshake(Time now);

    ConnectToken token_;
    Outlet& socket_;
    PacketSender sender_;
    ReplayWindow window_;
    channel::Silence silence_;
    State state_ = State::Requesting;
    std::uint64_t heard_ = 0;
    Time next_handshake_;
    ChallengeData challenge_{};
    std::array<std::uint8_t, 8> keep_alive_{};  ///< Our slot and the number of slots, as the server gave them.
};

}  // namespace tumble::netcode
