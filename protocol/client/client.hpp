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
    std::string name;                             ///< For the server's log.
    Duration timeout = std::chrono::seconds(10);  ///< Of silence from the server.
    /// How far drawing trails the snapshots. By default it follows the jitter that is measured.
    std::optional<Duration> interpolation_delay;
    std::size_t history = 16;       ///< Earlier states kept of each body. They must span the interpolation delay.
    bool events_when_drawn = true;  ///< Otherwise each is handed over as soon as it arrives.
    bool decode_snapshots = true;   ///< A load test can spare itself the work. Bodies then stay where they first were.
};

/// What a client tells its user. Any may be left empty. They may make requests, but must not destroy the client.
struct ClientHandlers {
    /// The replica now holds all that was in view on joining, with its shapes.
    std::function<void(const WorldInfo&)> joined;
    /// A command, create_world, set_view or leave was carried out, or any request was refused. A spawned body is
    /// already there.
    std::function<void(RequestId, const CommandResult&)> result;
    /// A body is new, has come into view, or was there on joining.
    std::function<void(const ReplicaBody&)> spawned;
    /// The large shape of a body that was spawned without it has arrived.
    std::function<void(const ReplicaBody&)> shaped;
    /// Called once draw_tick() reaches the event's tick. Replica::find() finds each of its bodies that was in view,
    /// even one that has gone since.
    std::function<void(const Event&)> event;
    /// These two are called just before the body is removed.
    std::function<void(const ReplicaBody&)> despawned;
    std::function<void(const ReplicaBody&)> left_view;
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
    std::uint64_t states = 0;     ///< Decoded from them.
    std::uint64_t events = 0;
    std::uint64_t skipped_contacts = 0;  ///< Those that the server left out to keep to the budget.
    std::uint64_t checksums = 0;         ///< Times that what was decoded was compared with a checksum,
    std::uint64_t mismatches = 0;        ///< and differed.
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
    RequestId set_view(const View& view);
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

    /// Whether the replica has come to hold all that was in view on joining.
    [[nodiscard]] bool joined() const;
    [[nodiscard]] const Replica& replica() const;

    /// How many requests have had no answer yet.
    [[nodiscard]] std::size_t unanswered() const;

    [[nodiscard]] Duration round_trip() const;

    /// The fractional tick that the server is estimated to be at.
    [[nodiscard]] double server_tick() const;

    /// The fractional tick to draw, for ReplicaBody::state_at().
    [[nodiscard]] double draw_tick() const;
    [[nodiscard]] Duration interpolation_delay() const;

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
