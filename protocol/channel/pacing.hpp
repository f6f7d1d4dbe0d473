#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "protocol/channel/basics.hpp"

namespace tumble::channel {

/// The longest that a receiver holds back an acknowledgement, hoping for a packet to put it in.
inline constexpr Duration max_ack_delay = std::chrono::milliseconds(25);

/// The smoothed round trip and its variation, as in RFC 6298.
class RoundTrip {
public:
    void add(Duration sample) {
        if (std::exchange(measured_, true)) {
            variation_ += (std::chrono::abs(sample - smoothed_) - variation_) / 4;
            smoothed_ += (sample - smoothed_) / 8;
        } else {
            smoothed_ = sample;
            variation_ = sample / 2;
        }
    }

    [[nodiscard]] std::optional<Duration> smoothed() const {
        return measured_ ? std::optional(smoothed_) : std::nullopt;
    }

    /// How long after sending a packet to count it as lost.
    [[nodiscard]] Duration loss_timeout() const {
        return std::min<Duration>(smoothed_ + 4 * variation_ + max_ack_delay, std::chrono::seconds(2));
    }

    /// The shorter loss timeout for a packet after which a later one has been acknowledged. It allows for reordering.
    [[nodiscard]] Duration reorder_timeout() const { return smoothed_ + std::max(smoothed_ / 8, 2 * variation_); }

private:
    Duration smoothed_ = std::chrono::milliseconds(100);
    Duration variation_ = std::chrono::milliseconds(50);
    bool measured_ = false;
};

/// A token bucket that limits the bytes sent each second.
class Pacer {
public:
    /// How many bytes may go now, if they come at `rate` a second and are saved up for at most `burst` seconds.
    double allowance(double rate, double burst, Time now) {
        const double elapsed = last_ ? to_seconds(now - *last_) : burst;
        last_ = now;
        balance_ = std::min(balance_ + rate * elapsed, rate * burst);
        return balance_;
    }

    /// The balance may go negative.
    void spend(std::size_t bytes) { balance_ -= static_cast<double>(bytes); }

    /// Raises the balance to at least -`debt` bytes.
    void forgive_beyond(double debt) { balance_ = std::max(balance_, -debt); }

private:
    double balance_ = 0;
    std::optional<Time> last_;
};

}  // namespace tumble::channel
