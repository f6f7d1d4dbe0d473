#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "tumble/protocol/channel/basics.hpp"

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

    /// How long after sending a packet to give it up.
    [[nodiscard]] Duration loss_timeout() const {
        return std::min<Duration>(smoothed_ + 4 * variation_ + max_ack_delay, std::chrono::seconds(2));
    }

private:
    Duration smoothed_ = std::chrono::milliseconds(100);
    Duration variation_ = std::chrono::milliseconds(50);
    bool measured_ = false;
};

/// A token bucket that saves up for a tenth of a second.
class Pacer {
public:
    /// 0 is no limit.
    explicit Pacer(double bytes_per_second) : rate_(bytes_per_second > 0 ? bytes_per_second : unlimited) {}

    /// How many bytes may go now.
    std::size_t allowance(Time now) {
        const double elapsed = last_ ? to_seconds(now - *last_) : burst_seconds;
        last_ = now;
        balance_ = std::min(balance_ + rate_ * elapsed, rate_ * burst_seconds);
        return static_cast<std::size_t>(std::max(balance_, 0.0));
    }

    /// May overdraw.
    void spend(std::size_t bytes) { balance_ -= static_cast<double>(bytes); }

private:
    static constexpr double burst_seconds = 0.1;
    static constexpr double unlimited = 1e10;

    double rate_;
    double balance_ = 0;
    std::optional<Time> last_;
};

}  // namespace tumble::channel
