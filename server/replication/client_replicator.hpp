#pragma once

#include "server/replication/event_filter.hpp"
#include "server/replication/joint_filter.hpp"
#include "server/replication/prediction_sender.hpp"
#include "server/replication/snapshot_sender.hpp"

namespace tumble::server {

/// Refuses a view that makes no sense in that world.
Check check_view(const View& view, const Frame& frame, const Viewer& viewer);

/// Chooses and encodes what one client is told of one world: its reliable Changes, and through a SnapshotSender its
/// snapshots. It runs in the world's jobs, beside those of other clients, so it only reads what they share.
class ClientReplicator {
public:
    /// Answers `join` with Joined, and sends all that is in view. `version` is the client's protocol version.
    ClientReplicator(const Frame& frame, ChunkStore& chunks, SendQueue& out, const Viewer& viewer,
                     std::uint32_t version, RequestId request, const JoinWorld& join, WorldInfo world);
    ClientReplicator(const ClientReplicator&) = delete;
    ClientReplicator& operator=(const ClientReplicator&) = delete;

    void set_view(const View& view) { interest_.set_view(view); }
    /// Call follow() next, even after an empty step.
    void set_viewer(const Viewer& viewer) { interest_.set_viewer(viewer); }
    [[nodiscard]] bool has_new_viewer() const { return interest_.has_new_viewer(); }

    /// Call it after each Frame::apply(). Spawns, edits and despawns are queued at once, and events wait for the next
    /// Changes.
    void follow(Time now);

    /// Queues the events that are waiting.
    void send_events();

    /// Updates which bodies are in view, and queues the events and pieces of shapes that are due. Call it at the
    /// snapshot rate, before send_snapshot().
    void send_changes(Time now);

    /// `input` is null unless the client is sending some.
    void send_snapshot(InputReport* input, const PredictionSource& source, Time now);

    /// How many events were queued since the last call.
    std::uint64_t take_event_count() { return std::exchange(event_count_, 0); }

    /// Prefetches what follow() reads, and if `sending` also what a snapshot does.
    void prefetch_buffers(bool sending) const {
        interest_.prefetch_buffers();
        if (events_) events_->prefetch_buffers();
        snapshots_.prefetch_buffers(sending);
    }

private:
    /// A shape that is too large to go with its body.
    struct ShapeTransfer {
        ShapeId shape = 0;
        std::size_t sent = 0;
    };

    void announce(std::span<const std::uint32_t> slots, Changes& changes);
    void introduce(const Frame::Description& body, Changes& changes);
    void list_edits(std::vector<std::uint32_t>& slots) const;
    void add_edit(std::uint32_t slot, Changes& changes);
    void add_shape(ShapeId shape, Changes& changes);
    void add_states(Changes& changes) const;
    void add_shape_pieces(Changes& changes);
    void send(Changes& changes);
    void send_without_events(Changes& changes);

    const Frame& frame_;
    SendQueue& out_;
    PlayerId player_;
    bool packed_;
    Audience audience_;
    packed::Format format_;
    double snapshot_seconds_;  ///< The time between snapshots.
    InterestSet interest_;
    JointFilter joints_{frame_, interest_, audience_};
    std::optional<ClientEventFilter> events_;
    SnapshotSender snapshots_;
    std::unique_ptr<PredictionSender> prediction_;  ///< Null unless the client predicts.
    IndexSet shapes_;                               ///< The shapes that the client has, or is being sent.
    std::vector<ShapeTransfer> transfers_;
    std::uint64_t event_count_ = 0;
    std::uint32_t events_since_join_ = 0;  ///< Control events count too.
    std::uint32_t roster_ = 0;
    Time next_interest_update_;
    Time next_skip_report_;
};

}  // namespace tumble::server
