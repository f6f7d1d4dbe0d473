#include "sdk/core/predict/event_matcher.hpp"

#include <algorithm>
#include <limits>

namespace tumble::predict {
namespace {

/// Events that are alike count as the same one only if they are within this time of each other.
constexpr double matching_seconds = 0.25;

constexpr Tick for_ever = std::numeric_limits<Tick>::max();

bool are_alike(const AnyEvent& first, const AnyEvent& second) {
    if (first.index() != second.index()) return false;
    if (const auto* one = std::get_if<ControlEvent>(&first)) {
        const auto& other = std::get<ControlEvent>(second);
        return one->body == other.body && one->name == other.name;
    }
    const auto &one = std::get<Event>(first), &other = std::get<Event>(second);
    return one.kind == other.kind && one.joint == other.joint &&
           std::minmax(one.a, one.b) == std::minmax(other.a, other.b);
}

bool involves(const AnyEvent& event, const EventMatcher::BodyTest& test) {
    if (const auto* control = std::get_if<ControlEvent>(&event)) return test(control->body);
    return test(std::get<Event>(event).a) || test(std::get<Event>(event).b);
}

}  // namespace

void EventMatcher::update(std::span<const AnyEvent> foreseen, Tick reported, const BodyTest& drawn) {
    reported_.clear();
    const bool left = std::exchange(join_, sources_.world.join()) != sources_.world.join();
    if (left) {
        withdraw_until(for_ever);
        taken_ = last_report_ = 0;
        owed_.clear();
    } else {
        take_from_server(drawn);
        take_foreseen(foreseen, reported, drawn);
    }
    while (!undrawn_.empty() &&
           (left || static_cast<double>(tick_of(undrawn_.front())) <= sources_.world.draw_tick())) {
        reported_.push_back({EventStatus::Unpredicted, ++last_id_, std::move(undrawn_.front())});
        undrawn_.pop_front();
    }

    // An event is withdrawn only once all that the server sent until well after its tick has arrived.
    const InputLog& log = sources_.input_log();
    if (log.driver && log.join == join_ && std::exchange(last_report_, log.report_tick) != log.report_tick)
        owed_.emplace_back(log.report_tick, log.driver->events_sent);
    const Tick newest = sources_.replica().tick(), kept = sources_.ticks_in(PredictionLog::kept_seconds);
    Tick complete = newest - std::min(newest, kept);
    for (; !owed_.empty() && static_cast<std::int32_t>(owed_.front().second - taken_) <= 0; owed_.pop_front())
        complete = std::max(complete, owed_.front().first);
    withdraw_until(complete - std::min(complete, sources_.ticks_in(matching_seconds)));
}

void EventMatcher::take_from_server(const BodyTest& drawn) {
    const PredictionLog& told = sources_.prediction_log();
    const auto count =
        std::min<std::uint64_t>(told.event_count - std::exchange(taken_, told.event_count), told.events.size());
    for (auto event = told.events.end() - static_cast<std::ptrdiff_t>(count); event != told.events.end(); ++event) {
        const Tick tick = tick_of(*event);
        if (Shown* shown = nearest(*event, [](const Shown& one) { return one.happened == 0; })) {
            shown->happened = tick;
            reported_.push_back({EventStatus::Confirmed, shown->id, *event});
        } else if (involves(*event, drawn)) {
            // The body is drawn ahead of the snapshots, so this is late already.
            shown_.push_back({++last_id_, *event, tick, tick});
            reported_.push_back({EventStatus::Unpredicted, last_id_, *event});
        } else {
            undrawn_.insert(std::ranges::upper_bound(undrawn_, tick, {}, tick_of), *event);
        }
    }
}

void EventMatcher::take_foreseen(std::span<const AnyEvent> foreseen, Tick reported, const BodyTest& drawn) {
    for (Shown& shown : shown_) shown.matched = false;
    // Events that have kept their tick come first, so that one which has moved cannot take their places.
    std::vector<const AnyEvent*> rest;
    for (const AnyEvent& event : foreseen) {
        if (!involves(event, drawn) || !is_wanted(event)) continue;
        Shown* same = nearest(event, [&](const Shown& one) { return !one.matched && one.predicted == tick_of(event); });
        same != nullptr ? void(same->matched = true) : rest.push_back(&event);
    }
    const auto is_open = [&](const Shown& one) {
        return !one.matched && (one.happened == 0 || std::max(one.predicted, one.happened) > reported);
    };
    for (const AnyEvent* event : rest) {
        Shown* shown = nearest(*event, is_open);
        if (shown == nullptr) {
            shown = &shown_.emplace_back(Shown{++last_id_, *event});
            reported_.push_back({EventStatus::Predicted, last_id_, *event});
        }
        shown->predicted = tick_of(*event);
        shown->matched = true;
    }
}

void EventMatcher::withdraw_until(Tick tick) {
    std::erase_if(shown_, [&](const Shown& shown) {
        if (std::max(shown.predicted, shown.happened) > tick) return false;
        if (shown.happened == 0) reported_.push_back({EventStatus::Withdrawn, shown.id, shown.event});
        return true;
    });
}

EventMatcher::Shown* EventMatcher::nearest(const AnyEvent& event, const std::function<bool(const Shown&)>& eligible) {
    Shown* best = nullptr;
    Tick least = sources_.ticks_in(matching_seconds) + 1;
    for (Shown& shown : shown_) {
        const Tick tick = tick_of(event), apart = std::max(tick, shown.predicted) - std::min(tick, shown.predicted);
        if (apart < least && are_alike(event, shown.event) && eligible(shown)) best = &shown, least = apart;
    }
    return best;
}

bool EventMatcher::is_wanted(const AnyEvent& event) const {
    const PredictionLog& told = sources_.prediction_log();
    // Without terms, the server does not say how many events it has sent.
    if (!told.filter || !told.terms) return false;
    const auto* plain = std::get_if<Event>(&event);
    if (plain == nullptr) return true;
    const bool is_contact = plain->kind == EventKind::ContactBegin || plain->kind == EventKind::ContactEnd;
    const bool too_weak = is_contact && plain->impulse < told.filter->min_impulse;
    return !too_weak && (told.filter->kinds & EventFilter::bit_of(plain->kind)) != 0;
}

}  // namespace tumble::predict
