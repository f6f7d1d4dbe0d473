// The three parts of a World's tick.

#include <cmath>

#include "protocol/message/text.hpp"
#include "server/world/world.hpp"

namespace tumble::server {
namespace {

// How many lines a control script may log.
constexpr RateLimiter::Rate control_print_rate{10, 100};
constexpr RateLimiter::Rate control_error_rate{1, 10};

std::string speed_text(double speed) {
    if (speed == 1) return " keeps up again";
    return " cannot keep up, and runs at " + std::to_string(std::lround(100 * speed)) + "% of real time";
}

std::string frozen_text(std::size_t bodies) {
    return "froze " + std::to_string(bodies) + (bodies == 1 ? " body" : " bodies");
}

Custom frozen_message(std::size_t bodies) {
    return {"tumble.frozen", "The server " + frozen_text(bodies) +
                                 " of yours, because your bodies and joints took too much of its time"};
}

}  // namespace

void World::begin_tick(Counters& counters, Time now) {
    const Time start = environment_.now();
    tick_.new_status = update_status();
    tick_.steps = !clock_.halted();
    tick_.summary = summary_;
    if (tick_.steps) {
        inputs_.take(clock_.next_tick(), tick_.inputs);
        commands_.begin_tick();
        note_standings(counters, now);
    }
    const std::uint64_t skipped = clock_.begin_tick(now);
    if (tick_.steps) {
        counters.late_ticks += skipped;
        counters.skipped_ticks += skipped;
    }
    if (!members_.empty()) last_occupied_ = now;
    replicator_.begin_tick(std::bind_front(&InputQueues::describe, &inputs_), now);
    tick_.time = environment_.now() - start;
    tick_.stage_times.stages.clear();
    tick_.stage_times.add("send", tick_.time);
}

void World::note_standings(const Counters& counters, Time now) {
    budget_.begin_tick(exempt_);
    if (counters.over_budget_until <= now) return;
    for (const auto& [id, member] : members_) budget_.note_present(*member.client, now);
    budget_.note_absent(PlayerId::Server, now);
    for (const ReturningPlayer& returning : awaited) budget_.note_absent(returning.player, now);
}

/// Returns the status to send if the world has halted, gone on, slowed or recovered.
std::optional<WorldStatus> World::update_status() {
    const bool paused = clock_.paused() && (status_.paused || clock_.halted());
    const bool new_speed = clock_.speed() != status_.speed;
    if (paused == status_.paused && !new_speed) return {};
    if (new_speed) log(LogLevel::Warning, speed_text(clock_.speed()));
    return status_ = {summary_.tick, paused, clock_.speed()};
}

void World::run_tick(physics::Workers& workers) {
    const Time start = environment_.now();
    Time stage_start = start;
    const auto end_stage = [&](std::string_view stage) {
        const Time before = std::exchange(stage_start, environment_.now());
        tick_.stage_times.add(stage, stage_start - before);
        progress_.store(stage_start, std::memory_order_relaxed);
    };

    if (tick_.new_status) replicator_.send(PlayerId::Server, *tick_.new_status);
    if (tick_.steps) {
        // Reading the thread's clock costs more than a step at rest.
        const bool timed = !tick_.summary.at_rest || !tick_.inputs.empty();
        const Duration cpu_before = timed ? environment_.thread_time() : Duration{};
        const StepReport report = step(workers, std::cref(end_stage));
        tick_.cpu_time = timed ? environment_.thread_time() - cpu_before : Duration{};

        replicate(report, stage_start);
        tick_.summary = {sim_->tick(), frame().body_count(), report.changed.size(), sim_->contact_count(),
                         !rules_ && !control_.function() && report.changed.empty()};
    }
    replicator_.send_snapshots(*sim_, tick_.inputs, workers, stage_start);
    end_stage("replicate");
    tick_.time += stage_start - start;
}

void World::replicate(const StepReport& report, Time now) {
    std::vector<PlayerId>& viewers = tick_.outbox.viewers;
    std::ranges::sort(viewers);
    viewers.erase(std::ranges::unique(viewers).begin(), viewers.end());
    for (const PlayerId player : viewers)
        replicator_.set_viewer({player, rules_->team_of(player)}, rules_->view_of(player));
    replicator_.follow(*sim_, report, now);
    for (const auto& [to, message] : tick_.outbox.messages) replicator_.send(to, message);
    for (const auto& [payer, bodies] : tick_.frozen) {
        if (payer != PlayerId::Server) replicator_.send(payer, frozen_message(bodies));
    }
    for (const Outcome& outcome : tick_.outcomes) replicator_.send_events(outcome.player);
    if (!tick_.outbox.lines.empty()) replicator_.send_lines({sim_->tick(), std::move(tick_.outbox.lines)});
}

StepReport World::step(physics::Workers& workers, const StageTimer& end_stage) {
    tick_.frozen = budget_.freeze(*sim_);
    if (rules_) {
        rules_->begin_tick();
        end_stage("rules");
    }
    CommandQueue::Target target{*sim_,        rules_.get(),          policy_, host_settings_.limits,
                                environment_, recording_.has_value()};
    if (control_.scripted()) target.reload_control = [this] { return reload_control(); };
    commands_.run(target, tick_.outcomes);
    if (playback_) {
        playback_->prepare_step(*sim_);
    } else {
        rules_ ? rules_->apply_input(tick_.inputs, policy_, control_.function())
               : sim_->apply_input(tick_.inputs, policy_, {}, control_.function());
        std::ranges::copy(sim_->input().log(), std::back_inserter(tick_.control_log));
    }
    end_stage("commands");
    if (rules_) {
        rules_->input(tick_.inputs);
        rules_->end_tick();
        tick_.outbox = rules_->take_outbox();
        end_stage("rules");
    }

    const WorkLimits limits = playback_ || !sim_->meter().has_payers() ? WorkLimits{} : budget_.work_limits();
    const bool timed = limits && (!tick_.summary.at_rest || !tick_.outcomes.empty() || !tick_.inputs.empty());
    const Duration cpu_before = timed ? environment_.thread_time() : Duration{};
    const StepReport report = sim_->step(workers, end_stage, limits);
    budget_.measure(*sim_, timed ? environment_.thread_time() - cpu_before : Duration{});
    for (const Outcome& outcome : tick_.outcomes) {
        if (outcome.check_work > 0) budget_.add_work(outcome.player, outcome.check_work);
    }
    tick_.refused.assign(report.refused.begin(), report.refused.end());
    if (rules_) rules_->note(report.events);
    if (tick_log) tick_log->note_step(*sim_, !report.changed.empty());
    end_stage("copy");
    return report;
}

Result<void> World::reload_control() {
    Result<void> reloaded = control_.reload();
    if (reloaded) replicator_.set_input_terms(control_.terms(policy_));
    if (!reloaded) tick_.control_log.push_back({true, "the old script goes on: " + reloaded.error().message});
    return reloaded;
}

void World::end_tick(Counters& counters, const std::function<void(Outcome&)>& answer) {
    const Time start = environment_.now();
    summary_ = tick_.summary;
    // Results follow the changes, so that a client has its new body by the time that it learns the id.
    for (Outcome& outcome : tick_.outcomes) {
        replicator_.deliver_reliable(outcome.player);
        answer(outcome);
    }
    tick_.outcomes.clear();
    replicator_.end_tick(start);
    if (!tick_.steps) return;

    for (const auto& [key, value] : frame().step().values) store_value(values_, key, value);
    for (const PlayerId player : tick_.outbox.viewers) {
        if (members_.contains(player)) members_.at(player).team = rules_->team_of(player);
    }
    const auto find_member = [&](PlayerId id) { return members_.contains(id) ? members_.at(id).client : nullptr; };
    if (!playback_)
        counters.over_budget_until = std::max(counters.over_budget_until, budget_.charge(find_member, start));
    log_tick(counters);
    log_control(counters, start);
    const Time end = environment_.now();
    ++counters.ticks;
    if (clock_.ends_late(dormant(), end)) ++counters.late_ticks;
    counters.step_cpu_time += tick_.cpu_time;
    counters.tick_times.add(tick_.time + (end - start));
    tick_.stage_times.add("send", end - start);
    for (const auto& [stage, time] : tick_.stage_times.stages) counters.stage_times.add(stage, time);
    if (playback_ && !seek_to && playback_->jumps_at(summary_.tick)) seek_to = summary_.tick;
}

void World::log_tick(Counters& counters) {
    counters.rule_errors += tick_.outbox.errors;
    for (const auto& [error, text] : tick_.outbox.log) log(error ? LogLevel::Error : LogLevel::Info, ": " + text);
    for (const auto& [payer, bodies] : tick_.frozen) {
        counters.frozen_bodies += bodies;
        const std::string whose =
            payer == PlayerId::Server ? "that players left behind" : "of player " + id_text(payer);
        log(LogLevel::Warning, ' ' + frozen_text(bodies) + ' ' + whose + ", over the budget of step time");
    }
    for (const CommandResult& refusal : tick_.refused) {
        log(LogLevel::Warning,
            " refused its scene's command at tick " + std::to_string(refusal.tick) + ": " + refusal.error);
    }
}

void World::log_control(Counters& counters, Time now) {
    for (const auto& [error, text] : tick_.control_log) {
        counters.rule_errors += error ? 1 : 0;
        const bool affordable = error ? control_errors_.spend(1, control_error_rate, now)
                                      : control_prints_.spend(1, control_print_rate, now);
        if (affordable)
            log(error ? LogLevel::Error : LogLevel::Info, ": " + escape(first_bytes(text, max_log_line_bytes)));
    }
    tick_.control_log.clear();
}

void World::log(LogLevel level, const std::string& rest) const {
    environment_.log(level, "world " + quote(name_) + rest);
}

}  // namespace tumble::server
