#include "protocol/message/text.hpp"
#include "server/assets/scene_file.hpp"
#include "server/session/costs.hpp"
#include "server/session/worlds.hpp"

namespace tumble::server {
namespace {

Rank rank_of(const Player& player, PlayerId creator = PlayerId::Server) {
    if (player.grant.role != Role::Player) return player.grant.role == Role::Admin ? Rank::Admin : Rank::Spectator;
    return player.id == creator ? Rank::Creator : Rank::Player;
}

Result<void> check_grant(const Player& player, const std::string& world) {
    if (player.grant.allows(world)) return {};
    return fail("name: the token does not allow the world " + quote(world));
}

}  // namespace

void Worlds::handle(Player& player, Message request) {
    const auto refuse = [&](Refusal reason, const Error& error) {
        ++counters.refusals[reason];
        player.answer(request.request, CommandResult{.error = error.message});
    };
    const Result<double> cost = cost_of(request.payload, settings_.limits);
    if (!cost) return refuse(Refusal::TooLarge, cost.error());
    if (const Result<void> paid = charge(player, *cost); !paid) return refuse(Refusal::Rate, paid.error());
    const Result<void> served =
        std::visit([&](auto& payload) { return serve(player, request.request, payload); }, request.payload);
    if (!served) refuse(Refusal::Request, served.error());
}

Result<void> Worlds::charge(Player& player, double cost) {
    const Limits& limits = settings_.limits;
    const RateLimiter::Rate rate{static_cast<double>(limits.cost_per_second), static_cast<double>(limits.cost_burst)};
    if (cost == 0 || player.grant.role == Role::Admin || player.allowance.spend(cost, rate, environment_.now()))
        return {};
    return fail("too many requests: over the limit of " + std::to_string(limits.cost_per_second) + " in cost a second");
}

Result<HostedWorld*> Worlds::reach(const Player& player, const std::string& name) {
    if (const Result<void> allowed = check_grant(player, name); !allowed) return tl::unexpected(allowed.error());
    const auto found = worlds_.find(name);
    if (found == worlds_.end()) return fail("name: no world named " + quote(name));
    return &found->second;
}

Result<void> Worlds::enqueue(Player& player, HostedWorld& world, Request order) const {
    if (player.pending_commands >= settings_.limits.pending_commands) {
        return fail("over the limit of " + std::to_string(settings_.limits.pending_commands) +
                    " commands waiting to run");
    }
    ++player.pending_commands;
    world.queue(std::move(order));
    return {};
}

Result<void> Worlds::serve(Player& player, RequestId request, Ping& ping) {
    // A client that only watches is timed once, for its first cast, and then left in peace.
    const bool worth_timing = player.may_own || player.delay.round_trip() == Duration{};
    player.answer(request, Pong{ping.stamp, worth_timing && player.delay.ask(environment_.now())});
    return {};
}

Result<void> Worlds::serve(Player& player, RequestId /*request*/, Pong& /*pong*/) {
    player.delay.answer(environment_.now());
    return {};
}

Result<void> Worlds::serve(Player& player, RequestId /*request*/, Inputs& inputs) {
    // Input can overtake a join, or trail a leave.
    if (player.world == nullptr || inputs.join != player.feed->join()) return {};
    return player.world->take_input(player, rank_of(player, player.world->limits().creator), inputs);
}

Result<void> Worlds::serve(Player& player, RequestId request, CreateWorld& create) {
    if (Result<void> allowed = check_grant(player, create.name); !allowed) return allowed;
    const Result<Scene> scene = create.scene.empty() ? Scene{.world = create.settings} : gallery_scene(create.scene);
    if (!scene) return tl::unexpected(scene.error());
    const Check fault = check_creation(scene->world, rank_of(player), settings_.policy_of(create.name));
    if (fault) return fail(fault->message());
    const auto made =
        std::ranges::count(worlds_, player.id, [](const auto& entry) { return entry.second.limits().creator; });
    if (made >= settings_.limits.worlds_per_player && rank_of(player) != Rank::Admin) {
        return fail("a player may have made at most " + std::to_string(settings_.limits.worlds_per_player) + " worlds");
    }
    Result<void> added =
        this->create(std::move(create.name), *scene, create.scene.empty() && create.settings.keep_bodies, player.id);
    if (added) player.answer(request, CommandResult{});
    return added;
}

Result<void> Worlds::serve(Player& player, RequestId request, ListWorlds& /*list*/) {
    WorldList allowed{.worlds = list(), .scenes = gallery_names()};
    std::erase_if(allowed.worlds, [&](const WorldInfo& world) { return !player.grant.allows(world.name); });
    player.answer(request, std::move(allowed));
    return {};
}

Result<void> Worlds::serve(Player& player, RequestId request, JoinWorld& join) {
    const Result<HostedWorld*> found = reach(player, join.name);
    if (!found) return tl::unexpected(found.error());
    HostedWorld& world = **found;
    if (const Check fault = inside("view", check_view(join.view, world.frame()))) return fail(fault->message());
    if (join.filter.min_impulse < 0) return fail("filter.min_impulse: must not be negative");
    if (join.budget != 0 && join.budget < min_budget) {
        return fail("budget: must be at least " + std::to_string(min_budget) + " bytes a second, or 0 for the most");
    }
    join.velocities = join.velocities || join.predict;
    const std::uint32_t cap = settings_.limits.bytes_per_second;
    join.budget = join.budget == 0 ? cap : std::min(join.budget, cap);
    if (player.world != nullptr) player.world->leave(player);
    world.join(player, request, join);
    player.allowance.overdraw(std::min(cost_of_bodies(world.frame().body_count()), settings_.limits.cost_burst / 2.0));
    return {};
}

Result<void> Worlds::serve(Player& player, RequestId request, View& view) {
    if (player.world == nullptr) return fail("not in a world: join one first");
    if (const Check fault = check_view(view, player.world->frame())) return fail(fault->message());
    player.feed->aim(view);
    player.answer(request, CommandResult{.tick = player.world->frame().tick()});
    return {};
}

Result<void> Worlds::serve(Player& player, RequestId request, LeaveWorld& /*leave*/) {
    if (player.world == nullptr) return fail("not in a world");
    player.world->leave(player);
    player.answer(request, CommandResult{});
    return {};
}

Result<void> Worlds::serve(Player& player, RequestId request, RunCommand& run) {
    return submit(player, request, std::move(run.action));
}

Result<void> Worlds::serve(Player& player, RequestId request, Custom& message) {
    return submit(player, request, std::move(message));
}

Result<void> Worlds::submit(Player& player, RequestId request, decltype(Request::action) action) const {
    if (player.world == nullptr) return fail("not in a world: join one first");
    HostedWorld& world = *player.world;
    const Rank rank = rank_of(player, world.limits().creator);
    if (world.paused() && rank != Rank::Admin) return fail("the world is paused");
    auto* command = std::get_if<Command>(&action);
    const bool query = command != nullptr && answer_to(*command) != Answer::None;
    if (world.recording && !query) return fail("the world is a recording");
    player.may_own = true;
    if (command != nullptr) world.limit_moment(player, *command);
    return enqueue(player, world, {player.id, request, std::move(action), rank});
}

Result<void> Worlds::serve(Player& player, RequestId request, GetStatistics& /*get*/) {
    if (player.feed) player.feed->send_events();
    Statistics statistics{
        .uptime = to_seconds(environment_.now() - started_),
        .clients = static_cast<std::uint32_t>(players_.size()),
        .worlds = static_cast<std::uint32_t>(worlds_.size()),
        .ticks = counters.ticks,
        .late_ticks = counters.late_ticks,
        .tick_times = counters.tick_times.bins.counts,
        .events_sent = player.events_sent,
        .cpu_time = to_seconds(environment_.process_time()),
        .step_time = to_seconds(step_time_),
    };
    for (const auto& [name, world] : worlds_) statistics.bodies += world.info().bodies;
    player.answer(request, std::move(statistics));
    return {};
}

}  // namespace tumble::server
