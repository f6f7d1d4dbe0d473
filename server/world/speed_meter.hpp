#pragma once

#include <cmath>
#include <cstdint>

#include "protocol/channel/basics.hpp"

namespace tumble::server {

/// How fast a world's time passes, as a fraction of real time, judged a second at a time.
class SpeedMeter {
public:
    explicit SpeedMeter(Time now) : since_(now) {}

    /// Counts one tick that ran, and those skipped before it.
    void count(std::uint64_t skipped, Time now) {
        ++ran_;
        skipped_ += skipped;
        if (now - since_ < std::chrono::seconds(1)) return;
        const double measured = static_cast<double>(ran_) / static_cast<double>(ran_ + skipped_);
        // Small changes are ignored, so that clients are not told of every hitch.
        if (skipped_ == 0 || std::abs(measured - speed_) > 0.1) speed_ = measured;
        ran_ = skipped_ = 0;
        since_ = now;
    }

    /// Exactly 1 while it keeps up.
    [[nodiscard]] double speed() const { return speed_; }

private:
    Time since_;
    std::uint64_t ran_ = 0;
    std::uint64_t skipped_ = 0;
    double speed_ = 1;
};

}  // namespace tumble::server
