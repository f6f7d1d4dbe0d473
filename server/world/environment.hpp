#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>

#include "protocol/netcode/packet.hpp"
#include "server/physics/workers.hpp"

namespace tumble::server {

enum class LogLevel : std::uint8_t { Debug, Info, Warning, Error };

/// All that a Host needs of the world outside. None of these may block, or call back into the host.
class Environment {
public:
    virtual ~Environment() = default;

    /// Jobs may call now() and thread_time() too.
    [[nodiscard]] virtual Time now() const = 0;
    /// The processor time that the calling thread has used.
    [[nodiscard]] virtual Duration thread_time() const { return {}; }
    /// The processor time that the whole server has used.
    [[nodiscard]] virtual Duration process_time() const { return {}; }

    /// Only for tokens' expiry.
    [[nodiscard]] virtual netcode::UnixTime unix_time() const = 0;

    /// For a world that was given no seed. It is at most max_seed. Jobs may call it too.
    [[nodiscard]] virtual std::uint64_t draw_seed() const { return 0; }

    /// Seals and sends it, perhaps later and on another thread, but in order for each address.
    virtual void send_datagram(const netcode::Address& to, const netcode::UnsealedPacket& packet) = 0;

    /// Calls `work` on a worker thread, and later `done` on the network thread.
    virtual void start(std::function<void(physics::Workers&)> work, std::function<void()> done) = 0;

    /// A world of that many bodies has been freed, so there may be memory to give back to the system.
    virtual void world_freed(std::size_t /*bodies*/) {}

    virtual void log(LogLevel level, std::string_view line) = 0;
};

/// What carries a client's bytes, as logs and metrics name it.
enum class Carrier : std::uint8_t { Udp, Tcp, WebSocket };
inline constexpr std::array<std::string_view, 3> carrier_names{"udp", "tcp", "websocket"};

/// The way to one client: a stream of size-prefixed messages, whatever carries it, or the host's own netcode
/// connection.
class Link : public Outlet {
public:
    /// Whether a stream is inside TLS, ours or a declared proxy's. A server with a key takes tokens on no other.
    [[nodiscard]] virtual bool secure() const { return false; }

    /// Which kind of stream it is.
    [[nodiscard]] virtual Carrier carrier() const { return Carrier::Tcp; }
    /// A stream's round trip, as the operating system has measured it.
    [[nodiscard]] virtual std::optional<Duration> round_trip() { return {}; }

    /// Closes it once what was written has gone. The host does not touch it again.
    virtual void close() = 0;
};

}  // namespace tumble::server
