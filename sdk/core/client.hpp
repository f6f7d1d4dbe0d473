#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "protocol/message/command.hpp"
#include "protocol/message/input.hpp"
#include "protocol/message/link.hpp"
#include "protocol/message/memory.hpp"
#include "sdk/core/replica.hpp"

namespace tumble {

struct ClientOptions {
    Transport transport = Transport::Udp;
    std::string name;                             ///< For an open server. A token overrides it.
    Duration timeout = std::chrono::seconds(10);  ///< How long the server may be silent.
    /// How far drawing trails the snapshots. By default it follows the jitter that is measured.
    std::optional<Duration> interpolation_delay;
    std::size_t history = 16;       ///< Earlier states kept of each body. They must span the interpolation delay.
    bool events_when_drawn = true;  ///< If false, each event is reported as soon as it arrives.
    bool decode_snapshots = true;   ///< If false, bodies keep their spawn state. That saves a load test the work.

    std::string token;         ///< A connect token in base64. An open server needs none.
    std::string admin_secret;  ///< On an open server, makes this client an admin.
    /// On an open server: a secret of at most 64 bytes. After a restart, the client that shows it is the same player.
    std::string identity;
    /// Whether to come back as the same player after losing the link. The server's grace then extends the timeout.
    bool resume = true;
    bool tls = false;               ///< Whether TCP uses TLS. A token or `ca_file` turns it on too.
    std::filesystem::path ca_file;  ///< A PEM file of certificates to trust, in place of the system's.
};

/// A world to create. Only an admin may name a scene from the server's folder, or give `params` or a `seed`.
struct MatchOptions {
    std::string name;
    WorldSettings settings;
    std::string scene;                  ///< One of WorldList's, which brings its own settings.
    std::string params;                 ///< A JSON object for the rules.
    std::optional<std::uint64_t> seed;  ///< For the rules' random numbers.
};

/// The callbacks through which a client reports to its user. Any may be left empty. A handler may call any function of
/// the client and replace any handler, itself included, but must not destroy the client or its Network. One client's
/// handlers are never called from inside each other.
struct ClientHandlers {
    /// The replica now holds all that was in view on joining, with its shapes.
    std::function<void(const WorldInfo&)> joined;
    /// A command, create_world, set_view or leave was carried out, or any request was refused. A spawned body is
    /// already there.
    std::function<void(RequestId, const CommandResult&)> result;
    /// A body is new, has come into view, or was there on joining.
    std::function<void(const ReplicaBody&)> spawned;
    /// The large shape of a body that was spawned or edited without it has arrived.
    std::function<void(const ReplicaBody&)> shaped;
    /// Called once draw_tick() reaches the event's tick. Replica::find() finds each of its bodies that was in view,
    /// even one that has gone since.
    std::function<void(const Event&)> event;
    /// `despawned` and `left_view` are called just before the body is removed.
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
    /// With `moved_to`, the client has asked to join that world on the terms of its last join.
    std::function<void(const WorldStatus&)> status;
    /// The connection has ended, or could not be made. Called once, last.
    std::function<void(const Goodbye&)> closed;
    /// A body's `info` has changed in more than its tag and data. If its new shape is large, `has_shape` is false and
    /// `info.shape` is still the old one, until `shaped` is called.
    std::function<void(const ReplicaBody&)> edited;
    /// The world's water has changed since joining. This is all of it, as Replica::water() has it.
    std::function<void(const std::vector<Water>&)> water;
    /// What the rules draw, for an admin that joined with `debug_lines`.
    std::function<void(const DebugLines&)> debug_lines;
    /// A driven body in view has jumped, or its control function has emitted an event. It is timed as `event` is.
    std::function<void(const ControlEvent&)> control_event;
};

/// Totals since connecting.
struct ClientCounters {
    std::uint64_t bytes_received = 0;  ///< Every byte above the UDP or TCP header.
    std::uint64_t bytes_sent = 0;
    std::uint64_t snapshots = 0;  ///< Ticks of which any part arrived.
    std::uint64_t states = 0;     ///< Body states decoded from snapshots.
    std::uint64_t events = 0;
    std::uint64_t skipped_contacts = 0;  ///< Contact events that the server left out to keep to the budget.
    std::uint64_t checksums = 0;         ///< Comparisons of decoded states with the server's checksum.
    std::uint64_t mismatches = 0;        ///< Checksum comparisons that failed.
    std::uint64_t resumes = 0;
};

/// One player's end of a connection. Network::connect() makes one. Not thread-safe.
///
/// Requests may be made at once, before the connection is up. They reach the server once each and in order.
class Client {
public:
    enum class State : std::uint8_t { Connecting, Connected, Closing, Closed };

    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    ClientHandlers on;

    RequestId join(JoinWorld world = {});
    RequestId leave();
    RequestId set_view(const View& view);
    /// A `scene` is one of WorldList's, and brings its own settings.
    RequestId create_world(std::string name, const WorldSettings& settings = {}, std::string scene = {});
    /// Creates a world as create_world() does, and can also give its rules parameters and a seed.
    RequestId create_match(MatchOptions options);
    RequestId list_worlds();
    RequestId get_statistics();

    // For admins.
    RequestId list_clients();
    RequestId kick(PlayerId player, std::string reason = {});
    RequestId control_world(ControlWorld control);

    /// Runs at the joined world's next tick.
    RequestId send(Command command);
    /// Goes to the world's rules at its next tick. The result has their reason if they refuse it.
    RequestId send(Custom message);

    /// `move`, `aim`, `held` and `axes` last until the next call. `pressed` and `jump` act once. See
    /// docs/prediction.md.
    void set_input(const Input& input);

    /// Chooses the body that input drives in the joined world. The default, None, is the player's own character or
    /// vehicle.
    void drive(BodyId body);

    /// Delivers what was sent, says goodbye and closes. Keep running until the state is Closed.
    void close();

    /// Closes at once. Requests that have not reached the server are lost. If a handler calls this, the state is Closed
    /// immediately, and the remaining handlers and `closed` are called after that handler returns.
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

    /// The server's latest report on the input: which body it drives, or why it was refused.
    [[nodiscard]] const std::optional<InputReport>& input_report() const;

    /// The driven body's memory, as of that report.
    [[nodiscard]] const Memory& memory() const;

    [[nodiscard]] const ClientCounters& counters() const;

private:
    friend class BareClient;
    class Core;

    Client();
    ~Client();

    std::unique_ptr<Core> core_;
};

}  // namespace tumble
