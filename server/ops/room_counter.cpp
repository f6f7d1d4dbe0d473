#include "server/ops/room_counter.hpp"

#include <algorithm>
#include <utility>

namespace tumble::server {
namespace {

/// Bounds the memory that a wild count can take. Any rooms beyond it are given up at once.
constexpr std::size_t max_reservations = 1 << 16;

}  // namespace

bool RoomCounter::update(std::size_t worlds, Time now) {
    const std::size_t before = std::exchange(worlds_, worlds);
    if (worlds > before) new_worlds_ += worlds - before;
    return worlds != before || (!reservations_.empty() && reservations_.front() <= now);
}

std::int64_t RoomCounter::reconcile(std::int64_t count, std::int64_t capacity, Time now) {
    for (; expected_ < count && reservations_.size() < max_reservations; ++expected_) {
        reservations_.push_back(now + lifetime_);
    }
    // A matchmaker may give a reservation back by lowering the counter.
    for (; expected_ > count && !reservations_.empty(); --expected_) reservations_.pop_front();
    for (; new_worlds_ > 0 && !reservations_.empty(); --new_worlds_) reservations_.pop_front();
    new_worlds_ = 0;
    while (!reservations_.empty() && reservations_.front() <= now) reservations_.pop_front();

    wanted_ = std::min(static_cast<std::int64_t>(worlds_ + reservations_.size()), capacity);
    // Until it is confirmed the counter may be either, and a surplus is safely taken for a reservation.
    expected_ = std::min(count, wanted_);
    return wanted_ - count;
}

}  // namespace tumble::server
