#pragma once

#include <array>
#include <map>
#include <vector>

#include "protocol/channel/connection.hpp"
#include "protocol/channel/packet.hpp"
#include "protocol/channel/rate_control.hpp"
#include "protocol/channel/redundancy.hpp"

namespace tumble::channel {

/// Both channels over datagrams that may be lost, doubled or reordered.
///
/// The reliable stream is cut into segments, which are resent unchanged until a packet that held one is acknowledged.
/// On a lossy link they are also repeated without waiting to hear of a loss.
/// Counters are 64 bits here and never wrap; only their low bits travel.
class DatagramConnection final : public Connection {
public:
    DatagramConnection(Outlet& outlet, const Settings& settings);

    [[nodiscard]] std::size_t unsent() const override { return queued() - cut_; }
    [[nodiscard]] double rate() const override { return std::min(budget(), control_.rate()); }
    [[nodiscard]] Path path() const override { return {round_trip_.smoothed(), judged_count_, lost_count_}; }
    SendWindow window(Time now) override;
    EditionRoom begin_edition(Time now) override;
    Receipt send_latest(Bytes message, Time now) override;
    [[nodiscard]] Fate fate(Receipt receipt, Time now) const override;
    Result<void> receive(Bytes bytes, Time now, const Handler& handler) override;
    void change_path(Time now) override;
    void flush(Time now) override;
    [[nodiscard]] bool idle() const override { return backlog() == 0 && acks_owed_ == 0; }
    void prefetch_buffers() const override;
    /// Without the record of sent packets.
    static constexpr std::size_t members_size() { return sizeof(DatagramConnection) - sizeof sent_; }

private:
    /// How far a sender may run ahead of its oldest unacknowledged segment, which bounds what a receiver holds.
    static constexpr std::size_t window_segments = 512;
    static constexpr std::size_t remembered_packets = 512;
    static constexpr std::uint64_t no_segment = 0;

    struct Segment {
        std::uint64_t offset = 0;  ///< From the stream's start.
        Time due;                  ///< When to send it, or send it again.
        Time sent;                 ///< When it was last sent.
        std::uint16_t size = 0;
        std::uint16_t copies = 0;  ///< How often it was sent since it was last due.
        bool lost_before = false;
        bool acked = false;
    };

    struct SentPacket {
        Time time;
        std::uint64_t segment = no_segment;  ///< Its number.
        std::uint16_t size = 0;
        bool awaited = false;
        bool acked = false;
    };

    Segment* due_segment(Time now);
    [[nodiscard]] bool far_ahead() const;
    [[nodiscard]] bool worth_repeating(const Segment& segment, Time now);
    Receipt transmit(Segment* segment, Bytes latest, Time now);
    [[nodiscard]] bool remembers(std::uint64_t sequence) const;
    void take_acks(const Packet& packet, Time now);
    void detect_losses(Time newest_delivered, Time now);
    void settle_segment(std::uint64_t number);
    [[nodiscard]] bool has_received(std::uint64_t sequence) const;
    void mark_received(std::uint64_t sequence);
    Result<void> take_segment(std::uint64_t offset, Bytes segment, const Handler& handler);

    Outlet& outlet_;
    bool prompt_acks_;
    const std::uint64_t origin_;  ///< Every counter's first value, high enough that widen() cannot go below zero.
    RateControl control_;
    RoundTrip round_trip_;
    std::uint64_t judged_count_ = 0;
    std::uint64_t lost_count_ = 0;
    Redundancy redundancy_;

    std::uint64_t next_sequence_ = origin_;
    std::uint64_t newest_acknowledged_ = origin_;
    std::uint64_t judged_ = origin_;  ///< The first packet whose fate the rate control has not been told.
    std::uint64_t edition_ = origin_ - 1;
    bool edition_used_ = false;  ///< Editions that send nothing take no number.
    Fifo<Segment> segments_;
    Time none_due_before_;                          ///< No segment is due before this.
    std::uint64_t first_segment_ = no_segment + 1;  ///< The number of segments_.front().
    std::uint64_t cut_ = 0;                         ///< How far the stream has been cut into segments.

    std::uint64_t newest_sequence_ = origin_ - 1;
    std::uint32_t received_bits_ = 0;
    int acks_owed_ = 0;
    Time ack_due_;
    std::uint64_t newest_edition_ = origin_;
    std::uint64_t next_offset_ = origin_;
    std::map<std::uint64_t, std::vector<std::uint8_t>> ahead_;  ///< Segments beyond a gap, by offset.

    /// Last, so that the rest shares a few cache lines.
    std::array<SentPacket, remembered_packets> sent_{};
};

}  // namespace tumble::channel
