#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "protocol/channel/basics.hpp"

namespace tumble::channel {

/// Notices when this process has not been running. Time spent stalled must not count towards a peer's timeout.
class StallDetector {
public:
    /// Call it several times a second. Returns the time since the last call if that was a stall, and otherwise zero.
    Duration check(Time now) {
        const Duration elapsed = now - std::exchange(last_, now).value_or(now);
        return elapsed > std::chrono::seconds(1) ? elapsed : Duration{};
    }

private:
    std::optional<Time> last_;
};

/// A timeout timer: measures the time since it was reset, not counting stalls of this process.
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
