#include "server/world/tick_clock.hpp"

#include <algorithm>

namespace tumble::server {
namespace {

/// The longest that a dormant world keeps a newcomer's first command waiting.
constexpr double max_dormant_wait_seconds = 0.05;

}  // namespace

void TickClock::pause(std::uint32_t steps) {
    steps_owed_ += steps;
    paused_ = true;
}

void TickClock::resume() {
    paused_ = false;
    steps_owed_ = 0;
}

Time TickClock::wake_time(bool dormant) const {
    const Time next = due();
    if (!dormant || next <= last_wake_) return next;
    const Duration wait = from_seconds(std::min(max_dormant_wait_seconds, (TickSchedule::max_catch_up - 2) / rate_));
    return next + wait - next.time_since_epoch() % wait;
}

std::uint64_t TickClock::begin_tick(Time now) {
    if (!halted()) {
        ++ticks_begun_;
        if (paused_) --steps_owed_;
    }
    last_wake_ = now;
    const std::uint64_t skipped = schedule_.take(now);
    speed_.count(skipped, now);
    return skipped;
}

bool TickClock::ends_late(bool dormant, Time now) {
    const bool overdue = now > due();
    if (dormant) excused_ticks_ = TickSchedule::max_catch_up + 1;
    if (excused_ticks_ == 0) return overdue;
    excused_ticks_ = overdue || dormant ? excused_ticks_ - 1 : 0;
    return false;
}

}  // namespace tumble::server
