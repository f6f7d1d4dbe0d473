#include "server/session/worlds.hpp"

#include "protocol/message/text.hpp"
#include "server/session/costs.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_world_name_size = 64;

/// Such a name is safe in logs, URLs and file names alike.
bool is_world_name(std::string_view name) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    return !name.empty() && name.size() <= max_world_name_size && name.front() != '.' &&
           name.find_first_not_of(allowed) == name.npos;
}

std::string speed_text(double speed) {
    if (speed == 1) return " keeps up again";
    return " cannot keep up, and runs at " + std::to_string(std::lround(100 * speed)) + "% of real time";
}

}  // namespace

Worlds::Worlds(const HostSettings& settings, Environment& environment)
    : settings_(settings), environment_(environment), started_(environment.now()) {}

Result<HostedWorld*> Worlds::place(std::string name, std::unique_ptr<Simulation> sim) {
    if (!is_world_name(name)) {
        return fail("name: must be 1 to 64 of the ASCII letters, the digits and \"-_.\", and not start with a dot");
    }
    if (worlds_.contains(name)) return fail("name: there is already a world named " + quote(name));
    if (full()) {
        return fail("the server has its limit of " + std::to_string(settings_.limits.worlds) + " worlds");
    }
    const ThreadClock clock = [&environment = environment_] { return environment.thread_time(); };
    auto rules_runner = RulesRunner::create(*sim, {name, settings_.rules, settings_.limits.script, clock});
    if (!rules_runner) return tl::unexpected(rules_runner.error());
    HostedWorld& world = worlds_.try_emplace(name, name, std::move(sim), settings_, environment_.now()).first->second;
    world.simulation().rules_runner = std::move(*rules_runner);
    waiting_.emplace(world.wake_time(), &world);
    return &world;
}

Result<void> Worlds::add(std::string name, std::unique_ptr<Simulation> sim, bool lasting) {
    return place(std::move(name), std::move(sim)).map([&](HostedWorld* world) {
        world->lasting = lasting;
        if (checkpointer_) checkpointer_->adopt(*world, false, environment_.now());
        environment_.log(LogLevel::Info, "world " + quote(world->name()) + " started with " +
                                             std::to_string(world->info().bodies) + " bodies");
    });
}

Result<void> Worlds::create(std::string name, const Scene& scene, bool lasting, PlayerId creator) {
    auto sim = Simulation::create(scene, simulation_limits(settings_.limits, creator));
    if (!sim) return tl::unexpected(sim.error());
    return add(std::move(name), std::move(*sim), lasting);
}

void Worlds::remove(const std::string& name) {
    const auto found = worlds_.find(name);
    if (found == worlds_.end()) return;
    found->second.evict();
    if (checkpointer_) checkpointer_->forget(found->second);
    deleted_.push_back(worlds_.extract(found));
}

std::vector<WorldInfo> Worlds::list() const {
    std::vector<WorldInfo> infos;
    infos.reserve(worlds_.size());
    for (const auto& [name, world] : worlds_) infos.push_back(world.info());
    return infos;
}

Player& Worlds::admit(channel::Connection& connection, std::string identity) {
    const PlayerId id = id_for(identity);
    Player& player = players_.try_emplace(id, id, connection).first->second;
    player.identity = std::move(identity);
    return player;
}

void Worlds::dismiss(Player& player) {
    if (player.world != nullptr) player.world->leave(player);
    // The results that it is owed must not reach another connection.
    if (checkpointer_ && player.pending_commands > 0) checkpointer_->estrange(player.identity);
    players_.erase(PlayerId{player.id});
}

void Worlds::update(Time now) {
    look_after_archive(now);
    while (next_deadline() <= now) {
        HostedWorld& world = *waiting_.top().second;
        waiting_.pop();
        if (world.evicted()) {
            bury(world);
        } else if (!world.lasting && world.time_empty(now) > from_seconds(settings_.limits.empty_world_seconds)) {
            environment_.log(LogLevel::Info, "world " + quote(world.name()) + " was empty, and is deleted");
            if (checkpointer_) checkpointer_->forget(world);
            worlds_.erase(worlds_.find(world.name()));
        } else {
            wake(world, now);
        }
    }
}

void Worlds::wake(HostedWorld& world, Time now) {
    if (world.recording && follow_tape(world)) return;
    if (const std::optional<double> speed = world.report_status()) {
        environment_.log(LogLevel::Warning, "world " + quote(world.name()) + speed_text(*speed));
    }
    if (!world.halted()) return start_tick(world, now);
    world.rest(now);
    put_back(world);
}

void Worlds::bury(HostedWorld& world) {
    for (const Request& order : world.take_orders()) {
        Outcome outcome{order.player, order.request, {.tick = world.frame().tick(), .error = "the world was deleted"}};
        if (order.is_request()) deliver(world, outcome);
    }
    std::erase_if(deleted_, [&](const auto& node) { return &node.mapped() == &world; });
}

void Worlds::start_tick(HostedWorld& world, Time now) {
    counters.late_ticks += world.begin_tick(now);
    const auto work = [this, &world](physics::Workers& workers) {
        TickState& simulation = world.simulation();
        const bool light = simulation.at_rest();
        const Time start = environment_.now();
        const Duration cpu_before = light ? Duration{} : environment_.thread_time();
        simulation.tick(workers, environment_);
        if (!light) simulation.cpu_time = environment_.thread_time() - cpu_before;
        simulation.time = environment_.now() - start;
    };
    environment_.start(work, [this, &world] { finish_tick(world); }, world.simulation().at_rest());
}

void Worlds::finish_tick(HostedWorld& world) {
    const Time start = environment_.now();
    // Results follow the changes, so that a client has its new body by the time that it learns the id.
    world.publish(start);
    deliver(world, world.simulation().outbox);
    for (Outcome& outcome : world.simulation().outcomes) deliver(world, outcome);
    world.send_snapshots(start);

    const Time end = environment_.now();
    ++counters.ticks;
    if (world.ends_late(end)) ++counters.late_ticks;
    step_time_ += std::exchange(world.simulation().cpu_time, {});
    counters.tick_times.add(world.simulation().time + (end - start));
    for (const auto& [stage, time] : world.simulation().stage_times.stages) counters.stage_times.add(stage, time);
    counters.stage_times.add("send", end - start);
    const Tick tick = world.frame().tick();
    if (world.recording && !world.seek_to && world.simulation().playback->jumps_at(tick)) world.seek_to = tick;
    put_back(world);
}

void Worlds::deliver(const HostedWorld& world, const Outbox& outbox) {
    counters.rule_errors += outbox.errors;
    for (const auto& [error, text] : outbox.log) {
        environment_.log(error ? LogLevel::Error : LogLevel::Info, "world " + quote(world.name()) + ": " + text);
    }
    for (const auto& [to, message] : outbox.mail) {
        if (to == PlayerId::Server) {
            for (Player* player : world.players()) player->answer(0, message);
        } else if (const auto found = players_.find(to); found != players_.end() && found->second.world == &world) {
            found->second.answer(0, message);
        }
    }
}

void Worlds::deliver(const HostedWorld& world, Outcome& outcome) {
    if (outcome.player == PlayerId::Server) {
        environment_.log(LogLevel::Warning, "world " + quote(world.name()) + " refused its scene's command at tick " +
                                                std::to_string(outcome.result.tick) + ": " + outcome.result.error);
    } else if (const auto found = players_.find(outcome.player); found != players_.end()) {
        --found->second.pending_commands;
        ++(outcome.result.ok() ? counters.commands : counters.refusals[Refusal::Command]);
        found->second.allowance.overdraw(to_seconds(outcome.query_time) / to_seconds(time_per_cost));
        found->second.answer(outcome.request, std::move(outcome.result));
    }
}

}  // namespace tumble::server
