// What any player may ask of a RequestRouter.

#include "protocol/message/text.hpp"
#include "server/assets/scene_file.hpp"
#include "server/session/costs.hpp"
#include "server/session/request_router.hpp"
#include "server/sim/edits.hpp"

namespace tumble::server {
namespace {

Rank rank_of(const Player& player, PlayerId creator = PlayerId::Server) {
    const Rank rank = server::rank_of(player.grant.role);
    return rank == Rank::Player && player.id == creator ? Rank::Creator : rank;
}

Permissions permissions_of(Rank rank, const Policy& policy) {
    const bool spawn = rank >= policy.spawn;
    return {.spawn = spawn,
            .spawn_character = spawn && rank >= policy.spawn_character,
            .spawn_fixed = spawn && rank >= policy.spawn_fixed,
            .push = rank >= policy.push,
            .despawn = rank >= policy.despawn};
}

Result<void> check_grant(const Player& player, const std::string& world) {
    if (player.grant.allows(world)) return {};
    return fail("name: the token does not allow the world " + quote(world));
}

PlayerInfo describe_player(const Player& player, const std::string& world) {
    const auto& claims = player.grant.claims;
    PlayerInfo info{player.id, escape(player.grant.name), player.grant.role, player.account_id, claims};
    if (claims.contains("team")) info.team = claims.at("team");
    if (player.invitation.world == world && !player.invitation.team.empty()) info.team = player.invitation.team;
    return info;
}

/// What the request asks to build. Only an admin's scene is looked up later, on a worker thread.
Result<WorldRegistry::Recipe> recipe_for(const CreateWorld& create, const Player& player, const Policy& policy) {
    WorldRegistry::Recipe recipe{.name = create.name,
                                 .lasting = create.scene.empty() && create.settings.keep_bodies,
                                 .creator = player.id,
                                 .creator_keys = {player.account ? player.account->key : "",
                                                  player.address_account ? player.address_account->key : ""},
                                 .scene_name = create.scene,
                                 .params = create.params,
                                 .seed = create.seed};
    const bool admin = player.grant.role == Role::Admin;
    if (admin && !create.scene.empty()) return recipe;
    if (!admin && (!create.params.empty() || create.seed)) return fail("only admins may give params or a seed");
    Result<Scene> scene = create.scene.empty() ? Scene{.world = create.settings} : gallery_scene(create.scene);
    if (!scene) return tl::unexpected(scene.error());
    if (const Check fault = check_creation(scene->world, rank_of(player), policy)) return fail(fault->message());
    recipe.scene = std::make_shared<const Scene>(std::move(*scene));
    return recipe;
}

bool adds_work(const Command& command) {
    if (const auto* set = std::get_if<Set>(&command)) return set->enabled.value_or(false) || redefines(*set);
    return std::holds_alternative<Spawn>(command) || std::holds_alternative<AddJoint>(command) ||
           std::holds_alternative<Explode>(command) || std::holds_alternative<SpawnPrefab>(command);
}

Result<void> check_budget(const Player& player, Time now) {
    if (player.over_budget_until() <= now) return {};
    const auto wait = std::chrono::ceil<std::chrono::seconds>(player.over_budget_until() - now);
    const char* whose = player.account->over_budget_until > now ? "the player's" : "this address's";
    return fail(std::string("over the budget of step time: ") + whose +
                " bodies and joints took too much of the server's time, so none can be added for " +
                std::to_string(wait.count()) + " s");
}

}  // namespace

Result<World*> RequestRouter::find_allowed(const Player& player, const std::string& name) const {
    if (const Result<void> allowed = check_grant(player, name); !allowed) return tl::unexpected(allowed.error());
    World* world = context_.worlds.find(name);
    if (world == nullptr) return fail("name: no world named " + quote(name));
    return world;
}

Result<World*> RequestRouter::find_joinable(const Player& player, const std::string& name) const {
    World* world = context_.worlds.find(name);
    const bool awaited =
        world != nullptr && std::ranges::count(world->awaited, player.id, &ReturningPlayer::player) > 0;
    if (awaited || (world != nullptr && player.invitation.world == name)) return world;
    return find_allowed(player, name);
}

Result<void> RequestRouter::serve(Player& player, RequestId request, Ping& ping) {
    // Only lag compensation needs the round trip, so that of a client which only watches is measured just once.
    const bool worth_timing = player.may_own || player.delay.round_trip() == Duration{};
    player.answer(request, Pong{ping.stamp, worth_timing && player.delay.ask(context_.environment.now())});
    return {};
}

Result<void> RequestRouter::serve(Player& player, RequestId /*request*/, Pong& /*pong*/) {
    player.delay.answer(context_.environment.now());
    return {};
}

Result<void> RequestRouter::serve(Player& player, RequestId /*request*/, Inputs& inputs) {
    // Input can overtake a join, or trail a leave.
    if (player.world == nullptr || inputs.join != player.join) return {};
    return player.world->add_input(player, rank_of(player, player.world->limits().creator), inputs);
}

Result<void> RequestRouter::serve(Player& player, RequestId request, CreateWorld& create) {
    if (Result<void> allowed = check_grant(player, create.name); !allowed) return allowed;
    Result<WorldRegistry::Recipe> recipe = recipe_for(create, player, context_.settings.policy_of(create.name));
    if (!recipe) return tl::unexpected(recipe.error());
    const auto answer = [this, id = player.id, request](const Result<WorldInfo>& world) {
        const Player* creator = context_.players.find(id);
        if (creator == nullptr) return;
        world ? creator->answer(request, CommandResult{}) : refuse(*creator, request, Refusal::Request, world.error());
    };
    return context_.worlds.create(std::move(*recipe), answer).map([&] {
        context_.worlds.after_build(create.name, suspend(player));
    });
}

Result<void> RequestRouter::serve(Player& player, RequestId request, ListWorlds& /*list*/) {
    WorldList allowed{
        .worlds = context_.worlds.list(),
        .scenes = player.grant.role == Role::Admin ? scene_names(context_.settings.scenes) : gallery_names()};
    std::erase_if(allowed.worlds, [&](const WorldInfo& world) { return !player.grant.allows(world.name); });
    for (WorldInfo& world : allowed.worlds) {
        const Rank rank = rank_of(player, context_.worlds.find(world.name)->limits().creator);
        world.permissions =
            world.recording ? Permissions{} : permissions_of(rank, context_.settings.policy_of(world.name));
    }
    allowed.games = gallery_games();
    allowed.missing = player.grant.worlds;
    std::erase_if(allowed.missing, [&](const std::string& name) { return context_.worlds.find(name) != nullptr; });
    const Policy& policy = context_.settings.policy_of(allowed.missing.empty() ? "" : allowed.missing.front());
    allowed.may_create = rank_of(player) >= policy.create && (player.grant.worlds.empty() || !allowed.missing.empty());
    player.answer(request, std::move(allowed));
    return {};
}

Result<void> RequestRouter::serve(Player& player, RequestId request, JoinWorld& join) {
    const Result<World*> found = find_joinable(player, join.name);
    if (!found) return tl::unexpected(found.error());
    World& world = **found;
    if ((join.observe || join.debug_lines) && player.grant.role != Role::Admin) {
        return fail(std::string(join.observe ? "observe" : "debug_lines") + ": is only for admins");
    }
    const Viewer viewer = world.viewer_of(player.id, player.grant.role);
    if (const Check fault = inside("view", check_view(join.view, world.frame(), viewer))) return fail(fault->message());
    if (join.filter.min_impulse < 0) return fail("filter.min_impulse: must not be negative");
    if (join.budget != 0 && join.budget < min_budget) {
        return fail("budget: must be at least " + std::to_string(min_budget) + " bytes a second, or 0 for the most");
    }
    join.velocities = join.velocities || join.predict;
    const std::uint32_t cap = context_.settings.limits.bytes_per_second;
    join.budget = join.budget == 0 ? cap : std::min(join.budget, cap);
    if (player.world != nullptr) player.world->leave(player);
    world.join(player, describe_player(player, world.name()), request, join);
    release_place(player);
    player.overdraw(std::min(cost_of_bodies(world.summary().bodies), context_.settings.limits.cost_burst / 2.0));
    context_.scheduler.after_job(world, suspend(player));
    context_.scheduler.serve_joins(world);
    return {};
}

Result<void> RequestRouter::serve(Player& player, RequestId request, View& view) {
    if (player.world == nullptr) return fail("not in a world: join one first");
    if (player.world->fixes_view(player.grant.role)) return fail("this world's rules choose each player's view");
    const Viewer viewer = player.world->viewer_of(player.id, player.grant.role);
    if (const Check fault = check_view(view, player.world->frame(), viewer)) return fail(fault->message());
    player.world->set_view(player, view);
    player.answer(request, CommandResult{.tick = player.world->summary().tick});
    return {};
}

Result<void> RequestRouter::serve(Player& player, RequestId request, LeaveWorld& /*leave*/) {
    if (player.world == nullptr) return fail("not in a world");
    player.world->leave(player);
    player.answer(request, CommandResult{});
    return {};
}

Result<void> RequestRouter::serve(Player& player, RequestId request, RunCommand& run) {
    return submit(player, request, std::move(run.action));
}

Result<void> RequestRouter::serve(Player& player, RequestId request, Custom& message) {
    return submit(player, request, std::move(message));
}

Result<void> RequestRouter::submit(Player& player, RequestId request, Request::Action action) const {
    if (player.world == nullptr) return fail("not in a world: join one first");
    World& world = *player.world;
    const Rank rank = rank_of(player, world.limits().creator);
    if (world.clock().paused() && rank != Rank::Admin) return fail("the world is paused");
    auto* command = std::get_if<Command>(&action);
    const bool query = command != nullptr && answer_to(*command) != Answer::None;
    if (world.recording() && !query) return fail("the world is a recording");
    if (command != nullptr && adds_work(*command)) {
        if (Result<void> within = check_budget(player, context_.environment.now()); !within) return within;
    }
    player.may_own = true;
    if (command != nullptr) world.limit_moment(player, *command);
    return enqueue(player, world, {player.id, request, std::move(action), rank, player.observes});
}

Result<void> RequestRouter::serve(Player& player, RequestId request, GetStatistics& /*get*/) {
    Statistics statistics{
        .uptime = to_seconds(context_.environment.now() - started_),
        .clients = static_cast<std::uint32_t>(context_.players.size()),
        .worlds = static_cast<std::uint32_t>(context_.worlds.size()),
        .ticks = context_.counters.ticks,
        .late_ticks = context_.counters.late_ticks,
        .tick_times = context_.counters.tick_times.bins.counts,
        .events_sent = player.events_sent,
        .cpu_time = to_seconds(context_.environment.process_time()),
        .step_time = to_seconds(context_.counters.step_cpu_time),
        .skipped_ticks = context_.counters.skipped_ticks,
    };
    for (const auto& [name, world] : context_.worlds.all()) statistics.bodies += world->summary().bodies;
    player.answer(request, std::move(statistics));
    return {};
}

}  // namespace tumble::server
