#include "server/ops/lifecycle.hpp"

#include "protocol/json/write.hpp"

namespace tumble::server {
namespace {

/// How long a stopping server waits for its clients to receive their Goodbye.
constexpr Duration goodbye_timeout = std::chrono::seconds(2);

}  // namespace

Lifecycle::Lifecycle(const LifecycleSettings& settings, Host& host, LogSink log, std::function<void()> save)
    : settings_(settings), host_(host), log_(std::move(log)), save_(std::move(save)) {}

void Lifecycle::drain(const std::string& why, Time now) {
    const std::size_t players = host_.players().size();
    if (phase_ != Phase::Serving || players == 0 || settings_.drain_seconds == 0) return stop(why, now);
    why_ = why;
    log_(LogLevel::Info, "draining for up to " + json::to_text(settings_.drain_seconds) + " s, with " +
                             std::to_string(players) + (players == 1 ? " player: " : " players: ") + why);
    host_.drain();
    enter(Phase::Draining, now + from_seconds(settings_.drain_seconds));
}

void Lifecycle::stop(const std::string& why, Time now) {
    if (phase_ > Phase::Draining) return;
    why_ = why;
    halt(now);
}

void Lifecycle::halt(Time now) {
    log_(LogLevel::Info, "stopping: " + why_);
    host_.halt();
    enter(Phase::Halting, now + from_seconds(settings_.stall_seconds));
}

void Lifecycle::enter(Phase phase, Time deadline) {
    phase_ = phase;
    deadline_ = deadline;
}

void Lifecycle::update(Time now) {
    const bool due = now >= deadline_;
    switch (phase_) {
        case Phase::Draining:
            if (due || host_.players().size() == 0) halt(now);
            break;
        case Phase::Halting:
            if (!due && host_.busy()) break;
            save_();
            host_.stop(why_);
            enter(Phase::Closing, Time::max());
            break;
        case Phase::Closing:
            // Saving may have taken long, so the timeout starts at the first update after it.
            deadline_ = std::min(deadline_, now + goodbye_timeout);
            if (due || host_.stopped()) phase_ = Phase::Over;
            break;
        case Phase::Serving:
        case Phase::Over: break;
    }
}

Result<void> Lifecycle::healthy() const {
    if (!host_.stalled(from_seconds(settings_.stall_seconds))) return {};
    return fail("a world has not ticked for " + json::to_text(settings_.stall_seconds) + " s");
}

Result<void> Lifecycle::ready() const {
    if (!host_.players().admitting) return fail("draining");
    if (!reachable_) return fail("no public address has been found yet");
    if (!started_) return fail("starting");
    return healthy();
}

}  // namespace tumble::server
