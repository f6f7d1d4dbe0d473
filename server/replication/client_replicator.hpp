#pragma once

#include "server/replication/event_filter.hpp"
#include "server/replication/snapshot_sender.hpp"

namespace tumble::server {

/// Refuses a view that makes no sense in that world.
Check check_view(const View& view, const Frame& frame);

/// What one client is told of one world: its reliable Changes from here, and its snapshots from its SnapshotSender.
class ClientReplicator {
public:
    struct Client {
        PlayerId player;
        channel::Connection& connection;
        std::uint64_t& events_sent;
    };

    /// Answers `join` with Joined, and sends all that is in view.
    ClientReplicator(const Frame& frame, ChunkStore& chunks, const Client& client, RequestId request,
                     const JoinWorld& join, WorldInfo world);
    ClientReplicator(const ClientReplicator&) = delete;
    ClientReplicator& operator=(const ClientReplicator&) = delete;

    void aim(const View& view) { interest_.aim(view); }

    /// Follows each Frame::apply(). Spawns and despawns are queued at once. Events wait for something to go with.
    void follow(const Changes& step, Time now);

    /// Queues the events that are waiting.
    void send_events();

    /// The client's turn for a snapshot. `input` may be null.
    void take_turn(const InputReport* input, Time now);

    [[nodiscard]] RequestId join() const { return snapshots_.terms().join; }
    [[nodiscard]] bool predicts() const { return predicts_; }

private:
    /// A shape that is too large to go with its body.
    struct Parcel {
        ShapeId shape = 0;
        std::size_t sent = 0;
    };

    void announce(std::span<const std::uint32_t> slots, Changes& changes);
    void introduce(const Frame::Description& body, Changes& changes);
    void add_states(Changes& changes) const;
    void add_parcels(Changes& changes);
    void send(Changes& changes);
    void send_without_events(Changes& changes);

    const Frame& frame_;
    Client client_;
    bool packed_;
    bool predicts_;
    packed::Format format_;
    double turn_seconds_;
    InterestSet interest_;
    std::optional<ClientEventFilter> events_;
    SnapshotSender snapshots_;
    IndexSet shapes_;  ///< Those that the client has, or is being sent.
    std::vector<Parcel> parcels_;
    std::uint64_t joined_mark_ = 0;  ///< Where Joined and the first bodies end in the reliable stream.
    std::uint32_t roster_ = 0;
    Time next_look_;
    Time next_skip_report_;
};

}  // namespace tumble::server
