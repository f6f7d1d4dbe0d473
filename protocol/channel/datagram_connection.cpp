#include "protocol/channel/datagram_connection.hpp"

#include <bit>

#include "protocol/channel/prefetch.hpp"

namespace tumble::channel {
namespace {

constexpr std::uint64_t ack_bit_count = 32;

/// Half of what one packet can acknowledge, so that each packet is acknowledged twice.
constexpr int max_acks_owed = 16;

/// Long enough for the rest of an edition to arrive. Any longer would only make the baselines older.
constexpr Duration latest_ack_delay = std::chrono::milliseconds(1);

/// What netcode adds to a packet, with a sequence of three bytes.
constexpr std::size_t sealing_overhead = 20;
constexpr std::size_t packet_overhead = Packet::max_size - Packet::max_segment_size + sealing_overhead;

/// A segment of more bytes is part of a large transfer, and is not repeated at the cost of snapshots until it is lost.
constexpr std::size_t small_segment = 600;

// The peer must be able to place a 16-bit sequence after any outage that it can resume from.
constexpr std::uint64_t max_unacknowledged_packets = 16'384;
constexpr Duration probe_interval = std::chrono::milliseconds(100);

/// Whether new reliable messages wait longer for their turn than a resend would take.
bool is_queueing(std::size_t unsent, double rate) {
    constexpr double tolerated_seconds = 0.25;
    return static_cast<double>(unsent) > tolerated_seconds * rate;
}

}  // namespace

DatagramConnection::DatagramConnection(Outlet& outlet, const Settings& settings)
    : Connection(settings),
      outlet_(outlet),
      prompt_acks_(settings.prompt_acks),
      origin_((std::uint64_t{1} << 32) + settings.first_counter),
      control_(budget()) {}

SendWindow DatagramConnection::window(Time now) {
    SendWindow window = paced_window(now);
    window.rate *= redundancy_.useful_share();
    // On such a link a queue drains slowly, and new events would keep every answer waiting behind it.
    if (redundancy_.needed_copies() > 1 && is_queueing(unsent(), rate())) window.rate /= 4;
    window.max_edition = far_ahead() ? 0 : remembered_packets / 2 * Packet::max_size;
    window.max_message = Packet::max_latest_size;
    window.overhead = Packet::max_size - Packet::max_latest_size + sealing_overhead;
    window.shared_datagram = Packet::max_shared_size;
    return window;
}

void DatagramConnection::prefetch_buffers() const {
    Connection::prefetch_buffers();
    prefetch(segments_.items().data());
    prefetch(&sent_[(next_sequence_ - 2) % remembered_packets], 3 * sizeof(SentPacket));
}

EditionRoom DatagramConnection::begin_edition(Time now) {
    edition_used_ = false;
    return Connection::begin_edition(now);
}

Receipt DatagramConnection::send_latest(Bytes message, Time now) {
    assert(!message.empty() && message.size() <= Packet::max_latest_size);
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

void DatagramConnection::change_path(Time now) {
    control_.restart(now);
    for (Segment& segment : segments_.items()) segment.due = now;
    none_due_before_ = now;
}

void DatagramConnection::flush(Time now) {
    while (Segment* segment = due_segment(now)) transmit(segment, {}, now);
    if (acks_owed_ >= max_acks_owed || (acks_owed_ > 0 && now >= ack_due_)) transmit(nullptr, {}, now);
}

/// The oldest segment that is overdue, or else a new one.
DatagramConnection::Segment* DatagramConnection::due_segment(Time now) {
    const bool resends = !segments_.empty() && (now >= none_due_before_ || redundancy_.lossy(now));
    if ((!resends && unsent() == 0) || credit(now) <= 0) return nullptr;
    if (far_ahead() && now < sent_[(next_sequence_ - 1) % remembered_packets].time + probe_interval) return nullptr;
    if (resends) {
        Time soonest = Time::max();
        for (Segment& segment : segments_.items()) {
            if (segment.acked) continue;
            if (segment.due <= now || worth_repeating(segment, now)) return &segment;
            soonest = std::min(soonest, segment.due);
        }
        none_due_before_ = soonest;
    }
    if (cut_ == queued() || segments_.size() == window_segments) return nullptr;
    const auto size = static_cast<std::uint16_t>(std::min<std::uint64_t>(queued() - cut_, Packet::max_segment_size));
    segments_.push({.offset = cut_, .due = now, .size = size});
    cut_ += size;
    return &segments_.items().back();
}

bool DatagramConnection::far_ahead() const {
    return next_sequence_ > newest_acknowledged_ + max_unacknowledged_packets;
}

bool DatagramConnection::worth_repeating(const Segment& segment, Time now) {
    if (!redundancy_.lossy(now) || now < segment.sent + Redundancy::interval) return false;
    const bool pressing = (segment.lost_before || segment.size <= small_segment) && !is_queueing(unsent(), rate());
    if (pressing && segment.copies < redundancy_.needed_copies() &&
        redundancy_.affords(segment.lost_before, rate(), now)) {
        return true;
    }
    // Otherwise only if all the copies of all that is in flight cost no more than is saved up.
    return segment.copies < Redundancy::spare_copies && unsent() == 0 &&
           static_cast<double>(backlog() * Redundancy::spare_copies) < credit(now);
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
        if (now < segment->due) {
            if (segment->copies < redundancy_.needed_copies()) redundancy_.spend(segment->size + packet_overhead);
        } else if (std::exchange(segment->copies, 0) > 0) {
            segment->lost_before = true;
        }
        segment->due = now + round_trip_.loss_timeout();
        none_due_before_ = std::min(none_due_before_, segment->due);
        segment->sent = now;
        ++segment->copies;
        record.segment = first_segment_ + static_cast<std::uint64_t>(segment - segments_.items().data());
    }
    record.awaited = packet.needs_ack();
    acks_owed_ = 0;

    Packet::Buffer buffer;
    record.size = static_cast<std::uint16_t>(outlet_.write(packet.write(buffer)) + sealing_overhead);
    spend(record.size);
    control_.on_sent(record.size);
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
    if (sequence > newest_sequence_ + 1) redundancy_.on_loss(now);
    take_acks(*packet, now);

    // An acknowledgement promises that the message was used, so a packet whose message is stale gets none.
    const std::uint64_t edition = widen(packet->edition, newest_edition_);
    const bool stale = !packet->latest.empty() && edition < newest_edition_;
    if (!stale) {
        mark_received(sequence);
        if (packet->needs_ack() && acks_owed_++ == 0) ack_due_ = now + max_ack_delay;
        if (prompt_acks_ && !packet->latest.empty()) ack_due_ = std::min(ack_due_, now + latest_ack_delay);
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
    if (packet.ack_bits != 0) newest_acknowledged_ = std::max(newest_acknowledged_, newest);
    std::optional<Time> newest_delivered;
    for (std::uint32_t bits = packet.ack_bits; bits != 0; bits &= bits - 1) {
        const std::uint64_t sequence = newest - static_cast<std::uint64_t>(std::countr_zero(bits));
        SentPacket& record = sent_[sequence % remembered_packets];
        if (!remembers(sequence) || !record.awaited || std::exchange(record.acked, true)) continue;
        newest_delivered = newest_delivered.value_or(record.time);
        control_.on_acknowledged(record.size);
        settle_segment(record.segment);
    }
    if (!newest_delivered) return;
    round_trip_.add(now - *newest_delivered);
    control_.on_round_trip(*newest_delivered, now);
    detect_losses(*newest_delivered, now);
    control_.set_cap(budget());
    control_.update(now);
}

/// A packet that a later one has overtaken is given up sooner, as in RFC 8985.
void DatagramConnection::detect_losses(Time newest_delivered, Time now) {
    const Duration patience = round_trip_.reorder_timeout();
    for (Segment& segment : segments_.items()) {
        if (segment.acked || segment.sent >= newest_delivered) continue;
        segment.due = std::min(segment.due, segment.sent + patience);
        none_due_before_ = std::min(none_due_before_, segment.due);
    }
    for (judged_ = std::max(judged_, next_sequence_ - remembered_packets); judged_ < next_sequence_; ++judged_) {
        const SentPacket& packet = sent_[judged_ % remembered_packets];
        if (!packet.awaited) continue;
        if (!packet.acked && (packet.time >= newest_delivered || now - packet.time < patience)) return;
        control_.on_fate(packet.time, !packet.acked);
        redundancy_.on_fate(!packet.acked, now);
        ++judged_count_;
        if (!packet.acked) ++lost_count_;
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
