#pragma once

#include <span>
#include <string_view>
#include <unordered_map>

#include "protocol/channel/basics.hpp"
#include "protocol/channel/fifo.hpp"
#include "protocol/snapshot/packed_state.hpp"

// The bookkeeping of delta compression, which is the same for the states of both versions.
namespace tumble::packed {

/// The most bodies in a chunk. That many fit in one datagram even as plain states.
inline constexpr std::size_t max_chunk_bodies = 13;

/// The oldest that a baseline may be, in ticks.
inline constexpr Tick max_age = 63;

inline constexpr std::string_view bad_chunk = "a chunk is malformed, or needs a baseline that never came";

/// One body's state in a chunk.
template <class AnyState>
struct BasicRecord {
    AnyState state;
    bool kept = true;  ///< Whether the state becomes part of the baseline for later chunks.
};

/// The recent baselines for delta compression of one group of bodies. Server and client keep identical copies.
template <class AnyState>
class BasicBaselines {
public:
    /// Ticks must not go back. A tick that is already there is left as it is.
    void add(Tick tick, std::span<const BasicRecord<AnyState>> records) {
        if (!empty() && ticks_.items().back().tick >= tick) return;
        if (tick > max_age) forget_before(tick - max_age);
        const std::size_t count_before = states_.size();
        for (const BasicRecord<AnyState>& record : records) {
            if (record.kept) states_.push(record.state);
        }
        ticks_.push({tick, states_.size() - count_before});
    }

    /// The baseline's states, in order of slot. Empty if there is no baseline for that tick.
    [[nodiscard]] std::span<const AnyState> find(Tick tick) const {
        std::size_t end = states_.size();
        for (auto mark = ticks_.items().rbegin(); mark != ticks_.items().rend(); end -= mark++->count) {
            if (mark->tick == tick) return states_.items().subspan(end - mark->count, mark->count);
        }
        return {};
    }

    /// The baseline from that many ticks before. Empty for 0 ticks.
    [[nodiscard]] std::span<const AnyState> before(Tick tick, int ticks) const {
        return ticks == 0 ? std::span<const AnyState>() : find(tick - static_cast<Tick>(ticks));
    }

    void forget_before(Tick tick) {
        for (; !empty() && ticks_.front().tick < tick; ticks_.pop()) states_.pop(ticks_.front().count);
    }

    [[nodiscard]] bool empty() const { return ticks_.empty(); }

private:
    struct TickEntry {
        Tick tick = 0;
        std::size_t count = 0;  ///< How many of states_ belong to this tick.
    };

    Fifo<TickEntry> ticks_;
    Fifo<AnyState> states_;
};

/// A client's baselines, by group.
template <class AnyState>
class GroupBaselines {
public:
    BasicBaselines<AnyState>& operator[](std::uint32_t group) { return groups_[group]; }

    /// Now and then, drops the expired baselines of every group.
    void sweep(Tick tick) {
        if (tick <= swept_ + max_age) return;
        swept_ = tick;
        for (auto& [group, baselines] : groups_) baselines.forget_before(tick - max_age);
        std::erase_if(groups_, [](const auto& entry) { return entry.second.empty(); });
    }

private:
    std::unordered_map<std::uint32_t, BasicBaselines<AnyState>> groups_;
    Tick swept_ = 0;
};

/// Pairs the records of a chunk with the states of its baseline. Both are in order of slot.
template <class AnyState>
struct Matching {
    Matching(std::span<const BasicRecord<AnyState>> records, Tick tick, const BasicBaselines<AnyState>& baselines,
             Ages wanted)
        : baseline(baselines.before(tick, wanted.age)),
          older(baselines.before(tick - static_cast<Tick>(wanted.age), wanted.gap)),
          oldest(
              baselines.before(tick - static_cast<Tick>(wanted.age + wanted.gap), older.empty() ? 0 : wanted.far_gap)) {
        for (std::size_t old = 0, next = 0; old < baseline.size(); ++old) {
            while (next < records.size() && slot_of(records[next].state.id) < slot_of(baseline[old].id)) ++next;
            if (next == records.size() || records[next].state.id != baseline[old].id) continue;
            successors[old] = &records[next];
            present |= 1U << old;
            matched |= 1U << next;
        }
        if (present != 0) ages = {wanted.age, older.empty() ? 0 : wanted.gap, oldest.empty() ? 0 : wanted.far_gap};
    }

    std::span<const AnyState> baseline;
    std::span<const AnyState> older;
    std::span<const AnyState> oldest;
    Ages ages;                                                                ///< Of the baselines that are of use.
    std::array<const BasicRecord<AnyState>*, max_chunk_bodies> successors{};  ///< For each of `baseline`, or null.
    std::uint32_t present = 0;  ///< Bit i: the baseline's state i has a record.
    std::uint32_t matched = 0;  ///< Bit i: record i has a state in the baseline.
};

/// The state in an older baseline of the body at `index` of a baseline, or null. It is usually at the same index.
template <class AnyState>
const AnyState* find_older(std::span<const AnyState> baseline, std::size_t index, std::span<const AnyState> older) {
    const BodyId id = baseline[index].id;
    if (index < older.size() && older[index].id == id) return &older[index];
    const auto found = std::ranges::find(older, id, &AnyState::id);
    return found == older.end() ? nullptr : &*found;
}

}  // namespace tumble::packed
