#pragma once

#include <chrono>
#include <cstdint>
#include <span>

namespace tumble {

/// A moment on a monotonic clock. Only the I/O shells read the real one, so tests can run in virtual time.
using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

constexpr double to_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

constexpr Duration from_seconds(double seconds) {
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

using Bytes = std::span<const std::uint8_t>;

enum class Transport : std::uint8_t { Udp, Tcp };

/// Where a connection's bytes go. It never blocks, and never calls back into the connection.
class Outlet {
public:
    virtual ~Outlet() = default;

    /// Returns how many bytes it took. A datagram is taken whole, even if it is then lost.
    virtual std::size_t write(Bytes bytes) = 0;
};

}  // namespace tumble
