#include "tumble/host/worlds.hpp"
#include "tumble/protocol/message/text.hpp"

namespace tumble::server {

void Worlds::handle(Player& player, Message request) {
    const Result<void> served =
        std::visit([&](auto& payload) { return serve(player, request.request, payload); }, request.payload);
    if (!served) player.answer(request.request, CommandResult{.error = served.error().message});
}

Result<void> Worlds::serve(Player& player, RequestId request, Ping& ping) {
    player.answer(request, Pong{ping.stamp});
    return {};
}

Result<void> Worlds::serve(Player& player, RequestId request, CreateWorld& create) {
    auto room = Room::create({.world = create.settings},
                             {.max_bodies = settings_.limits.bodies_per_world, .creator = player.id});
    if (!room) return tl::unexpected(room.error());
    Result<void> added = add(std::move(create.name), std::move(*room), create.settings.keep_bodies);
    if (added) player.answer(request, CommandResult{});
    return added;
}

Result<void> Worlds::serve(Player& player, RequestId request, ListWorlds& /*list*/) {
    WorldList list;
    for (const auto& [name, world] : worlds_) list.worlds.push_back(world.info());
    player.answer(request, std::move(list));
    return {};
}

Result<void> Worlds::serve(Player& player, RequestId request, JoinWorld& join) {
    const auto found = worlds_.find(join.name);
    if (found == worlds_.end()) return fail("name: no world named " + quote(join.name));
    if (const Check fault = inside("view", check_view(join.view, found->second.frame()))) return fail(fault->message());
    if (join.filter.least_impulse < 0) return fail("filter.least_impulse: must not be negative");
    if (join.budget != 0 && join.budget < least_budget) {
        return fail("budget: must be at least " + std::to_string(least_budget) + " bytes a second, or 0 for the most");
    }
    const std::uint32_t cap = settings_.limits.bytes_per_second;
    join.budget = join.budget == 0 ? cap : std::min(join.budget, cap);
    if (player.world != nullptr) player.world->leave(player);
    found->second.join(player, request, join);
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
    if (player.world == nullptr) return fail("not in a world: join one first");
    if (player.pending_commands >= settings_.limits.pending_commands) {
        return fail("over the limit of " + std::to_string(settings_.limits.pending_commands) +
                    " commands waiting to run");
    }
    ++player.pending_commands;
    player.world->queue({player.id, request, std::move(run.action)});
    return {};
}

Result<void> Worlds::serve(Player& player, RequestId request, GetStatistics& /*get*/) {
    if (player.feed) player.feed->send_events();
    Statistics statistics{
        .uptime = to_seconds(environment_.now() - started_),
        .clients = static_cast<std::uint32_t>(players_.size()),
        .worlds = static_cast<std::uint32_t>(worlds_.size()),
        .ticks = ticks_,
        .late_ticks = late_ticks_,
        .tick_times = tick_times_.counts,
        .events_sent = player.events_sent,
        .cpu_time = to_seconds(environment_.process_time()),
        .step_time = to_seconds(step_time_),
    };
    for (const auto& [name, world] : worlds_) statistics.bodies += world.info().bodies;
    player.answer(request, std::move(statistics));
    return {};
}

}  // namespace tumble::server
