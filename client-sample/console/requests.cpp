#include "client-sample/console/requests.hpp"

#include <algorithm>

namespace tumble::console {
namespace {

constexpr double max_wait_seconds = 1e6;

/// Snapshots and input reports may be lost, so neither is waited for longer than this beyond the time that it is due.
constexpr std::chrono::seconds report_timeout(5);

}  // namespace

RequestId RequestTracker::send(Request request) {
    return std::visit([&](auto& what) { return start(std::move(what)); }, request);
}

RequestId RequestTracker::start(Command command) { return *in_world_.insert(client_.send(std::move(command))).first; }
RequestId RequestTracker::start(Custom message) { return *in_world_.insert(client_.send(std::move(message))).first; }

RequestId RequestTracker::start(const SetInput& set) {
    if (!client_.joined()) return add_local({.error = "not in a world: join one first"});
    const ReplicaBody* body =
        set.body ? std::visit([&](const auto& key) { return client_.replica().find(key); }, *set.body) : nullptr;
    if (set.body && body == nullptr) return add_local({.error = "body: no such body is in view"});
    client_.drive(body != nullptr ? body->info.id : BodyId::None);
    client_.set_input(set.input);
    return add_local(
        {.deadline = Time::clock::now() + report_timeout, .input_tick = static_cast<Tick>(client_.input_tick()) + 1});
}

RequestId RequestTracker::start(const Wait& wait) {
    if (wait.seconds < 0 || wait.seconds > max_wait_seconds)
        return add_local({.error = "seconds: must be from 0 to 1000000"});
    return add_local({.deadline = Time::clock::now() + from_seconds(wait.seconds)});
}

RequestId RequestTracker::add_local(LocalRequest request) {
    request.id = next_local_--;
    return local_.emplace_back(std::move(request)).id;
}

std::optional<CommandResult> RequestTracker::result_of(const LocalRequest& request) const {
    const Tick tick = client_.replica().tick();
    const bool overdue = Time::clock::now() >= request.deadline;
    if (!request.input_tick) return overdue ? std::optional(CommandResult{tick, request.error}) : std::nullopt;
    const std::optional<InputReport>& report = client_.input_report();
    if (report && report->applied >= *request.input_tick) return CommandResult{tick, report->refusal};
    // The input stays set, and acts once there is a tick for it to act in.
    if (!client_.joined() || client_.replica().world().paused) return CommandResult{tick};
    if (overdue) return CommandResult{tick, "the server did not confirm the input"};
    return {};
}

void RequestTracker::update(const OnResult& on_result) {
    std::erase_if(local_, [&](const LocalRequest& request) {
        const std::optional<CommandResult> result = result_of(request);
        if (result) on_result(request.id, *result);
        return result.has_value();
    });
}

void RequestTracker::await_state(Tick tick) {
    if (tick <= awaited_tick_) return;
    const Replica& replica = client_.replica();
    const double ticks = tick > replica.tick() ? static_cast<double>(tick - replica.tick()) : 0;
    awaited_tick_ = tick;
    state_deadline_ = Time::clock::now() + report_timeout + from_seconds(ticks / replica.world().settings.tick_rate);
}

void RequestTracker::note_joined() {
    snapshot_tick_ = client_.replica().tick();
    awaited_tick_ = 0;
}

bool RequestTracker::waiting() const {
    return std::ranges::any_of(local_, [](const LocalRequest& request) { return !request.input_tick; });
}

bool RequestTracker::settled() const {
    const std::size_t held_up = client_.replica().world().paused ? in_world_.size() : 0;
    const bool state_due = client_.joined() && snapshot_tick_ < awaited_tick_ && Time::clock::now() < state_deadline_;
    return client_.unanswered() <= held_up && local_.empty() && !state_due;
}

}  // namespace tumble::console
