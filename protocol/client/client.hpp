#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "tumble/protocol/channel/basics.hpp"
#include "tumble/protocol/client/replica.hpp"
#include "tumble/protocol/netcode/address.hpp"
#include "tumble/protocol/session/messages.hpp"

namespace tumble {

struct ClientOptions {
    Transport transport = Transport::Udp;
    std::string name;                                               ///< For the server's log.
    Duration timeout = std::chrono::seconds(10);                    ///< Of silence from the server.
    Duration interpolation_delay = std::chrono::milliseconds(100);  ///< How far drawing trails the snapshots.
    std::size_t history = 16;  ///< Earlier states kept of each body. They must span the interpolation delay.
};

/// What a client tells its user. Any may be left empty. They may make requests, but must not destroy the client.
struct ClientHandlers {
    /// The replica now holds the whole world.
    std::function<void(const WorldInfo&)> joined;
    /// A command, create_world or leave was carried out, or any request was refused. A spawned body is already there.
    std::function<void(RequestId, const CommandResult&)> result;
    /// Also called for each body that was there on joining.
    std::function<void(const ReplicaBody&)> spawned;
    /// Both bodies are still in the replica.
    std::function<void(const Event&)> event;
    /// Called just before the body is removed.
    std::function<void(const ReplicaBody&)> despawned;
    /// Every part of a snapshot has arrived.
    std::function<void(Tick)> snapshot;
    std::function<void(const WorldList&)> worlds;
    std::function<void(const Statistics&)> statistics;
    /// The connection has ended, or could not be made. Called once, last.
    std::function<void(const Goodbye&)> closed;
};

/// Totals since connecting.
struct ClientCounters {
    std::uint64_t bytes_received = 0;  ///< Every byte above the UDP or TCP header.
    std::uint64_t bytes_sent = 0;
    std::uint64_t snapshots = 0;  ///< Ticks of which any part arrived.
    std::uint64_t events = 0;
    std::uint64_t checksums = 0;   ///< Times that the replica was compared with the server's checksum,
    std::uint64_t mismatches = 0;  ///< and differed.
};

/// One player's end of a connection. It owns no socket and reads no clock: Network supplies both. Not thread-safe.
///
/// Requests may be made at once, before the connection is up. They reach the server once each and in order.
class Client {
public:
    enum class State : std::uint8_t { Connecting, Connected, Closing, Closed };

    /// `outlet` leads to `server`, and must outlive the client.
    Client(ClientOptions options, const netcode::Address& server, Outlet& outlet, Time now);
    ~Client();
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    ClientHandlers on;

    RequestId join(JoinWorld world = {});
    RequestId leave();
    RequestId create_world(std::string name, const WorldSettings& settings = {});
    RequestId list_worlds();
    RequestId request_statistics();

    /// Runs at the joined world's next tick.
    RequestId send(Command command);

    /// Delivers what was sent, says goodbye and closes. Keep running until the state is Closed.
    void close();

    [[nodiscard]] State state() const;

    /// Why it closed, once the state is Closed.
    [[nodiscard]] const Goodbye& goodbye() const;

    /// The owner of the bodies that this client spawns, once the state is Connected.
    [[nodiscard]] PlayerId player() const;

    /// Whether the replica holds a whole world.
    [[nodiscard]] bool joined() const;
    [[nodiscard]] const Replica& replica() const;

    /// How many requests have had no answer yet.
    [[nodiscard]] std::size_t unanswered() const;

    [[nodiscard]] Duration round_trip() const;

    /// The fractional tick that the server is estimated to be at.
    [[nodiscard]] double server_tick() const;

    /// The fractional tick to draw, for ReplicaBody::state_at().
    [[nodiscard]] double draw_tick() const;

    [[nodiscard]] const ClientCounters& counters() const;

    // The rest is for whoever supplies the I/O.

    /// One datagram, or the next bytes of the stream.
    void receive(Bytes bytes, Time now);

    /// The socket failed, or the server closed it.
    void transport_closed(std::string why);

    /// Sends what is due and checks for silence. Call it every few milliseconds, after receiving what is waiting.
    void update(Time now);

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace tumble
