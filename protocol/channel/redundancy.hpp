#pragma once

#include "protocol/channel/pacing.hpp"

namespace tumble::channel {

/// Decides when a reliable segment is sent again without waiting to hear that it was lost. On a clean link none is.
class Redundancy {
public:
    /// The time between a segment's copies, so that one burst of loss does not take them all.
    static constexpr Duration interval = std::chrono::milliseconds(20);

    /// How many times a segment goes on a link that loses little, if the rate has room to spare.
    static constexpr int spare_copies = 3;

    /// A packet went missing, either way.
    void on_loss(Time now) { lossy_until_ = now + memory; }

    /// Reports whether a packet that this side sent was delivered or lost.
    void on_fate(bool lost, Time now) {
        lost_in_a_row_ = lost ? lost_in_a_row_ + 1 : 0;
        if (lost_in_a_row_ <= outage_packets) loss_ += ((lost ? 1 : 0) - loss_) / smoothed_packets;
        if (lost) on_loss(now);
    }

    [[nodiscard]] bool lossy(Time now) const { return now < lossy_until_; }

    /// How many times a segment goes even at the cost of snapshots. Under 1% of segments then lose every copy, up to a
    /// loss of 40%.
    [[nodiscard]] int needed_copies() const { return loss_ < high_loss ? 1 : loss_ < 0.2 ? 3 : loss_ < 0.3 ? 4 : 5; }

    /// The part of the rate that new messages may plan on. The rest is kept for resends and copies.
    [[nodiscard]] double useful_share() const { return loss_ < high_loss ? 1 : 1 / (1 + 2 * std::min(loss_, 0.5)); }

    /// Whether the copies' share of `rate` has room. Half of what is saved up is kept for segments that were lost
    /// before, since all later messages are waiting for those.
    bool affords(bool lost_before, double rate, Time now) {
        return pacer_.allowance(share * rate, saved_seconds, now) >
               (lost_before ? 0 : share * rate * saved_seconds / 2);
    }

    void spend(std::size_t bytes) { pacer_.spend(bytes); }

private:
    static constexpr Duration memory = std::chrono::seconds(10);
    static constexpr double smoothed_packets = 64;
    /// A longer run of losses is an outage, against which copies are of no use.
    static constexpr std::uint64_t outage_packets = 5;
    static constexpr double high_loss = 0.12;
    static constexpr double share = 1.0 / 3;
    static constexpr double saved_seconds = 1;

    Time lossy_until_;
    double loss_ = 0;  ///< The fraction of recent packets that were never acknowledged.
    std::uint64_t lost_in_a_row_ = 0;
    Pacer pacer_;
};

}  // namespace tumble::channel
