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
        double elapsed = 0;     ///< Time since the last reading.
        double speed = 1;       ///< The world's speed as a fraction of real time. 0 while it is paused.
        double arriving = 0;    ///< The tick whose snapshot is arriving now: WorldClock::arriving().
        double heard = 0;       ///< The newest tick received, plus one snapshot interval.
        double round_trip = 0;  ///< Used in place of the transit until that has been measured.
    };

    void advance(const Reading& now) {
        const double margin = min_buffer_ticks + std::min(2 * jitter_, max_jitter_seconds * rate_);
        const double lead = transit_.value_or(now.round_trip) + margin;
        const double coasted = tick_ + now.elapsed * now.speed;
        const double error = now.arriving + lead - coasted;
        const double max_correction = std::abs(error) > jump_seconds * rate_ ? std::abs(error) : slew * now.elapsed;
        // A server that has stalled does not make up the time, so the clock must not run on without it.
        const double furthest = now.heard + lead + overrun_seconds * rate_;
        tick_ = std::max(tick_, std::min(coasted + std::clamp(error, -max_correction, max_correction), furthest));
    }

    /// `transit` is the server's next tick when an input frame arrived, minus `arriving` when that frame was sent.
    /// Unlike the depth of the server's input buffer, it does not depend on this clock, so steering by it cannot
    /// oscillate.
    void observe(double transit) {
        if (transit_) jitter_ += (std::abs(transit - last_transit_) - jitter_) * gain;
        transit_ = std::lerp(transit_.value_or(transit), transit, 2 * gain);
        last_transit_ = transit;
    }

    [[nodiscard]] double tick() const { return tick_; }

private:
    /// The least input buffer, in ticks. An input frame is still in time when its first two datagrams are lost.
    static constexpr double min_buffer_ticks = 2;
    static constexpr double max_jitter_seconds = 0.15;
    static constexpr double jump_seconds = 0.1;
    static constexpr double overrun_seconds = 0.25;
    static constexpr double gain = 0.05;
    /// Steering makes the predicted world run at most this much fast or slow.
    static constexpr double slew = 0.05;

    double rate_ = 0;
    double tick_ = 0;
    std::optional<double> transit_;  ///< The moving average.
    double last_transit_ = 0;
    double jitter_ = 0;  ///< The mean change between transits, so that a change of route does not count as jitter.
};

}  // namespace tumble
