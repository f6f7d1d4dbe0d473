#pragma once

#include "server/replication/chunk_store.hpp"
#include "server/replication/interest_set.hpp"
#include "server/replication/send_queue.hpp"

namespace tumble::server {

/// Sends one client its snapshots.
///
/// A group is owed to the client from when it changes until a snapshot with its present state is acknowledged. So a
/// lost datagram needs no repair, and a group at rest costs neither bytes, time nor memory. A teleport or a
/// changed detail goes with every state of its body until one of those is acknowledged.
class SnapshotSender {
public:
    struct Settings {
        RequestId join = 0;
        Encoding encoding = Encoding::Plain;
        bool velocities = false;
        bool details = false;
        bool wheels = false;  ///< Whether the details include vehicles' wheels.

        [[nodiscard]] bool packed() const { return encoding != Encoding::Plain; }
    };

    SnapshotSender(const Frame& frame, ChunkStore& chunks, const InterestSet& interest, SendQueue& out,
                   const Settings& settings);

    void follow(const InterestChanges& interest_changes);

    /// Sends as much of what is owed as the connection takes now, the most pressing first.
    /// `roster` is how many Changes have altered the client's set of bodies. Either report may be null.
    void send_snapshot(std::uint32_t roster, const InputReport* input, const DriverReport* driver, Time now);

    /// The most bytes that the two reports may have together.
    [[nodiscard]] std::size_t room_for_reports() const;

    [[nodiscard]] bool idle() const { return tracked_.size() == free_indices_.size(); }

    /// Prefetches what follow() reads, and if `sending` also what send_snapshot() does.
    void prefetch_buffers(bool sending) const {
        tracked_groups_.prefetch_buffers();
        if (!sending || idle()) return;
        prefetch_items(tracked_);
        prefetch_items(sent_parts_.items());
        prefetch_items(sent_indices_.items());
    }

private:
    static constexpr GroupIndex no_group = ~GroupIndex{0};

    /// A group that is in view and has changed lately.
    struct TrackedGroup {
        GroupIndex group = no_group;
        float priority = 0;
        Acknowledged known;
        Tick sent = 0;
    };

    struct SentPart {
        channel::Receipt receipt = 0;
        Tick tick = 0;
        std::uint32_t count = 0;  ///< How many entries of `sent_indices_` belong to this part.
        bool settled = false;
    };

    /// What a snapshot will hold.
    struct Plan {
        std::vector<std::uint32_t> indices;
        std::vector<ChunkStore::Chunk> chunks;  ///< One for each group. A plain one has no bytes or checksum.
        std::vector<std::size_t> part_ends;
    };

    void drop(std::uint32_t tracked);
    void settle();
    void update_priorities();
    void rank(std::vector<std::uint64_t>& queue);
    bool fill(std::vector<std::uint64_t>& queue, const channel::EditionRoom& room, std::size_t report_size, Plan& plan);
    ChunkStore::Chunk measure(const TrackedGroup& tracked);
    void add_teleports(const TrackedGroup& tracked, const ChunkStore::Chunk& chunk, std::size_t first_state,
                       Snapshot& part) const;
    [[nodiscard]] std::size_t measure_details(const TrackedGroup& tracked, const ChunkStore::Chunk& chunk) const;
    void transmit(const Plan& plan, Message& message);

    [[nodiscard]] bool owes_teleports(const TrackedGroup& tracked) const {
        return frame_.has_teleports(tracked.group, tracked.known.since);
    }

    /// Visits, in rising order, the slots of the group's bodies that are sent because they changed after that tick.
    template <class Visit>
    void for_each_sent_body(GroupIndex group, Tick since, Visit visit) const;

    /// Visits the details that the client may lack, each with the index of its body's state in the chunk.
    template <class Visit>
    void for_each_sent_detail(const TrackedGroup& tracked, const ChunkStore::Chunk& chunk, Visit visit) const;

    const Frame& frame_;
    ChunkStore& chunks_;
    const InterestSet& interest_;
    SendQueue& out_;
    Settings settings_;
    std::vector<TrackedGroup> tracked_;
    std::vector<std::uint32_t> free_indices_;
    IndexSet tracked_groups_;  ///< The groups that have an entry in `tracked_`.
    Fifo<SentPart> sent_parts_;
    Fifo<std::uint32_t> sent_indices_;
    Time next_heartbeat_;
    std::optional<Tick> last_tick_;
    Time next_checksum_;
    Time next_priority_update_;
};

}  // namespace tumble::server
