#include "tumble/replication/feed.hpp"

#include <algorithm>
#include <bit>

#include "tumble/protocol/session/codec.hpp"

namespace tumble::server {
namespace {

/// The most that a snapshot part takes besides its states.
constexpr std::size_t part_overhead = 128;
constexpr std::size_t word_bits = 64;

}  // namespace

Feed::Feed(const Frame& frame, channel::Connection& connection, const Message& joined)
    : frame_(frame), connection_(connection), join_(joined.request) {
    connection.send(encode(joined));
    joined_mark_ = connection.queued();
    Bulletin world;
    world.assign(frame.everything(), false);
    world.send(connection);
    roster_ = world.roster_changes();
}

void Feed::follow(const StepCopy& step, const Bulletin& bulletin) {
    bulletin.send(connection_);
    roster_ += bulletin.roster_changes();
    owed_.resize((frame_.entries().size() + word_bits - 1) / word_bits);
    for (const PlainState& state : step.moved) {
        owed_[slot_of(state.id) / word_bits] |= std::uint64_t{1} << slot_of(state.id) % word_bits;
    }
}

void Feed::send_snapshot(Time now) {
    // A snapshot that overtook Joined would be acknowledged and yet thrown away.
    if (connection_.delivered() < joined_mark_) return;
    settle(now);
    const std::size_t room = connection_.begin_edition(now);
    if (room < part_overhead + sizeof(PlainState)) return;
    const std::size_t part_size = std::min(room, connection_.max_latest_size());
    const std::size_t per_part = (part_size - part_overhead) / sizeof(PlainState);

    // Shared by all feeds, so that a snapshot allocates nothing and an idle client holds nothing.
    thread_local std::vector<std::uint32_t> chosen;
    thread_local Message message{.payload = Snapshot{}};
    const bool whole = choose(room / part_size * per_part, chosen);

    auto& part = std::get<Snapshot>(message.payload);
    part.tick = frame_.tick();
    part.join = join_;
    part.parts = static_cast<std::uint32_t>(std::max<std::size_t>(1, (chosen.size() + per_part - 1) / per_part));
    if (whole) part.checksum = Checksum{roster_, frame_.checksum()};
    std::span<const std::uint32_t> rest = chosen;
    do {
        const auto slots = rest.first(std::min(per_part, rest.size()));
        rest = rest.subspan(slots.size());
        part.states.clear();
        for (const std::uint32_t slot : slots) part.states.push_back(frame_.entries()[slot].state);
        sent_parts_.push({connection_.send_latest(encode(message), now), part.tick, slots.size()});
        sent_slots_.append(slots);
        part.checksum.reset();
    } while (!rest.empty());
}

void Feed::settle(Time now) {
    while (!sent_parts_.empty()) {
        const SentPart part = sent_parts_.front();
        const channel::Fate fate = connection_.fate(part.receipt, now);
        if (fate == channel::Fate::InFlight) return;
        if (fate == channel::Fate::Delivered) {
            for (const std::uint32_t slot : sent_slots_.items().first(part.count)) {
                if (frame_.entries()[slot].changed <= part.tick) forget(slot);
            }
        }
        sent_slots_.pop(part.count);
        sent_parts_.pop();
    }
}

/// Lists up to `most` owed slots, going round from where the last list was cut off. Returns whether that is all.
bool Feed::choose(std::size_t most, std::vector<std::uint32_t>& slots) {
    slots.clear();
    for (std::size_t word = 0; word < owed_.size(); ++word) {
        for (std::uint64_t bits = owed_[word]; bits != 0; bits &= bits - 1) {
            const auto slot = static_cast<std::uint32_t>(word * word_bits + std::countr_zero(bits));
            frame_.entries()[slot].state.id == BodyId::None ? forget(slot) : slots.push_back(slot);
        }
    }
    if (slots.size() <= most) return true;
    std::ranges::rotate(slots, std::ranges::lower_bound(slots, next_slot_));
    next_slot_ = slots[most];
    slots.resize(most);
    return false;
}

void Feed::forget(std::uint32_t slot) { owed_[slot / word_bits] &= ~(std::uint64_t{1} << slot % word_bits); }

}  // namespace tumble::server
