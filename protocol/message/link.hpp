#pragma once

#include <chrono>
#include <cstdint>

// A connection's clock, its transport, and simulated network conditions.
namespace tumble {

/// A moment on a monotonic clock. Only the I/O layers read the real clock, so tests can run in virtual time.
using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

constexpr double to_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

constexpr Duration from_seconds(double seconds) {
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

enum class Transport : std::uint8_t { Udp, Tcp };

/// A simulated bad link.
struct LinkConditions {
    Duration round_trip{};        ///< Each direction takes half.
    Duration jitter{};            ///< Each direction takes up to this much longer, which reorders datagrams.
    double loss = 0;              ///< The chance for each datagram. A stream is instead held up for a round trip.
    double duplicates = 0;        ///< The chance that a datagram arrives twice.
    double bytes_per_second = 0;  ///< The bandwidth limit in each direction. 0 is no limit.
    Duration queue = std::chrono::milliseconds(250);  ///< A datagram that would queue for longer is dropped.

    [[nodiscard]] bool perfect() const {
        return round_trip == Duration{} && jitter == Duration{} && loss == 0 && duplicates == 0 &&
               bytes_per_second == 0;
    }
};

}  // namespace tumble
