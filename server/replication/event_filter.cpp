#include "server/replication/event_filter.hpp"

#include <algorithm>

namespace tumble::server {
namespace {

// About what each takes on the wire.
constexpr std::size_t begin_bytes = 104;
constexpr std::size_t end_bytes = 40;
constexpr std::size_t changes_bytes = 96;

constexpr std::uint32_t contact_kinds =
    EventFilter::bit_of(EventKind::ContactBegin) | EventFilter::bit_of(EventKind::ContactEnd);
constexpr std::uint32_t trigger_kinds =
    EventFilter::bit_of(EventKind::TriggerEnter) | EventFilter::bit_of(EventKind::TriggerExit);

/// A burst may use what this long has saved up.
constexpr double saving_seconds = 1;

/// What is left of the strongest impulse after each step with events.
constexpr double fading = 0.98;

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
    bool spent = false;
    for (const auto& [event, touch] : log.begins()) {
        if (spent && !promised(touch)) {
            skipped_ += passes(touch, interest) ? 1 : 0;
            continue;
        }
        if (!passes(touch, interest)) continue;
        if (!affords(touch, begin_bytes + end_bytes)) {
            spent = true;
            continue;
        }
        told_.insert(touch.number);
        chosen.push_back(event);
    }
    for (const auto& [event, touch] : log.ends()) {
        // Of a touch that is older than the client, the end is all that there is to choose.
        if (told_.erase(touch.number) ||
            (touch.began <= joined_ && passes(touch, interest) && affords(touch, end_bytes))) {
            chosen.push_back(event);
        }
    }
    std::ranges::sort(chosen);
    for (const std::uint32_t place : chosen) {
        if (wants(log.events()[place].kind)) held_.push_back(log.events()[place]);
    }
}

/// Whether a touch is in view is a toss-up, so that is worked out without a branch.
inline bool ClientEventFilter::passes(const EventLog::Touch& touch, const InterestSet& interest) const {
    const std::uint32_t kinds = touch.trigger ? trigger_kinds : contact_kinds;
    if ((filter_.kinds & kinds) == 0 || (!touch.trigger && touch.impulse < filter_.min_impulse)) return false;
    if (filter_.everywhere || interest.sees_everywhere() || owns(touch)) return true;
    // Both bodies, since a floor is in every view.
    return static_cast<int>(interest.sees(touch.slot_a)) + static_cast<int>(interest.sees(touch.slot_b)) == 2;
}

bool ClientEventFilter::affords(const EventLog::Touch& touch, std::size_t cost) {
    if (!promised(touch)) {
        // Below half, the bar rises as the credit falls. That keeps it for strong contacts which are yet to come.
        strongest_ = std::max(strongest_, touch.impulse);
        if (credit_ < static_cast<double>(cost) || touch.impulse * full_ < strongest_ * (full_ - 2 * credit_)) {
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
    changes.skipped_contacts = std::exchange(skipped_, 0);
    held_.clear();
    if (constexpr std::size_t ordinary_count = 128; held_.capacity() > ordinary_count) held_.shrink_to_fit();
}

}  // namespace tumble::server
