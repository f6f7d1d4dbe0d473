#pragma once

#include <cmath>

#include "tumble/protocol/channel/basics.hpp"
#include "tumble/protocol/message/basics.hpp"

namespace tumble {

/// Follows a world's ticks from when its snapshots arrive, smoothing out jitter and tracking drift.
class WorldClock {
public:
    WorldClock() = default;
    WorldClock(double tick_rate, Tick tick, Time now)
        : rate_(tick_rate), tick_(static_cast<double>(tick)), time_(now) {}

    void observe(Tick tick, Time now) {
        const double expected = arriving(now);
        const double error = static_cast<double>(tick) - expected;
        // A large error is a stall at either end, which would take too long to smooth away.
        const bool jump = std::abs(error) > jump_seconds * rate_;
        tick_ = expected + (jump ? error : error * gain);
        time_ = now;
    }

    /// The fractional tick whose snapshot would typically arrive at that time.
    [[nodiscard]] double arriving(Time time) const { return tick_ + to_seconds(time - time_) * rate_; }

private:
    static constexpr double gain = 0.05;
    static constexpr double jump_seconds = 0.25;

    double rate_ = 0;
    double tick_ = 0;
    Time time_;
};

}  // namespace tumble
