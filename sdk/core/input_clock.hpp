#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace tumble {

/// The fractional tick to stamp input with. It runs far enough ahead of the snapshots for input to reach the server
/// just before its tick, and never runs backwards. All times are in ticks.
class InputClock {
public:
    InputClock() = default;
    explicit InputClock(double tick_rate) : rate_(tick_rate) {}

    struct Reading {
        double elapsed = 0;     ///< Since the last reading.
        double speed = 1;       ///< Of the world's time.
        double arriving = 0;    ///< WorldClock's.
        double heard = 0;       ///< The newest tick that could have been heard of by now, going by the last that was.
        double round_trip = 0;  ///< It stands in until a transit has been measured.
    };

    void advance(const Reading& now) {
        const double margin = least_depth + std::min(2 * jitter_, most_jitter_seconds * rate_);
        const double lead = transit_.value_or(now.round_trip) + margin;
        const double coasted = tick_ + now.elapsed * now.speed;
        const double error = now.arriving + lead - coasted;
        const double most = std::abs(error) > jump_seconds * rate_ ? std::abs(error) : slew * now.elapsed;
        // A server that has stalled does not make up the time, so the clock must not run on without it.
        const double furthest = now.heard + lead + overrun_seconds * rate_;
        tick_ = std::max(tick_, std::min(coasted + std::clamp(error, -most, most), furthest));
    }

    /// `transit` is from `arriving` as a frame was sent, to the server's next tick as it came in. Unlike the buffer's
    /// depth that it is worked out from, it does not depend on this clock, so steering by it cannot oscillate.
    void observe(double transit) {
        if (transit_) jitter_ += (std::abs(transit - last_transit_) - jitter_) * gain;
        transit_ = std::lerp(transit_.value_or(transit), transit, 2 * gain);
        last_transit_ = transit;
    }

    [[nodiscard]] double tick() const { return tick_; }

private:
    /// So that a frame is still in time when its first two datagrams are lost.
    static constexpr double least_depth = 2;
    static constexpr double most_jitter_seconds = 0.15;
    static constexpr double jump_seconds = 0.1;
    static constexpr double overrun_seconds = 0.25;
    static constexpr double gain = 0.05;
    /// Steering makes the predicted world run at most this much fast or slow.
    static constexpr double slew = 0.05;

    double rate_ = 0;
    double tick_ = 0;
    std::optional<double> transit_;  ///< The mean.
    double last_transit_ = 0;
    double jitter_ = 0;  ///< The mean change from one to the next, so that a new route does not pass for jitter.
};

}  // namespace tumble
