#include "server/net/turn_pacer.hpp"

#include <algorithm>
#include <utility>

namespace tumble::server {
namespace {

constexpr Duration turn_interval = std::chrono::milliseconds(1);
constexpr Duration counting_interval = std::chrono::milliseconds(100);
constexpr double busy_events_per_second = 4000;

}  // namespace

bool TurnPacer::busy(Time now) {
    if (now - counted_since_ < counting_interval) return busy_;
    const double seconds = to_seconds(now - std::exchange(counted_since_, now));
    return busy_ = static_cast<double>(std::exchange(events_, 0)) >= busy_events_per_second * seconds;
}

Time TurnPacer::next_turn(Time began, Time deadline) const {
    return std::min(began + turn_interval, std::max(deadline, last_update_ + 2 * turn_interval));
}

void TurnPacer::sleep_until(Time time) {
    std::unique_lock lock(mutex_);
    wake_.wait_until(lock, time, [&] { return std::exchange(woken_, false); });
}

void TurnPacer::job_ended(Duration took) {
    if (took < turn_interval) return;
    {
        const std::scoped_lock lock(mutex_);
        woken_ = true;
    }
    wake_.notify_one();
}

}  // namespace tumble::server
