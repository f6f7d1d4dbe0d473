#pragma once

#include <cstdint>
#include <vector>

#include "tumble/protocol/session/joint_table.hpp"
#include "tumble/protocol/session/messages.hpp"
#include "tumble/room/room.hpp"

namespace tumble::server {

/// One step as clients will hear of it, copied out of the room so that the room's thread can move on.
struct StepCopy {
    Changes changes;
    std::vector<PlainState> moved;

    /// Reuses its memory.
    void assign(const Room& room, const StepReport& report);
};

/// A world's replicated state: what every replica must come to hold. It belongs to the network thread.
class Frame {
public:
    struct Entry {
        PlainState state;  ///< Its id is None while the slot is free.
        Tick changed = 0;
        std::uint32_t checksum = 0;
    };

    explicit Frame(const Room& room);

    void apply(const StepCopy& step);

    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] std::uint32_t body_count() const { return body_count_; }
    [[nodiscard]] std::uint32_t checksum() const { return checksum_; }

    /// By slot.
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

    /// What brings an empty replica to this state.
    [[nodiscard]] Changes everything() const;

private:
    /// Kept apart from the entries, which every snapshot reads.
    struct Description {
        BodyInfo info;
        std::uint64_t order = 0;
    };

    void add(const BodyInfo& info, const PlainState& state);
    void remove(BodyId body);
    void set(const PlainState& state);

    std::vector<Entry> entries_;
    std::vector<Description> descriptions_;
    JointTable joints_;
    Tick tick_;
    std::uint64_t added_ = 0;
    std::uint32_t body_count_ = 0;
    std::uint32_t checksum_ = 0;
};

}  // namespace tumble::server
