#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "server/physics/workers.hpp"
#include "server/replication/client_replicator.hpp"

namespace tumble::server {

/// Someone that a world is replicated to. Only the network thread touches it.
struct Recipient {
    PlayerId id;
    channel::Connection& connection;
    std::uint32_t protocol_version = 0;  ///< Agreed in the handshake. Nothing newer may be sent.
    std::uint64_t events_sent = 0;
    std::size_t join_bytes = 0;  ///< The size of its world on joining, which may be queued on top of the usual limit.
};

/// Replicates one world to all of its clients. The choosing and encoding happen in the world's jobs, and the network
/// thread only samples connections before a job and copies bytes to them after it.
class WorldReplicator {
public:
    /// Fills in how much of a player's input has arrived. Returns false if the player is sending none.
    using InputReports = std::function<bool(PlayerId, InputReport&)>;

    WorldReplicator(const Simulation& sim, double snapshot_rate);
    ~WorldReplicator();
    WorldReplicator(const WorldReplicator&) = delete;
    WorldReplicator& operator=(const WorldReplicator&) = delete;

    // On the network thread, at any time.

    /// The client is sent the world by a later join job. It must live until it is removed.
    void add(Recipient& recipient, const Viewer& viewer, RequestId request, const JoinWorld& join);
    /// Nothing more reaches the client, not even what a running job has queued.
    void remove(PlayerId player);
    void set_view(PlayerId player, const View& view);
    [[nodiscard]] bool has_joins() const { return !waiting_.empty(); }

    // On the network thread, between jobs.

    [[nodiscard]] const Frame& frame() const { return frame_; }

    void begin_joins(Time now);
    /// Returns the players who have now been sent the world.
    std::vector<PlayerId> end_joins(Time now);

    /// Samples the connections whose turn it is for a snapshot, and copies their input reports.
    void begin_tick(const InputReports& reports, Time now);
    /// Lets a message that the caller sends next come behind what this tick has queued for the player.
    void deliver_reliable(PlayerId player);
    void end_tick(Time now);

    // In a job.

    /// Encodes the world for one waiting client. Returns false if none is left.
    bool serve_join(const WorldInfo& world);

    void set_input_terms(InputSettings terms) { prediction_.set_terms(std::move(terms)); }
    /// Call it before follow(). `view` is the one that the rules have fixed, if any.
    void set_viewer(const Viewer& viewer, const std::optional<View>& view);
    /// Takes in a step. Its spawns, edits, despawns and events are queued before anything else, and at the latest by
    /// send_snapshots().
    void follow(const Simulation& sim, const StepReport& step, Time now);
    /// Queues the events that are being held for the player's next Changes.
    void send_events(PlayerId player);
    /// Sends a message behind every event so far. The player Server stands for every client.
    void send(PlayerId player, const Payload& payload);
    /// Sends the rules' lines to the clients that asked for them and are keeping up.
    void send_lines(const DebugLines& lines);
    /// `inputs` are those of the last step, in order of player. A crowd is shared among `workers`.
    void send_snapshots(const Simulation& sim, std::span<const TickInput> inputs, physics::Workers& workers, Time now);

private:
    struct Client;
    using Clients = std::vector<std::unique_ptr<Client>>;

    /// A client that has been sent the world. It holds what a tick needs in order to pass the client by.
    struct Entry {
        PlayerId player = PlayerId::Server;
        bool due = false;      ///< It is its turn for a snapshot.
        bool behind = false;   ///< It has yet to follow the last step.
        bool pending = false;  ///< It has something to deliver when the tick ends.
        std::unique_ptr<Client> client;
    };

    void forget_departed();
    [[nodiscard]] Entry* find(PlayerId player);
    /// Has the client follow the last step if it has not, so that more can be queued behind that.
    Client& catch_up(Entry& entry) const;
    /// Lists the entries for which `wanted` holds, in `chosen_`.
    template <class Wanted>
    std::span<Entry* const> choose(Wanted wanted);
    /// Calls `visit(player, client)` for those that have not left.
    template <class Visit>
    static void visit_connections(std::span<Entry* const> entries, Visit visit);
    [[nodiscard]] bool snapshot_due(PlayerId player) const;

    Frame frame_;
    ChunkStore chunks_{frame_};
    PredictionSource prediction_;
    double snapshot_rate_;
    std::uint64_t turns_ = frame_.tick();  ///< Counts ticks, and goes on counting while the world is paused.

    // These change only between jobs.
    std::vector<Entry> clients_;  ///< In order of player.
    Clients joining_;             ///< Those that the running job may serve, in order of arrival.

    std::vector<Entry*> chosen_;
    Time step_time_;             ///< When the last step was taken in.
    bool some_predict_ = false;  ///< Of those that are due.
    std::size_t served_ = 0;     ///< How many of `joining_` the job has served.
    bool new_viewers_ = false;   ///< The next step must be followed even if it is empty.

    // The network thread's alone.
    Clients waiting_;  ///< For a join job.
    std::unordered_map<PlayerId, Client*> present_;
    std::vector<PlayerId> new_views_;  ///< Whose view has changed since the last tick began.
    bool some_left_ = false;
};

}  // namespace tumble::server
