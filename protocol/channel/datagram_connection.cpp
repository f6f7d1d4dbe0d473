#include "tumble/protocol/channel/datagram_connection.hpp"

#include <bit>

namespace tumble::channel {
namespace {

constexpr std::uint64_t ack_bit_count = 32;

/// Half of what one packet can acknowledge, so that each packet is acknowledged twice.
constexpr int max_acks_owed = 16;

}  // namespace

DatagramConnection::DatagramConnection(Outlet& outlet, const Settings& settings)
    : Connection(settings),
      outlet_(outlet),
      origin_((std::uint64_t{1} << 32) + settings.first_counter),
      pacer_(settings.bytes_per_second) {}

std::size_t DatagramConnection::begin_edition(Time now) {
    // The reliable stream has first call on the pace.
    const std::size_t allowance = pacer_.allowance(now);
    const std::size_t waiting = queued() - cut_;
    if (allowance <= waiting) return 0;
    edition_used_ = false;
    return std::min(allowance - waiting, remembered_packets / 2 * Packet::max_size);
}

Receipt DatagramConnection::send_latest(Bytes message, Time now) {
    assert(!message.empty() && message.size() <= max_latest_size());
    if (!std::exchange(edition_used_, true)) ++edition_;
    // What was queued before goes out before, and its last segment shares the datagram if it fits.
    while (Segment* segment = due_segment(now)) {
        const bool last = segment->offset + segment->size == queued();
        if (last && segment->size + message.size() <= Packet::max_shared_size) return transmit(segment, message, now);
        transmit(segment, {}, now);
    }
    return transmit(nullptr, message, now);
}

Fate DatagramConnection::fate(Receipt receipt, Time now) const {
    if (!remembers(receipt)) return Fate::Lost;
    const SentPacket& packet = sent_[receipt % remembered_packets];
    if (packet.acked) return Fate::Delivered;
    return now - packet.time > round_trip_.loss_timeout() ? Fate::Lost : Fate::InFlight;
}

void DatagramConnection::flush(Time now) {
    while (Segment* segment = due_segment(now)) transmit(segment, {}, now);
    if (acks_owed_ >= max_acks_owed || (acks_owed_ > 0 && now >= ack_due_)) transmit(nullptr, {}, now);
}

/// The oldest segment that is overdue, or else a new one.
DatagramConnection::Segment* DatagramConnection::due_segment(Time now) {
    if (backlog() == 0 || pacer_.allowance(now) == 0) return nullptr;
    for (Segment& segment : segments_.items()) {
        if (!segment.acked && segment.due <= now) return &segment;
    }
    if (cut_ == queued() || segments_.size() == window_segments) return nullptr;
    const auto size = static_cast<std::uint16_t>(std::min<std::uint64_t>(queued() - cut_, Packet::max_segment_size));
    segments_.push({.offset = cut_, .due = now, .size = size});
    cut_ += size;
    return &segments_.items().back();
}

Receipt DatagramConnection::transmit(Segment* segment, Bytes latest, Time now) {
    Packet packet{
        .sequence = static_cast<std::uint16_t>(next_sequence_),
        .ack = static_cast<std::uint16_t>(newest_sequence_),
        .ack_bits = received_bits_,
        .edition = static_cast<std::uint16_t>(edition_),
        .latest = latest,
    };
    SentPacket& record = sent_[next_sequence_ % remembered_packets];
    record = {.time = now};
    if (segment != nullptr) {
        packet.offset = static_cast<std::uint32_t>(origin_ + segment->offset);
        packet.segment = outgoing().subspan(segment->offset - delivered(), segment->size);
        segment->due = now + round_trip_.loss_timeout();
        record.segment = first_segment_ + static_cast<std::uint64_t>(segment - segments_.items().data());
    }
    record.awaited = packet.needs_ack();
    acks_owed_ = 0;

    Packet::Buffer buffer;
    pacer_.spend(outlet_.write(packet.write(buffer)));
    return next_sequence_++;
}

bool DatagramConnection::remembers(std::uint64_t sequence) const {
    return sequence >= origin_ && sequence < next_sequence_ && next_sequence_ - sequence <= remembered_packets;
}

Result<void> DatagramConnection::receive(Bytes bytes, Time now, const Handler& handler) {
    const std::optional<Packet> packet = Packet::read(bytes);
    if (!packet) return fail("a datagram is not a channel packet");
    const std::uint64_t sequence = widen(packet->sequence, newest_sequence_);
    if (has_received(sequence)) return {};
    take_acks(*packet, now);

    // An acknowledgement promises that the message was used, so a packet whose message is stale gets none.
    const std::uint64_t edition = widen(packet->edition, newest_edition_);
    const bool stale = !packet->latest.empty() && edition < newest_edition_;
    if (!stale) {
        mark_received(sequence);
        if (packet->needs_ack() && acks_owed_++ == 0) ack_due_ = now + max_ack_delay;
    }
    if (!packet->segment.empty()) {
        Result<void> taken = take_segment(widen(packet->offset, next_offset_), packet->segment, handler);
        if (!taken) return taken;
    }
    if (!packet->latest.empty() && !stale) {
        newest_edition_ = edition;
        handler(packet->latest);
    }
    return {};
}

void DatagramConnection::take_acks(const Packet& packet, Time now) {
    const std::uint64_t newest = widen(packet.ack, next_sequence_);
    bool timed = false;
    for (std::uint32_t bits = packet.ack_bits; bits != 0; bits &= bits - 1) {
        const std::uint64_t sequence = newest - static_cast<std::uint64_t>(std::countr_zero(bits));
        SentPacket& record = sent_[sequence % remembered_packets];
        if (!remembers(sequence) || !record.awaited || std::exchange(record.acked, true)) continue;
        if (!std::exchange(timed, true)) round_trip_.add(now - record.time);
        settle_segment(record.segment);
    }
}

void DatagramConnection::settle_segment(std::uint64_t number) {
    if (number < first_segment_) return;
    segments_.items()[number - first_segment_].acked = true;
    while (!segments_.empty() && segments_.front().acked) {
        mark_delivered(segments_.front().size);
        segments_.pop();
        ++first_segment_;
    }
}

bool DatagramConnection::has_received(std::uint64_t sequence) const {
    const std::uint64_t age = newest_sequence_ - sequence;
    return age < ack_bit_count && (received_bits_ >> age & 1) != 0;
}

void DatagramConnection::mark_received(std::uint64_t sequence) {
    if (sequence > newest_sequence_) {
        const std::uint64_t advance = sequence - std::exchange(newest_sequence_, sequence);
        received_bits_ = advance < ack_bit_count ? received_bits_ << advance : 0;
    }
    if (const std::uint64_t age = newest_sequence_ - sequence; age < ack_bit_count) received_bits_ |= 1U << age;
}

Result<void> DatagramConnection::take_segment(std::uint64_t offset, Bytes segment, const Handler& handler) {
    if (offset < next_offset_) return {};
    if (offset > next_offset_) {
        ahead_.try_emplace(offset, segment.begin(), segment.end());
        if (ahead_.size() > window_segments) return fail("more segments are out of order than the window allows");
        return {};
    }
    next_offset_ += segment.size();
    Result<void> read = read_stream(segment, handler);
    while (read && !ahead_.empty() && ahead_.begin()->first <= next_offset_) {
        const auto held = ahead_.extract(ahead_.begin());
        if (held.key() < next_offset_) return fail("two segments overlap");
        next_offset_ += held.mapped().size();
        read = read_stream(held.mapped(), handler);
    }
    return read;
}

}  // namespace tumble::channel
