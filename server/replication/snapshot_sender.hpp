#pragma once

#include "protocol/channel/connection.hpp"
#include "server/replication/chunk_store.hpp"
#include "server/replication/interest_set.hpp"

namespace tumble::server {

/// Sends one client its snapshots.
///
/// A group is owed to the client from when it changes until a snapshot with its present state is acknowledged. So a
/// lost datagram needs no repair, and a group at rest costs neither bytes, time nor memory. A teleport goes
/// with every state of its body until one of those is acknowledged.
class SnapshotSender {
public:
    struct Terms {
        RequestId join = 0;
        bool packed = false;
        bool velocities = false;
    };

    SnapshotSender(const Frame& frame, ChunkStore& chunks, const InterestSet& interest, channel::Connection& connection,
                   const Terms& terms);

    void follow(const InterestChanges& news);

    /// Sends as much of what is owed as the connection takes now, the most pressing first.
    /// `roster` is how many Changes have altered the client's set of bodies. `input` may be null.
    void send_snapshot(std::uint32_t roster, const InputReport* input, Time now);

    [[nodiscard]] const Terms& terms() const { return terms_; }

    [[nodiscard]] bool idle() const { return watches_.size() == free_watches_.size(); }

private:
    static constexpr GroupIndex no_group = ~GroupIndex{0};

    /// A group that is in sight and has changed lately.
    struct Watch {
        GroupIndex group = no_group;
        float urgency = 0;
        Knowledge known;
        Tick sent = 0;
    };

    struct SentPart {
        channel::Receipt receipt = 0;
        Tick tick = 0;
        std::uint32_t count = 0;  ///< Of sent_watches_.
        bool settled = false;
    };

    /// What a snapshot will hold.
    struct Plan {
        std::vector<std::uint32_t> watches;
        std::vector<ChunkStore::Chunk> chunks;  ///< One for each. A plain group's has no bytes or checksum.
        std::vector<std::size_t> part_ends;
    };

    void drop(std::uint32_t watch);
    void settle(Time now);
    void reweigh();
    void rank(std::vector<std::uint64_t>& queue);
    bool fill(std::vector<std::uint64_t>& queue, const channel::EditionRoom& room, std::size_t report_size, Plan& plan);
    ChunkStore::Chunk measure(const Watch& watch);
    void add_teleports(const Watch& watch, const ChunkStore::Chunk& chunk, std::size_t first_state,
                       Snapshot& part) const;
    void transmit(const Plan& plan, Message& message, Time now);

    [[nodiscard]] bool owes_teleports(const Watch& watch) const {
        return frame_.has_teleports(watch.group, watch.known.since);
    }

    /// Visits the slots of the bodies that the group's states after that tick are sent for, in rising order.
    template <class Visit>
    void for_each_sent_body(GroupIndex group, Tick since, Visit visit) const;

    const Frame& frame_;
    ChunkStore& chunks_;
    const InterestSet& interest_;
    channel::Connection& connection_;
    Terms terms_;
    std::vector<Watch> watches_;
    std::vector<std::uint32_t> free_watches_;
    IndexSet watched_;  ///< Groups.
    Fifo<SentPart> sent_parts_;
    Fifo<std::uint32_t> sent_watches_;
    Time next_heartbeat_;
    std::optional<Tick> last_tick_;
    Time next_checksum_;
    Time next_weighing_;
};

}  // namespace tumble::server
