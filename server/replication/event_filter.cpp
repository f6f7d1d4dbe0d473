#include "server/replication/event_filter.hpp"

#include <algorithm>

namespace tumble::server {
namespace {

// Rough sizes on the wire.
constexpr std::size_t begin_bytes = 104;
constexpr std::size_t end_bytes = 40;
constexpr std::size_t changes_bytes = 96;

constexpr std::uint32_t contact_kinds =
    EventFilter::bit_of(EventKind::ContactBegin) | EventFilter::bit_of(EventKind::ContactEnd);
constexpr std::uint32_t trigger_kinds =
    EventFilter::bit_of(EventKind::TriggerEnter) | EventFilter::bit_of(EventKind::TriggerExit);

/// The longest that unused bandwidth is saved up for a burst of events.
constexpr double saving_seconds = 1;

/// The factor by which the remembered strongest impulse fades at each step with events.
constexpr double fading = 0.98;

bool is_hidden(const Event& event, const InterestSet& interest) {
    return interest.may_hide() && (interest.hides(event.a) || interest.hides(event.b));
}

}  // namespace

ClientEventFilter::ClientEventFilter(const EventFilter& filter, PlayerId player, Tick joined)
    : filter_(filter), player_(player), joined_(joined) {}

void ClientEventFilter::follow(const EventLog& log, const InterestSet& interest, double bytes_per_second, Time now) {
    if (log.events().empty()) return;
    full_ = bytes_per_second * saving_seconds;
    pacer_.forgive_beyond(full_);
    credit_ = pacer_.allowance(bytes_per_second, saving_seconds, now);
    strongest_ *= fading;

    thread_local std::vector<std::uint32_t> chosen;
    chosen.assign(log.singles().begin(), log.singles().end());
    std::erase_if(chosen, [&](std::uint32_t place) { return is_hidden(log.events()[place], interest); });
    choose_begins(log, interest, chosen);
    for (const auto& [event, contact] : log.ends()) {
        const bool begin_sent = sent_begins_.erase(contact.number);
        if ((!begin_sent && contact.began > joined_) || is_hidden(log.events()[event], interest)) continue;
        // A contact that began before the client joined has only its end left to filter.
        if (begin_sent || (passes(contact, interest) && affords(contact, end_bytes))) chosen.push_back(event);
    }
    std::ranges::sort(chosen);
    for (const std::uint32_t place : chosen) {
        if (wants(log.events()[place].kind)) held_.push_back(log.events()[place]);
    }
}

void ClientEventFilter::choose_begins(const EventLog& log, const InterestSet& interest,
                                      std::vector<std::uint32_t>& chosen) {
    thread_local std::vector<const EventLog::Item*> buffer;
    buffer.resize(log.begins().size());
    const std::span passed = buffer;
    std::size_t count = 0;
    for (const EventLog::Item& item : log.begins()) {
        passed[count] = &item;
        count += static_cast<std::size_t>(passes(item.contact, interest));
    }
    bool spent = false;
    for (const EventLog::Item* item : passed.first(count)) {
        if (is_hidden(log.events()[item->event], interest)) continue;
        if (spent && !never_skipped(item->contact)) {
            ++skipped_;
        } else if (affords(item->contact, begin_bytes + end_bytes)) {
            sent_begins_.insert(item->contact.number);
            chosen.push_back(item->event);
        } else {
            spent = true;
        }
    }
}

/// A branch on whether the bodies are in view would often be mispredicted, so there is none.
[[gnu::always_inline]] inline bool ClientEventFilter::passes(const EventLog::Contact& contact,
                                                             const InterestSet& interest) const {
    const std::uint32_t kinds = contact.trigger ? trigger_kinds : contact_kinds;
    if ((filter_.kinds & kinds) == 0 || (!contact.trigger && contact.impulse < filter_.min_impulse)) return false;
    if (filter_.everywhere || interest.sees_everywhere() || owns(contact)) return true;
    // Both bodies must be in view, since a floor is in every view.
    return static_cast<int>(interest.sees(contact.slot_a)) + static_cast<int>(interest.sees(contact.slot_b)) == 2;
}

bool ClientEventFilter::affords(const EventLog::Contact& contact, std::size_t cost) {
    if (!never_skipped(contact)) {
        // Once half of the credit is spent, ever stronger impulses are needed. That saves the rest for strong contacts.
        strongest_ = std::max(strongest_, contact.impulse);
        if (credit_ < static_cast<double>(cost) || contact.impulse * full_ < strongest_ * (full_ - 2 * credit_)) {
            ++skipped_;
            return false;
        }
    }
    credit_ -= static_cast<double>(cost);
    pacer_.spend(cost);
    return true;
}

void ClientEventFilter::drain(Changes& changes) {
    if (has_events()) pacer_.spend(changes_bytes);
    changes.events.assign(held_.begin(), held_.end());
    changes.control_events = std::exchange(held_controls_, {});
    changes.skipped_contacts = std::exchange(skipped_, 0);
    held_.clear();
    if (constexpr std::size_t ordinary_count = 128; held_.capacity() > ordinary_count) held_.shrink_to_fit();
}

}  // namespace tumble::server
