#pragma once

#include <condition_variable>
#include <mutex>

#include "protocol/channel/basics.hpp"

namespace tumble::server {

/// Waking a thread costs more than handling a datagram does. So a busy network thread is not woken by each event, but
/// takes all that has come once a millisecond, as a network card moderates its interrupts.
class TurnPacer {
public:
    /// Counts datagrams, timers and ends of jobs.
    void count(std::size_t events) { events_ += events; }
    /// Whether the last tenth of a second had 4,000 events a second.
    bool busy(Time now);

    void note_update(Time now) { last_update_ = now; }
    /// When to take the turn after the one that began then. The host's `deadline` is kept, unless deadlines come so
    /// thick that they must share turns too.
    [[nodiscard]] Time next_turn(Time began, Time deadline) const;

    void sleep_until(Time time);
    /// Ends the present sleep or the next, if the job was too long to be one of many. Any thread may call it.
    void job_ended(Duration took);

private:
    std::size_t events_ = 0;
    Time counted_since_;
    Time last_update_;
    bool busy_ = false;

    std::mutex mutex_;
    std::condition_variable wake_;
    bool woken_ = false;
};

}  // namespace tumble::server
