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

    void hold(const ControlEvent& event) { held_controls_.push_back(event); }

    [[nodiscard]] bool has_events() const { return !held_.empty() || !held_controls_.empty(); }
    [[nodiscard]] bool has_skipped() const { return skipped_ > 0; }

    /// Moves what is held into a message.
    void drain(Changes& changes);

    void prefetch_buffers() const { sent_begins_.prefetch_buffers(); }

private:
    [[nodiscard]] bool wants(EventKind kind) const { return (filter_.kinds & EventFilter::bit_of(kind)) != 0; }
    [[nodiscard]] bool owns(const EventLog::Contact& contact) const {
        return contact.owner_a == player_ || contact.owner_b == player_;
    }
    [[nodiscard]] bool never_skipped(const EventLog::Contact& contact) const {
        return contact.trigger || owns(contact);
    }
    void choose_begins(const EventLog& log, const InterestSet& interest, std::vector<std::uint32_t>& chosen);
    [[nodiscard]] bool passes(const EventLog::Contact& contact, const InterestSet& interest) const;
    bool affords(const EventLog::Contact& contact, std::size_t cost);

    EventFilter filter_;
    PlayerId player_;
    Tick joined_;
    IndexSet sent_begins_;  ///< The open contacts whose begin the client was sent.
    channel::Pacer pacer_;
    double credit_ = 0;     ///< Bytes.
    double full_ = 0;       ///< The most that the credit can be.
    double strongest_ = 0;  ///< The strongest recent impulse, which fades with time.
    std::vector<Event> held_;
    std::vector<ControlEvent> held_controls_;
    std::uint32_t skipped_ = 0;
};

}  // namespace tumble::server
