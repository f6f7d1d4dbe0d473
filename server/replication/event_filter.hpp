#pragma once

#include "protocol/channel/pacing.hpp"
#include "server/replication/interest_set.hpp"

namespace tumble::server {

/// Chooses one client's events, and holds them until its next Changes.
class ClientEventFilter {
public:
    /// `joined` is the tick at which the client came in.
    ClientEventFilter(const EventFilter& filter, PlayerId player, Tick joined);

    /// Contacts that can be skipped get `bytes_per_second`, less what the other events take.
    void follow(const EventLog& log, const InterestSet& interest, double bytes_per_second, Time now);

    [[nodiscard]] bool has_events() const { return !held_.empty(); }
    [[nodiscard]] bool has_skipped() const { return skipped_ > 0; }

    /// Moves what is held into a message.
    void drain(Changes& changes);

private:
    [[nodiscard]] bool wants(EventKind kind) const { return (filter_.kinds & EventFilter::bit_of(kind)) != 0; }
    [[nodiscard]] bool owns(const EventLog::Touch& touch) const {
        return touch.owner_a == player_ || touch.owner_b == player_;
    }
    [[nodiscard]] bool promised(const EventLog::Touch& touch) const { return touch.trigger || owns(touch); }
    [[nodiscard]] bool passes(const EventLog::Touch& touch, const InterestSet& interest) const;
    bool affords(const EventLog::Touch& touch, std::size_t cost);

    EventFilter filter_;
    PlayerId player_;
    Tick joined_;
    IndexSet told_;  ///< The open touches whose begin was chosen.
    channel::Pacer pacer_;
    double credit_ = 0;     ///< Bytes.
    double full_ = 0;       ///< The most that the credit can be.
    double strongest_ = 0;  ///< A recent contact's impulse, fading.
    std::vector<Event> held_;
    std::uint32_t skipped_ = 0;
};

}  // namespace tumble::server
