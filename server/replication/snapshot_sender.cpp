#include "server/replication/snapshot_sender.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "protocol/session/codec.hpp"
#include "protocol/session/driver_report.hpp"

namespace tumble::server {
namespace {

/// The most that a snapshot part takes besides its states: 99 with every field and the worst padding, rounded up.
constexpr std::size_t part_overhead = 104;

/// What `Snapshot.teleports` takes besides one byte for each state, with the worst padding.
constexpr std::size_t teleports_overhead = 16;

/// What `Snapshot.input_teleported` takes, with the worst padding.
constexpr std::size_t input_teleported_bytes = 16;

/// A predictor that has had no report for this long starts afresh, and so need not hear of an earlier teleport.
constexpr double input_teleport_seconds = 2;

/// Each datagram costs the server time, so a budget of fewer bytes than this is saved for the next snapshot.
constexpr std::size_t worthwhile_part = 900;

/// The time between the empty snapshots of a world at rest, which keep the client's clock in step.
constexpr Duration heartbeat_interval = std::chrono::milliseconds(500);

/// The time between checksums that need a pass over the bodies in view.
constexpr Duration checksum_interval = std::chrono::milliseconds(250);

constexpr Duration priority_interval = std::chrono::milliseconds(250);

/// For `Snapshot.input_teleported`. The report has the driven body's state even when the budget holds back its group.
Tick recent_teleport(const InputReport& report, const Frame& frame) {
    if (report.states.empty() || !frame.contains(report.states.front().id)) return 0;
    const Tick tick = frame.teleport(slot_of(report.states.front().id)).tick;
    return static_cast<double>(frame.tick() - tick) < input_teleport_seconds * frame.settings().tick_rate ? tick : 0;
}

/// From 1 to 15. While the budget is short, how often a group is sent goes roughly by this.
float priority(const Group& group, const std::optional<Position>& center) {
    constexpr float half_at_squared = 5 * 5;
    constexpr float fastest = 10;
    const float nearness =
        center ? half_at_squared / (half_at_squared + static_cast<float>(group.squared_distance(*center))) : 0;
    return (1 + 4 * nearness) * (1 + 2 * std::min(group.speed, fastest) / fastest);
}

/// How pressing a group is, in ticks, for a client whose last snapshot was at `last`.
///
/// Most of it is the group's beat, which is 2^n on every 2^n-th tick. Clients that cannot have a group in each snapshot
/// thus have it at the same ticks, and so hold the same baselines and can share chunks. The time since the group was
/// `sent` breaks ties, and makes sure that it has its turn.
float urgency(GroupIndex group, Tick sent, Tick last, Tick now) {
    // An odd factor spreads the groups evenly over the ticks.
    const Tick phase = group * Tick{0x9E37'79B1};
    const Tick beat = std::bit_floor(((now + phase) ^ (last + phase)) | 1);
    return static_cast<float>(static_cast<std::int64_t>(4 * beat + now - sent)) / 4;
}

}  // namespace

SnapshotSender::SnapshotSender(const Frame& frame, ChunkStore& chunks, const InterestSet& interest, SendQueue& out,
                               const Settings& settings)
    : frame_(frame), chunks_(chunks), interest_(interest), out_(out), settings_(settings) {}

void SnapshotSender::follow(const InterestChanges& interest_changes) {
    for (std::uint32_t index = 0; interest_changes.hid_groups && index < tracked_.size(); ++index) {
        if (tracked_[index].group != no_group && !interest_.sees_group(tracked_[index].group)) drop(index);
    }
    const Tick tick = frame_.tick();
    for (const GroupIndex group : interest_changes.shown) {
        if (tick == 0 || frame_.groups()[group].changed < tick || !tracked_groups_.insert(group)) continue;
        if (free_indices_.empty()) {
            free_indices_.push_back(static_cast<std::uint32_t>(tracked_.size()));
            tracked_.emplace_back();
        }
        // No part in flight is newer than this tick, so a late acknowledgement for the slot's last group changes
        // nothing.
        tracked_[free_indices_.back()] = {
            group, priority(frame_.groups()[group], interest_.center()), {.since = tick - 1}, tick - 1};
        free_indices_.pop_back();
    }
}

void SnapshotSender::drop(std::uint32_t tracked) {
    tracked_groups_.erase(std::exchange(tracked_[tracked].group, no_group));
    free_indices_.push_back(tracked);
}

void SnapshotSender::send_snapshot(std::uint32_t roster, const InputReport* input, const DriverReport* driver,
                                   Time now) {
    // Shared by all senders on a thread, so that a snapshot allocates nothing and an idle client holds nothing.
    thread_local std::vector<std::uint64_t> queue;
    thread_local Plan plan;
    thread_local Message message{.payload = Snapshot{}};

    settle();
    if (now >= next_priority_update_) {
        next_priority_update_ = now + priority_interval;
        update_priorities();
    }
    rank(queue);
    if (queue.empty() && input == nullptr && now < next_heartbeat_) return;
    const channel::EditionRoom room = out_.window().edition_room();
    if (room.total == 0) return;
    next_heartbeat_ = now + heartbeat_interval;
    const Tick input_teleported = input != nullptr ? recent_teleport(*input, frame_) : 0;
    const std::size_t report_size = (input != nullptr ? most_bytes_of(*input) : 0) +
                                    (driver != nullptr ? most_bytes_of(*driver) : 0) +
                                    (input_teleported != 0 ? input_teleported_bytes : 0);
    const bool whole = fill(queue, room, report_size, plan);

    auto& part = std::get<Snapshot>(message.payload);
    part.tick = frame_.tick();
    part.join = settings_.join;
    part.roster = roster;
    if (input != nullptr) part.input = *input;
    if (driver != nullptr) part.driver = *driver;
    part.input_teleported = input_teleported;
    // A paused world repeats its tick, and those parts must not be counted with the first ones.
    const bool repeat = std::exchange(last_tick_, part.tick) == part.tick;
    part.parts = repeat ? 0 : static_cast<std::uint32_t>(plan.part_ends.size());
    if (whole && !repeat && (interest_.sees_everywhere() || now >= next_checksum_)) {
        part.checksum = interest_.checksum(settings_.encoding);
        next_checksum_ = now + checksum_interval;
    }
    transmit(plan, message);
}

std::size_t SnapshotSender::room_for_reports() const {
    return out_.window().max_message - part_overhead - teleports_overhead - details_overhead - input_teleported_bytes;
}

void SnapshotSender::settle() {
    std::span<const std::uint32_t> rest = sent_indices_.items();
    for (SentPart& part : sent_parts_.items()) {
        const auto indices = rest.first(part.count);
        rest = rest.subspan(part.count);
        if (part.settled) continue;
        const channel::Fate fate = out_.fate(part.receipt);
        part.settled = fate != channel::Fate::InFlight;
        if (fate != channel::Fate::Delivered) continue;
        for (const std::uint32_t index : indices) tracked_[index].known.acknowledge(part.tick);
    }
    for (; !sent_parts_.empty() && sent_parts_.front().settled; sent_parts_.pop()) {
        sent_indices_.pop(sent_parts_.front().count);
        out_.forget_oldest();
    }
}

void SnapshotSender::update_priorities() {
    const std::optional<Position> center = interest_.center();
    for (TrackedGroup& tracked : tracked_) {
        if (tracked.group != no_group) tracked.priority = priority(frame_.groups()[tracked.group], center);
    }
}

/// Lists the groups that the client lacks, each with its priority, and stops tracking those that have come to rest.
void SnapshotSender::rank(std::vector<std::uint64_t>& queue) {
    queue.clear();
    if (idle()) return;
    for (std::uint32_t index = 0; index < tracked_.size(); ++index) {
        const TrackedGroup& tracked = tracked_[index];
        if (tracked.group == no_group) continue;
        const Group& group = frame_.groups()[tracked.group];
        if (group.changed <= tracked.known.since) {
            // A group that changed in the last tick stays: in a paused world, nothing would announce that it moves on.
            if (group.changed < frame_.tick()) drop(index);
            continue;
        }
        // Positive floats sort as their bits do.
        const float score =
            tracked.priority * urgency(tracked.group, tracked.sent, last_tick_.value_or(0), frame_.tick());
        queue.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(score)} << 32 | index);
    }
}

/// Returns whether all of the queue fits. The first group always does, so even the least budget makes progress.
bool SnapshotSender::fill(std::vector<std::uint64_t>& queue, const channel::EditionRoom& room, std::size_t report_size,
                          Plan& plan) {
    plan.indices.clear();
    plan.chunks.clear();
    plan.part_ends.clear();
    std::ranges::make_heap(queue);
    // Any part may come to hold a group with a teleport, so then each keeps room for the list.
    const bool teleports = std::ranges::any_of(
        queue, [&](std::uint64_t entry) { return owes_teleports(tracked_[static_cast<std::uint32_t>(entry)]); });
    const bool details = settings_.details && !frame_.details().empty();
    const std::size_t fixed = part_overhead + (teleports ? teleports_overhead : 0) + (details ? details_overhead : 0);
    const std::size_t overhead = room.overhead + fixed;
    std::size_t total = overhead + report_size;
    std::size_t used = fixed + report_size;
    std::size_t limit = room.first_message;
    for (; !queue.empty(); std::ranges::pop_heap(queue), queue.pop_back()) {
        const auto index = static_cast<std::uint32_t>(queue.front());
        ChunkStore::Chunk chunk = measure(tracked_[index]);
        const std::size_t repeated = plan.chunks.empty() ? 0 : chunk.repeats(plan.chunks.back());
        std::size_t size =
            chunk.size + (teleports ? chunk.states : 0) + (details ? measure_details(tracked_[index], chunk) : 0);
        if (plan.chunks.empty()) {
            const bool sharing_is_cramped = used + size > limit || limit < room.message / 4;
            if (sharing_is_cramped) limit = room.message;
            if (report_size > 0 && used + size > limit) {
                plan.part_ends.push_back(0);
                total += overhead;
                used = fixed;
            }
        } else if (used + size - repeated > limit) {
            if (total + overhead + std::max(size, worthwhile_part) > room.total) break;
            plan.part_ends.push_back(plan.chunks.size());
            total += overhead;
            used = fixed;
            limit = room.message;
        } else {
            size -= repeated;
            if (total + size > room.total) break;
            chunk.drop_front(repeated);
        }
        total += size;
        used += size;
        plan.indices.push_back(index);
        plan.chunks.push_back(chunk);
    }
    plan.part_ends.push_back(plan.chunks.size());
    return queue.empty();
}

template <class Visit>
void SnapshotSender::for_each_sent_body(GroupIndex group, Tick since, Visit visit) const {
    for (const Group::Member& member : frame_.groups()[group].members) {
        // Clients share a packed chunk, so it also holds the members that this one does not see.
        if ((settings_.packed() || interest_.sees(member.slot)) && frame_.entry(member.slot).changed > since)
            visit(member.slot);
    }
}

template <class Visit>
void SnapshotSender::for_each_sent_detail(const TrackedGroup& tracked, const ChunkStore::Chunk& chunk,
                                          Visit visit) const {
    if (!settings_.details || frame_.groups()[tracked.group].detail_bytes == 0) return;
    std::size_t state = 0;
    for_each_sent_body(tracked.group, chunk.since, [&](std::uint32_t slot) {
        const Bytes detail = frame_.details().newer_than(slot, tracked.known.since);
        if (!detail.empty() && interest_.sees(slot) && (settings_.wheels || frame_.details().is_ground(slot)))
            visit(state, detail);
        ++state;
    });
}

std::size_t SnapshotSender::measure_details(const TrackedGroup& tracked, const ChunkStore::Chunk& chunk) const {
    std::size_t size = 0;
    // Only a chunk's first detail can come after a long run of states that have none.
    for_each_sent_detail(tracked, chunk, [&](std::size_t /*state*/, Bytes detail) {
        size += (size == 0 ? packed::max_skip_bytes : 1) + detail.size();
    });
    return size;
}

ChunkStore::Chunk SnapshotSender::measure(const TrackedGroup& tracked) {
    if (settings_.packed())
        return chunks_.chunk(tracked.group, tracked.known, {settings_.encoding, settings_.velocities});
    ChunkStore::Chunk chunk{.since = tracked.known.since};
    for_each_sent_body(tracked.group, chunk.since, [&](std::uint32_t /*slot*/) { ++chunk.states; });
    chunk.size = chunk.states * std::uint32_t{sizeof(PlainState)};
    return chunk;
}

/// `first_state` is how many states the part has before the chunk's.
void SnapshotSender::add_teleports(const TrackedGroup& tracked, const ChunkStore::Chunk& chunk, std::size_t first_state,
                                   Snapshot& part) const {
    constexpr Tick oldest = std::numeric_limits<std::uint8_t>::max();
    std::size_t state = first_state;
    for_each_sent_body(tracked.group, chunk.since, [&](std::uint32_t slot) {
        ++state;
        const Frame::Teleport& teleport = frame_.teleport(slot);
        if (teleport.announced <= tracked.known.since) return;
        part.teleports.resize(state);
        part.teleports.back() = static_cast<std::uint8_t>(std::min(part.tick + 1 - teleport.tick, oldest));
    });
}

void SnapshotSender::transmit(const Plan& plan, Message& message) {
    auto& part = std::get<Snapshot>(message.payload);
    std::size_t first = 0;
    for (const std::size_t end : plan.part_ends) {
        part.states.clear();
        part.packed.clear();
        part.packed_sum = 0;
        part.teleports.clear();
        part.details.clear();
        packed::DetailWriter details(part.details);
        std::size_t states = 0;
        for (std::size_t i = first; i < end; ++i) {
            TrackedGroup& tracked = tracked_[plan.indices[i]];
            const ChunkStore::Chunk& chunk = plan.chunks[i];
            tracked.sent = part.tick;
            if (owes_teleports(tracked)) add_teleports(tracked, chunk, states, part);
            for_each_sent_detail(tracked, chunk,
                                 [&](std::size_t state, Bytes detail) { details.add(states + state, detail); });
            states += chunk.states;
            if (settings_.packed()) {
                part.packed.insert(part.packed.end(), chunk.data, chunk.data + chunk.size);
                tracked.known.use(chunk.ages, part.tick, settings_.encoding);
                part.packed_sum += chunk.checksum;
            } else {
                for_each_sent_body(tracked.group, chunk.since,
                                   [&](std::uint32_t slot) { part.states.push_back(frame_.entry(slot).plain); });
            }
        }
        const auto count = static_cast<std::uint32_t>(end - first);
        sent_parts_.push({out_.send_latest(encode(message)), part.tick, count});
        sent_indices_.append(std::span(plan.indices).subspan(first, count));
        part.checksum.reset();
        part.input.reset();
        part.driver.reset();
        part.input_teleported = 0;
        first = end;
    }
}

}  // namespace tumble::server
