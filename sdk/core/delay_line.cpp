#include "sdk/core/delay_line.hpp"

#include <algorithm>

namespace tumble {

DelayLine::DelayLine(Transport transport, const LinkConditions& initial, std::uint64_t seed)
    : conditions(initial), transport_(transport) {
    // Seeded directly, neighbouring seeds would start with nearly the same numbers.
    std::seed_seq scrambled{seed, seed >> 32};
    random_.seed(scrambled);
}

void DelayLine::push(Bytes bytes, Time now) {
    if (conditions.bytes_per_second > 0) {
        if (transport_ == Transport::Udp && busy_until_ > now + conditions.queue) return;
        const Duration passage = from_seconds(static_cast<double>(bytes.size()) / conditions.bytes_per_second);
        now = busy_until_ = std::max(now, busy_until_) + passage;
    }
    const bool lost = uniform() < conditions.loss;
    if (transport_ == Transport::Udp) {
        if (lost) return;
        hold(bytes, arrival(now));
        if (uniform() < conditions.duplicates) hold(bytes, arrival(now));
    } else {
        const Time due = arrival(lost ? now + conditions.round_trip : now);
        hold(bytes, pieces_.empty() ? due : std::max(due, pieces_.rbegin()->first));
    }
}

double DelayLine::uniform() { return static_cast<double>(random_() - 1) / static_cast<double>(random_.max()); }

Time DelayLine::arrival(Time now) {
    return now + conditions.round_trip / 2 + from_seconds(uniform() * to_seconds(conditions.jitter));
}

void DelayLine::hold(Bytes bytes, Time until) {
    pieces_.emplace(until, std::vector(bytes.begin(), bytes.end()));
    bytes_ += bytes.size();
}

}  // namespace tumble
