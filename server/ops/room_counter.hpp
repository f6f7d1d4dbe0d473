#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "protocol/channel/basics.hpp"

namespace tumble::server {

/// Works out what the Agones counter "rooms" should be: the server's worlds, plus the rooms that allocations have
/// reserved. An allocation adds to the counter at any moment, so the server only ever changes it by a difference.
/// When in doubt it counts too many, which ends when the reservations expire.
class RoomCounter {
public:
    /// A reservation that no world has taken is given up after `lifetime`.
    explicit RoomCounter(Duration lifetime) : lifetime_(lifetime) {}

    /// Each new world takes the oldest reservation. Returns whether the counter may now be wrong.
    bool update(std::size_t worlds, Time now);

    /// Takes the counter as it was just read, and returns what to add to it.
    std::int64_t reconcile(std::int64_t count, std::int64_t capacity, Time now);

    /// The difference from the last reconcile() is known to have been added.
    void confirm() { expected_ = wanted_; }

    [[nodiscard]] bool has_reservations(Time now) const { return !reservations_.empty() && reservations_.back() > now; }

private:
    Duration lifetime_;
    std::size_t worlds_ = 0;
    std::size_t new_worlds_ = 0;     ///< Made since the last reconcile(), which may yet find their reservations.
    std::deque<Time> reservations_;  ///< When each expires, the oldest first.
    std::int64_t expected_ = 0;      ///< The least that the counter can be, unless somebody else has lowered it.
    std::int64_t wanted_ = 0;
};

}  // namespace tumble::server
