#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "protocol/netcode/token.hpp"

namespace tumble::netcode {

enum class PacketType : std::uint8_t { Request, Denied, Challenge, Response, KeepAlive, Payload, Disconnect };

inline constexpr std::size_t max_payload_size = 1200;
inline constexpr std::size_t max_packet_size = 1 + 8 + max_payload_size + mac_size;
inline constexpr std::size_t request_size = 1078;

/// The time between keep-alives, and between resends of a handshake packet.
inline constexpr Duration send_interval = std::chrono::milliseconds(100);

/// How many times a disconnect is sent, as nothing acknowledges it.
inline constexpr int disconnect_copies = 10;

using PacketBuffer = std::array<std::uint8_t, max_packet_size>;

/// An encrypted packet, and where it comes from or goes.
struct Datagram {
    Address address;
    Bytes bytes;
};

/// The data of a challenge and of its response: a sequence and a sealed challenge token.
using ChallengeData = std::array<std::uint8_t, 308>;

/// Remembers which recent sequences have been seen.
class ReplayWindow {
public:
    /// Also true for a sequence that is older than the window.
    [[nodiscard]] bool has_seen(std::uint64_t sequence) const;
    void mark(std::uint64_t sequence);

private:
    std::uint64_t newest_ = 0;
    std::bitset<1024> seen_;  ///< Bit i is set if sequence newest_ - i has been seen.
};

Bytes write_request(PacketBuffer& buffer, const SealedToken& token);

/// Empty unless the size, version and protocol are right.
std::optional<SealedToken> read_request(Bytes packet);

/// The sequence is the nonce: it must never repeat under one key.
Bytes write_packet(PacketBuffer& buffer, PacketType type, std::uint64_t sequence, Bytes data, const Key& key);

/// A packet that has its sequence, and so can be encrypted on any thread.
struct UnsealedPacket {
    PacketType type = PacketType::Payload;
    std::uint64_t sequence = 0;
    Bytes data;
    Key key{};

    [[nodiscard]] std::size_t header_size() const;
    [[nodiscard]] std::size_t sealed_size() const { return header_size() + data.size() + mac_size; }
    /// `data` may lie in the buffer, if it starts at header_size().
    Bytes seal(PacketBuffer& buffer) const { return write_packet(buffer, type, sequence, data, key); }
};

struct OpenedPacket {
    PacketType type = PacketType::Payload;
    Bytes data;  ///< In the buffer given to read_packet().
    std::uint64_t sequence = 0;
};

/// Like read_packet(), but leaves the window as it is.
std::optional<OpenedPacket> open_packet(PacketBuffer& buffer, Bytes packet, const Key& key, const ReplayWindow& window);

/// Reads any packet but a request. Empty if it is malformed, forged or replayed.
std::optional<OpenedPacket> read_packet(PacketBuffer& buffer, Bytes packet, const Key& key, ReplayWindow& window);

/// What a server learns from a challenge that comes back.
struct ChallengeToken {
    std::uint64_t client_id = 0;
    UserData user_data{};
};

ChallengeData seal_challenge(const ChallengeToken& token, std::uint64_t sequence, const Key& key);
std::optional<ChallengeToken> open_challenge(Bytes data, const Key& key);

/// Numbers and encrypts one direction of a connection, and knows when it has been quiet.
class PacketSender {
public:
    explicit PacketSender(const Key& key, std::uint64_t first = 0)
        : key_(key), sequence_(first), checked_sequence_(first) {}

    UnsealedPacket next(PacketType type, Bytes data = {}) { return {type, sequence_++, data, key_}; }
    Bytes write(PacketBuffer& buffer, PacketType type, Bytes data = {}) { return next(type, data).seal(buffer); }

    /// Whether nothing has been written for a send_interval. Call it every few milliseconds.
    bool quiet(Time now);

private:
    Key key_;
    std::uint64_t sequence_;
    std::uint64_t checked_sequence_;  ///< sequence_ at the last call of quiet().
    Time quiet_from_ = Time::min();
};

}  // namespace tumble::netcode
