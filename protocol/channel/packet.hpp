#pragma once

#include <array>
#include <optional>

#include "protocol/channel/basics.hpp"

namespace tumble::channel {

/// The contents of one netcode payload. Counters hold only their low bits. docs/protocol.md gives the layout.
struct Packet {
    static constexpr std::size_t max_size = 1200;
    static constexpr std::size_t header_size = 9;
    static constexpr std::size_t max_segment_size = max_size - header_size - 6;
    static constexpr std::size_t max_latest_size = max_size - header_size - 2;
    /// The most bytes of a segment and a latest-only message that share a packet.
    static constexpr std::size_t max_shared_size = max_segment_size - 2;

    using Buffer = std::array<std::uint8_t, max_size>;

    std::uint16_t sequence = 0;
    std::uint16_t ack = 0;
    std::uint32_t ack_bits = 0;  ///< Bit i: packet `ack` - i was received.
    std::uint32_t offset = 0;
    Bytes segment;  ///< Bytes of the reliable stream, from `offset`. May be empty.
    std::uint16_t edition = 0;
    Bytes latest;  ///< An unreliable, latest-only message. May be empty.

    [[nodiscard]] bool needs_ack() const { return !segment.empty() || !latest.empty(); }

    [[nodiscard]] Bytes write(Buffer& buffer) const;
    static std::optional<Packet> read(Bytes bytes);
};

/// The number nearest to `near` that has these low bits.
template <class Low>
constexpr std::uint64_t widen(Low low, std::uint64_t near) {
    return near + static_cast<std::uint64_t>(static_cast<std::make_signed_t<Low>>(static_cast<Low>(low - near)));
}

}  // namespace tumble::channel
