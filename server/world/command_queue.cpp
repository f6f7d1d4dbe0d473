#include "server/world/command_queue.hpp"

#include <algorithm>
#include <unordered_map>

#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

/// Runs the requests of one tick.
class RequestRunner {
public:
    explicit RequestRunner(const CommandQueue::Target& target) : target_(target) {}

    Outcome run(const Request& request) {
        Outcome outcome{request.player, request.id, {.tick = sim_.tick()}};
        const Result<void> done =
            std::visit([&](const auto& action) { return run(action, request, outcome); }, request.action);
        if (!done) outcome.result.error = done.error().message;
        return outcome;
    }

private:
    Result<void> run(const PlayerInfo& member, const Request& /*request*/, Outcome& /*outcome*/) {
        if (rules_ != nullptr) rules_->join(member);
        return {};
    }

    Result<void> run(Request::Leave /*leave*/, const Request& request, Outcome& /*outcome*/) {
        if (rules_ != nullptr) rules_->leave(request.player);
        sim_.remove_player(request.player);
        return {};
    }

    Result<void> run(Request::Reset /*reset*/, const Request& /*request*/, Outcome& /*outcome*/) {
        sim_.reset();
        if (rules_ != nullptr) rules_->restart();
        return {};
    }

    Result<void> run(Request::Reload /*reload*/, const Request& /*request*/, Outcome& /*outcome*/) {
        if (!target_.reload_control)
            return rules_ != nullptr ? rules_->reload() : fail("name: that world has no script");
        Result<void> control = target_.reload_control();
        Result<void> rules = rules_ != nullptr && rules_->scripted() ? rules_->reload() : Result<void>{};
        return control ? rules : control;
    }

    Result<void> run(const Custom& message, const Request& request, Outcome& outcome) {
        if (rules_ == nullptr) return fail("this world has no rules to take a message");
        if (request.observer) return fail("an observer cannot send the rules a message: join as a player");
        if (const Check fault = check_message(request.rank, target_.policy)) return fail(fault->message());
        if (const Check fault = check_custom(message)) return fail(fault->message());
        return metered(request, outcome, [&] { return rules_->message(request.player, message); });
    }

    Result<void> run(const Command& command, const Request& request, Outcome& outcome) {
        if (const Check fault = check_policy(command, request, outcome)) return fail(fault->message());
        if (rules_ != nullptr && !request.observer) {
            Result<void> allowed = metered(request, outcome, [&] { return rules_->allow(request.player, command); });
            if (!allowed) return allowed;
        }
        const auto apply = [&] {
            outcome.result = sim_.apply(command, viewer_of(request));
            return Result<void>{};
        };
        const bool searches = answer_to(command) != Answer::None || std::holds_alternative<Explode>(command);
        return searches ? metered(request, outcome, apply) : apply();
    }

    [[nodiscard]] Viewer viewer_of(const Request& request) const {
        const bool sees_all = request.rank == Rank::Admin || target_.recording;
        return {request.player, rules_ != nullptr ? rules_->team_of(request.player) : "", sees_all};
    }

    /// Checking a body's new place means colliding it with all that is there, so that work is limited as a step's is.
    Check check_policy(const Command& command, const Request& request, Outcome& outcome) {
        physics::Work& used = check_work_[request.player];
        const bool places = std::holds_alternative<Spawn>(command) || std::holds_alternative<Set>(command) ||
                            std::holds_alternative<SpawnPrefab>(command);
        if (places && target_.limits.step_share > 0 &&
            static_cast<double>(used) * physics::seconds_per_work * 1000 > target_.limits.step_milliseconds) {
            return Fault{"over the limit of time for placing one client's bodies in a tick"};
        }
        const physics::Work before = physics::thread_work;
        const Viewer viewer = viewer_of(request);
        const Simulation::SeenBy seen(sim_, viewer);
        Check fault = check_command(command, request.player, request.rank, target_.policy, sim_);
        used += outcome.check_work = physics::thread_work - before;
        return fault;
    }

    /// What a query, an explosion or the rules cost depends on the world, so it is measured and charged to the player.
    template <class Work>
    Result<void> metered(const Request& request, Outcome& outcome, const Work& work) {
        Duration& used = times_[request.player];
        if (request.rank != Rank::Admin && 1000 * to_seconds(used) > target_.limits.query_milliseconds) {
            return fail("over the limit of time for one client's queries in a tick");
        }
        const Duration before = target_.environment.thread_time();
        Result<void> done = work();
        const Duration taken = target_.environment.thread_time() - before;
        outcome.query_time += taken;
        used += taken;
        return done;
    }

    const CommandQueue::Target& target_;
    Simulation& sim_ = target_.sim;
    RulesRunner* rules_ = target_.rules;
    std::unordered_map<PlayerId, Duration> times_;
    std::unordered_map<PlayerId, physics::Work> check_work_;
};

}  // namespace

bool CommandQueue::drop_visits(PlayerId player) {
    const auto is_theirs = [&](const Request& request) { return request.player == player; };
    const auto awaits_answer = [&](const Request& request) { return is_theirs(request) && request.needs_answer(); };
    const auto rest = std::find_if(waiting_.rbegin(), waiting_.rend(), awaits_answer).base();
    const auto first = std::find_if(rest, waiting_.end(), is_theirs);
    const bool unheard_of = first != waiting_.end() && std::holds_alternative<PlayerInfo>(first->action);
    waiting_.erase(std::remove_if(first, waiting_.end(), is_theirs), waiting_.end());
    return unheard_of;
}

std::vector<Outcome> CommandQueue::refuse_all(Tick tick, const std::string& error) {
    std::vector<Outcome> refusals;
    for (const Request& request : std::exchange(waiting_, {})) {
        if (request.needs_answer()) refusals.push_back({request.player, request.id, {.tick = tick, .error = error}});
    }
    return refusals;
}

void CommandQueue::run(const Target& target, std::vector<Outcome>& outcomes) {
    RequestRunner runner(target);
    for (const Request& request : due_) {
        Outcome outcome = runner.run(request);
        if (request.needs_answer()) outcomes.push_back(std::move(outcome));
    }
    due_.clear();
}

}  // namespace tumble::server
