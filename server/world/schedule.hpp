#pragma once

#include <cstdint>

#include "protocol/channel/basics.hpp"

namespace tumble::server {

/// When a world's ticks are due. Each deadline is worked out from the start, so lateness never adds up to drift.
class TickSchedule {
public:
    /// After a stall, this many ticks are run back to back. The rest are skipped, and the world's time slips.
    static constexpr std::uint64_t max_catch_up = 5;

    TickSchedule(double tick_rate, Time start) : rate_(tick_rate), start_(start) {}

    [[nodiscard]] Time due() const { return start_ + from_seconds(static_cast<double>(next_) / rate_); }

    /// Takes the tick that is due, and returns how many had to be skipped before it.
    std::uint64_t take(Time now) {
        const auto latest = static_cast<std::uint64_t>(to_seconds(now - start_) * rate_);
        const std::uint64_t skipped = latest >= next_ + max_catch_up ? latest + 1 - max_catch_up - next_ : 0;
        next_ += skipped + 1;
        return skipped;
    }

private:
    double rate_;
    Time start_;
    std::uint64_t next_ = 1;
};

}  // namespace tumble::server
