#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "tumble/protocol/channel/basics.hpp"
#include "tumble/protocol/client/input_log.hpp"
#include "tumble/protocol/client/replica.hpp"
#include "tumble/protocol/netcode/token.hpp"
#include "tumble/protocol/session/messages.hpp"

namespace tumble {

struct ClientOptions {
    Transport transport = Transport::Udp;
    std::string name;                             ///< On an open server. Otherwise the token names the player.
    Duration timeout = std::chrono::seconds(10);  ///< Of silence from the server.
    /// How far drawing trails the snapshots. By default it follows the jitter that is measured.
    std::optional<Duration> interpolation_delay;
    std::size_t history = 16;       ///< Earlier states kept of each body. They must span the interpolation delay.
    bool events_when_drawn = true;  ///< Otherwise each is handed over as soon as it arrives.
    bool decode_snapshots = true;   ///< A load test can spare itself the work. Bodies then stay where they first were.

    std::optional<netcode::ConnectToken> token;  ///< An open server needs none.
    std::string admin_secret;                    ///< Makes an admin on an open server.
    /// On an open server: a secret of at most 64 bytes. After a restart, the client that shows it is the same player.
    std::string identity;
    /// Whether to come back as the same player after losing the link. The server's grace then extends the timeout.
    bool resume = true;
    bool tls = false;                            ///< On TCP. A token or `trusted_certificates` turns it on too.
    std::filesystem::path trusted_certificates;  ///< A PEM file, in place of the system's authorities.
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
    /// A body's tag or data has changed.
    std::function<void(const ReplicaBody&)> labelled;
    /// A key of the world's state has changed since joining. Replica::values() has them all.
    std::function<void(const KeyValue&)> value;
    /// From the world's rules. The replica already holds the spawns, labels and values that came before it.
    std::function<void(const Custom&)> message;
    /// Every part of a snapshot has arrived.
    std::function<void(Tick)> snapshot;
    std::function<void(const WorldList&)> worlds;
    std::function<void(const Statistics&)> statistics;
    std::function<void(const ClientList&)> clients;
    /// The world was paused or resumed, slowed down or recovered, or was deleted, which has emptied the replica.
    std::function<void(const WorldStatus&)> status;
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
    std::uint64_t resumes = 0;
};

/// Counts a client's sockets from 0.
using SocketId = std::uint32_t;

/// A client's sockets, which Network supplies. None of these may block, or call back into the client.
class Sockets {
public:
    virtual ~Sockets() = default;

    /// Starts connecting a new socket, from a port of its own.
    virtual void open(SocketId socket, const netcode::Address& server) = 0;

    /// Returns how many bytes it took.
    virtual std::size_t write(SocketId socket, Bytes bytes) = 0;
    virtual void close(SocketId socket) = 0;
};

/// One player's end of a connection. It owns no socket and reads no clock: Network supplies both. Not thread-safe.
///
/// Requests may be made at once, before the connection is up. They reach the server once each and in order.
class Client {
public:
    enum class State : std::uint8_t { Connecting, Connected, Closing, Closed };

    /// Tries `servers`, of which there must be at least one, in turn. `sockets` must last until the state is Closed.
    Client(ClientOptions options, std::vector<netcode::Address> servers, Sockets& sockets, Time now);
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

    // For admins.
    RequestId list_clients();
    RequestId kick(PlayerId player, std::string reason = {});
    RequestId control(ControlWorld control);

    /// Runs at the joined world's next tick.
    RequestId send(Command command);
    /// Goes to the world's rules at its next tick. The result has their reason if they refuse it.
    RequestId send(Custom message);

    /// The held parts last until the next call. The one-shots act once, in the next tick. See docs/prediction.md.
    void set_input(const Input& input);

    /// Chooses the body that input drives in the joined world. None, as at first, is the player's own character.
    void drive(BodyId body);

    /// Delivers what was sent, says goodbye and closes. Keep running until the state is Closed.
    void close();

    /// Closes at once. What has not been delivered is lost.
    void abort();

    [[nodiscard]] State state() const;

    /// Whether it has lost its link and is trying to get it back. Requests wait meanwhile.
    [[nodiscard]] bool resuming() const;

    /// Why it closed, once the state is Closed.
    [[nodiscard]] const Goodbye& goodbye() const;

    /// The owner of the bodies that this client spawns, once the state is Connected.
    [[nodiscard]] PlayerId player() const;
    [[nodiscard]] Role role() const;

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

    /// The fractional tick that input is being stamped with, a little ahead of server_tick(). 0 until input is set.
    [[nodiscard]] double input_tick() const;

    /// The server's latest word on the input: which body it drives, or why it was refused.
    [[nodiscard]] const std::optional<InputReport>& input_report() const { return input_log().report; }
    [[nodiscard]] const InputLog& input_log() const;

    [[nodiscard]] const ClientCounters& counters() const;

    // The rest is for whoever supplies the I/O.

    /// One datagram, or the next bytes of the stream.
    void receive(SocketId socket, Bytes bytes, Time now);

    /// The socket failed, or the server closed it.
    void socket_closed(SocketId socket, const std::string& why);

    /// Sends what is due and checks for silence. Call it every few milliseconds, after receiving what is waiting.
    void update(Time now);

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace tumble
