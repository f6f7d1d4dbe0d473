#pragma once

#include <algorithm>
#include <cmath>

#include "protocol/channel/basics.hpp"
#include "protocol/session/messages.hpp"

namespace tumble {

/// Estimates a world's tick from the arrival times of its snapshots, smoothing out jitter and tracking drift.
class WorldClock {
public:
    WorldClock() = default;
    WorldClock(const WorldInfo& world, Time now)
        : rate_(world.settings.tick_rate),
          interval_(std::ceil(rate_ / world.snapshot_rate) / rate_),
          tick_(static_cast<double>(world.tick)),
          time_(now),
          speed_(world.paused ? 0 : world.speed),
          delay_(wanted_delay()) {}

    void observe(Tick tick, Time now) {
        const double expected = arriving(now);
        const double error = static_cast<double>(tick) - expected;
        // A large error is a stall at either end, which would take too long to smooth away.
        const bool jump = speed_ == 0 || std::abs(error) > jump_seconds * rate_;
        if (!jump) jitter_ += (std::abs(error) / rate_ - jitter_) * gain;
        const double most = slew * to_seconds(now - time_);
        delay_ += std::clamp(wanted_delay() - delay_, -most, most);
        tick_ = expected + (jump ? error : error * gain);
        time_ = now;
    }

    void set_status(const WorldStatus& status, Time now) {
        tick_ = static_cast<double>(status.tick);
        time_ = now;
        speed_ = status.paused ? 0 : status.speed;
    }

    /// The fractional tick whose snapshot would typically arrive at that time.
    [[nodiscard]] double arriving(Time time) const { return tick_ + to_seconds(time - time_) * rate_ * speed_; }

    /// The interpolation delay: how far behind arriving() to draw, so that the next snapshot is nearly always in time.
    [[nodiscard]] Duration delay() const { return from_seconds(delay_); }

private:
    static constexpr double gain = 0.05;
    static constexpr double jump_seconds = 0.25;
    static constexpr double margin_seconds = 0.01;
    /// Changing the delay makes the drawn world run at most this much fast or slow.
    static constexpr double slew = 0.05;

    [[nodiscard]] double wanted_delay() const { return interval_ + margin_seconds + 3 * jitter_; }

    double rate_ = 0;      ///< Ticks a second.
    double interval_ = 0;  ///< Seconds between snapshots.
    double tick_ = 0;      ///< The estimate at time_.
    Time time_;
    double speed_ = 1;   ///< The world's speed as a fraction of real time. 0 while it is paused.
    double jitter_ = 0;  ///< The mean deviation of arrival times, in seconds.
    double delay_ = 0;   ///< Seconds.
};

}  // namespace tumble
