#include "server/world/tick_state.hpp"

#include <unordered_map>

#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

/// Carries out one tick's orders.
class Clerk {
public:
    Clerk(TickState& simulation, const Environment& environment) : simulation_(simulation), environment_(environment) {}

    void carry_out(const Request& order) {
        Outcome outcome{order.player, order.request, {.tick = sim_.tick()}};
        const Result<void> done =
            std::visit([&](const auto& action) { return run(action, order, outcome); }, order.action);
        if (!done) outcome.result.error = done.error().message;
        if (order.is_request()) simulation_.outcomes.push_back(std::move(outcome));
    }

private:
    Result<void> run(const PlayerInfo& member, const Request& /*order*/, Outcome& /*outcome*/) {
        if (rules_ != nullptr) rules_->join(member);
        return {};
    }

    Result<void> run(Request::Leave /*leave*/, const Request& order, Outcome& /*outcome*/) {
        if (rules_ != nullptr) rules_->leave(order.player);
        sim_.remove_player(order.player);
        return {};
    }

    Result<void> run(Request::Reset /*reset*/, const Request& /*order*/, Outcome& /*outcome*/) {
        sim_.reset();
        if (rules_ != nullptr) rules_->restart();
        return {};
    }

    Result<void> run(Request::Reload /*reload*/, const Request& /*order*/, Outcome& /*outcome*/) {
        return rules_ != nullptr ? rules_->reload() : fail("name: that world has no script");
    }

    Result<void> run(const Custom& message, const Request& order, Outcome& outcome) {
        if (rules_ == nullptr) return fail("this world has no rules to take a message");
        if (const Check fault = check_message(order.rank, simulation_.policy)) return fail(fault->message());
        if (const Check fault = check_custom(message)) return fail(fault->message());
        return in_time(order, outcome, [&] { return rules_->message(order.player, message); });
    }

    Result<void> run(const Command& command, const Request& order, Outcome& outcome) {
        const Check fault = check_command(command, order.player, order.rank, simulation_.policy, sim_);
        if (fault) return fail(fault->message());
        if (rules_ != nullptr) {
            Result<void> allowed = in_time(order, outcome, [&] { return rules_->allow(order.player, command); });
            if (!allowed) return allowed;
        }
        const auto apply = [&] {
            outcome.result = sim_.apply(command, order.player);
            return Result<void>{};
        };
        return answer_to(command) == Answer::None ? apply() : in_time(order, outcome, apply);
    }

    /// What a query or the rules cost depends on the world, so it is measured.
    template <class Work>
    Result<void> in_time(const Request& order, Outcome& outcome, const Work& work) {
        Duration& used = times_[order.player];
        if (order.rank != Rank::Admin && 1000 * to_seconds(used) > simulation_.query_milliseconds) {
            return fail("over the limit of time for one client's queries in a tick");
        }
        const Duration before = environment_.thread_time();
        Result<void> done = work();
        const Duration taken = environment_.thread_time() - before;
        outcome.query_time += taken;
        used += taken;
        return done;
    }

    TickState& simulation_;
    const Environment& environment_;
    Simulation& sim_ = *simulation_.sim;
    RulesRunner* rules_ = simulation_.rules_runner.get();
    std::unordered_map<PlayerId, Duration> times_;
};

}  // namespace

SimulationLimits simulation_limits(const Limits& limits, PlayerId creator) {
    return {.max_bodies = limits.bodies_per_world,
            .creator = creator,
            .max_contacts = limits.contacts_per_world,
            .resettable = true,
            .history_seconds = limits.history_seconds};
}

void TickState::tick(physics::Workers& workers, const Environment& environment) {
    stage_times.stages.clear();
    Time stage_start = environment.now();
    const auto end_stage = [&](std::string_view stage) {
        const Time before = std::exchange(stage_start, environment.now());
        stage_times.add(stage, stage_start - before);
    };

    outcomes.clear();
    if (rules_runner) {
        rules_runner->begin_tick();
        end_stage("rules");
    }
    Clerk clerk(*this, environment);
    for (const Request& order : orders) clerk.carry_out(order);
    orders.clear();
    if (playback) {
        playback->prepare_step(*sim);
    } else {
        drivers.drive(*sim, policy,
                      rules_runner ? Drivers::Veto(std::bind_front(&RulesRunner::allow, rules_runner.get())) : nullptr);
    }
    end_stage("commands");
    if (rules_runner) {
        for (const Driver& driver : drivers.list) {
            if (driver.allowed) rules_runner->input(driver.given);
        }
        rules_runner->end_tick();
        outbox = rules_runner->take_outbox();
        end_stage("rules");
    }

    const StepReport report = sim->step(workers, std::cref(end_stage));
    for (const CommandResult& refusal : report.refused) outcomes.push_back({.result = refusal});
    drivers.observe(*sim, report);
    if (rules_runner) rules_runner->note(report.events);
    step.assign(*sim, report);
    if (log) log->note_step(*sim, !report.changed.empty());
    end_stage("copy");
}

}  // namespace tumble::server
