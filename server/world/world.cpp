#include "server/world/world.hpp"

#include <algorithm>

#include "protocol/message/text.hpp"
#include "server/assets/scene_inputs.hpp"

namespace tumble::server {
namespace {

/// A join job takes on no further client after this long, so that the world's ticks can come in between.
constexpr Duration join_job_limit = std::chrono::milliseconds(4);

/// So far away that it holds only the bodies that are in every view.
constexpr View blind_view{.radius = 1, .center = {1e12, 0, 0}};

}  // namespace

Result<std::unique_ptr<World>> World::create(std::string name, std::unique_ptr<Simulation> sim,
                                             const HostSettings& settings, Environment& environment,
                                             std::shared_ptr<Playback> playback) {
    if (!sim->seed()) sim->set_seed(environment.draw_seed());
    const ThreadClock clock = [&environment] { return environment.thread_time(); };
    auto rules = RulesRunner::create(*sim, {.world = name,
                                            .factory = settings.rules,
                                            .limits = settings.limits.script,
                                            .clock = clock,
                                            .first_world_serial = environment.draw_seed()});
    if (!rules) return tl::unexpected(rules.error());
    auto control = ControlRunner::create(*sim, settings.control && !playback ? settings.control(name) : Control{});
    if (!control) return tl::unexpected(control.error());
    return std::unique_ptr<World>(new World(std::move(name), std::move(sim), std::move(*rules), std::move(*control),
                                            std::move(playback), settings, environment));
}

World::World(std::string name, std::unique_ptr<Simulation> sim, std::unique_ptr<RulesRunner> rules,
             ControlRunner control, std::shared_ptr<Playback> playback, const HostSettings& settings,
             Environment& environment)
    : name_(std::move(name)),
      host_settings_(settings),
      environment_(environment),
      settings_(sim->settings()),
      limits_(sim->limits()),
      snapshot_rate_(std::min(settings.snapshot_rate, settings_.tick_rate)),
      sim_(std::move(sim)),
      rules_(std::move(rules)),
      control_(std::move(control)),
      playback_(std::move(playback)),
      replicator_(*sim_, snapshot_rate_),
      clock_(settings_.tick_rate, sim_->tick(), {}),
      summary_{sim_->tick(), frame().body_count()} {
    if (playback_) recording_ = {playback_->first_tick(), playback_->last_tick()};
    scene_ = sim_->scene();
    seed_ = sim_->seed().value_or(0);
    has_script_ = sim_->script() || control_.scripted();
    values_ = sim_->values();
    input_files_ = files_of(scene_->origin, sim_->script(), sim_->control_script());
    read_files();
    // A new script is often deployed by a restart, so the script's file takes precedence over the stored copy.
    if (control_.scripted() && sim_->tick() > 0) (void)reload_control();
    replicator_.set_input_terms(control_.terms(policy_));
}

void World::read_files() {
    for (const ServedFile& known : scene_->files) {
        const Result<ServedFile> file = known.bytes ? Result<ServedFile>(known) : read_again(known);
        if (file) {
            files_.push_back(*file);
        } else {
            unserved_ += (unserved_.empty() ? "" : "; ") + quote(known.info.name) + ": " + file.error().message;
        }
    }
}

Viewer World::viewer_of(PlayerId player, Role role) const {
    const auto member = members_.find(player);
    return {player, member != members_.end() ? member->second.team : "", sees_all(role)};
}

void World::start_clock(Time now) {
    clock_ = {settings_.tick_rate, summary_.tick, now};
    last_occupied_ = now;
    if (!unserved_.empty()) log(LogLevel::Warning, " cannot serve " + unserved_);
}

WorldInfo World::info() const {
    const auto players = std::ranges::count_if(members_, [](const auto& one) { return !one.second.client->observes; });
    return {name_,          settings_,      summary_.tick, summary_.bodies, static_cast<std::uint32_t>(players),
            snapshot_rate_, status_.paused, status_.speed, recording_};
}

std::vector<PlayerId> World::players() const {
    std::vector<PlayerId> ids;
    ids.reserve(members_.size());
    for (const auto& [id, member] : members_) ids.push_back(id);
    return ids;
}

Duration World::time_empty(Time now) const {
    const bool empty =
        members_.empty() && awaited.empty() && std::ranges::none_of(commands_.waiting(), &Request::needs_answer);
    return empty ? now - last_occupied_ : Duration{};
}

void World::join(WorldClient& client, PlayerInfo member, RequestId request, const JoinWorld& terms) {
    const Role role = member.role;
    members_[client.id] = {&client, std::move(member)};
    if (!client.account) exempt_.insert(client.id);
    client.observes = terms.observe;
    client.world = this;
    client.join = request;
    client.joining = true;
    client.may_own = std::erase_if(awaited, [&](const ReturningPlayer& one) { return one.player == client.id; }) > 0;
    members_[client.id].returned = client.may_own;
    JoinWorld granted = terms;
    if (fixes_view(role)) granted.view = blind_view;
    replicator_.add(client, viewer_of(client.id, role), request, granted);
}

void World::begin_joins(Time now) {
    join_info_ = info();
    for (const ServedFile& file : files_) join_info_.files.push_back(file.info);
    replicator_.begin_joins(now);
}

void World::run_joins() {
    const Time limit = environment_.now() + join_job_limit;
    while (replicator_.serve_join(join_info_) && environment_.now() < limit) continue;
}

void World::end_joins() {
    for (const PlayerId player : replicator_.end_joins(environment_.now())) {
        const Member& member = members_.at(player);
        member.client->joining = false;
        if (!rules_ || member.client->observes) continue;
        member.client->may_own = true;
        queue({.player = player, .action = member.info});
    }
}

void World::leave(WorldClient& client) {
    const bool returned = members_.at(client.id).returned;
    members_.erase(client.id);
    exempt_.erase(client.id);
    replicator_.remove(client.id);
    inputs_.remove(client.id);
    client.world = nullptr;
    client.joining = false;
    if (!std::exchange(client.may_own, false)) return;
    // A paused world runs no requests, so coming and going must not pile them up.
    if (clock_.paused() && commands_.drop_visits(client.id) && !returned) return;
    queue_leave(client.id);
}

void World::hold(WorldClient& client, const std::string& identity) {
    if (std::exchange(client.may_own, false)) awaited.push_back({client.id, identity});
    leave(client);
}

void World::stop_awaiting(PlayerId player) {
    const auto is_theirs = [&](const ReturningPlayer& one) { return one.player == player; };
    if (std::erase_if(awaited, is_theirs) > 0) queue_leave(player);
}

Result<void> World::add_input(const WorldClient& client, Rank rank, const Inputs& inputs) {
    return inputs_.add(client.id, rank, inputs, clock_.next_tick(), rewind_window(client));
}

void World::limit_moment(const WorldClient& client, Command& command) const {
    std::optional<double>* moment = moment_of(command);
    if (moment == nullptr || !*moment) return;
    *moment = std::max(**moment, static_cast<double>(clock_.next_tick()) - rewind_window(client));
}

double World::rewind_window(const WorldClient& client) const {
    const double margin = host_settings_.limits.rewind_margin_seconds;
    return (to_seconds(client.delay.round_trip()) + 1 / snapshot_rate_ + margin) * settings_.tick_rate;
}

void World::pause(std::uint32_t steps) {
    const bool owes_commands = !clock_.paused() && !commands_.waiting().empty();
    clock_.pause(std::max(steps, owes_commands ? 1U : 0U));
}

void World::send_away(WorldClient& client, const std::string& world) {
    // Version 1 of the protocol has no `moved_to`, but a game can act on a message.
    if (client.protocol_version < 2) client.answer(0, Custom{"tumble.moved", world});
    client.answer(0, WorldStatus{.tick = summary_.tick, .deleted = true, .moved_to = world});
    leave(client);
}

void World::evict(Successor successor) {
    evicted_ = true;
    while (!members_.empty()) {
        WorldClient& client = *members_.begin()->second.client;
        if (client.joining) {
            client.answer(client.join, CommandResult{.error = "name: the world " + quote(name_) + " was deleted"});
        } else {
            client.answer(0, WorldStatus{.tick = summary_.tick,
                                         .deleted = true,
                                         .replaced = successor != Successor::None,
                                         .moved_to = successor == Successor::Reload ? name_ : ""});
        }
        leave(client);
    }
}

}  // namespace tumble::server
