#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "protocol/channel/basics.hpp"

namespace tumble::channel {

/// Notices when this process has not been running. A peer is not to blame for silence that nobody listened to.
class StallDetector {
public:
    /// Call it several times a second. Returns the time since the last call if that was a stall, and otherwise zero.
    Duration check(Time now) {
        const Duration gap = now - std::exchange(last_, now).value_or(now);
        return gap > std::chrono::seconds(1) ? gap : Duration{};
    }

private:
    std::optional<Time> last_;
};

/// Measures how long something has been awaited, stalls aside.
class Silence {
public:
    explicit Silence(Time now) : since_(now) {}

    void reset(Time now) { since_ = now; }

    /// `stall` is what a StallDetector has just returned.
    bool exceeds(Duration limit, Time now, Duration stall) {
        since_ = std::min(now, since_ + stall);
        return now - since_ > limit;
    }

private:
    Time since_;
};

}  // namespace tumble::channel
