// What an admin may ask of a RequestRouter, and what anyone may ask of a recording.

#include "protocol/message/text.hpp"
#include "protocol/session/descriptions.hpp"
#include "server/session/request_router.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_kick_reason_bytes = 256;

Result<void> need_admin(const Player& player) {
    if (player.grant.role == Role::Admin) return {};
    return fail("only admins may do that");
}

/// An admin of some worlds has no say over those who are elsewhere.
bool oversees(const Player& admin, const Player& player) {
    return admin.grant.worlds.empty() || (player.world != nullptr && admin.grant.allows(player.world->name()));
}

Result<void> control_recording(const Player& player, RequestId request, World& world, const ControlWorld& control) {
    const TickSpan& span = *world.recording();
    switch (control.action) {
        case WorldAction::Pause: world.pause(0); break;
        case WorldAction::Resume: world.resume(); break;
        case WorldAction::Step: world.pause(control.ticks); break;
        case WorldAction::Seek: world.seek_to = std::clamp(control.tick, span.first, span.last); break;
        default: return fail("action: a recording can only pause, resume, step and seek");
    }
    const Tick tick = world.seek_to.value_or(std::min(world.clock().promised_tick(), span.last));
    player.answer(request, CommandResult{.tick = tick});
    return {};
}

}  // namespace

Result<void> RequestRouter::serve(Player& player, RequestId request, ListClients& /*list*/) {
    if (Result<void> allowed = need_admin(player); !allowed) return allowed;
    ClientList list;
    for (const auto& [id, other] : context_.players.all()) {
        if (!oversees(player, other)) continue;
        list.clients.push_back({id, other.grant.name, other.grant.role, other.address.text(),
                                other.world != nullptr ? other.world->name() : ""});
    }
    std::ranges::sort(list.clients, {}, &ClientInfo::player);
    player.answer(request, std::move(list));
    return {};
}

Result<void> RequestRouter::serve(Player& player, RequestId request, Kick& kick) {
    if (Result<void> allowed = need_admin(player); !allowed) return allowed;
    const Player* target = context_.players.find(kick.player);
    if (target == nullptr || !oversees(player, *target)) {
        return fail("player: no player " + id_text(kick.player));
    }
    if (kick.reason.size() > max_kick_reason_bytes || !is_printable(kick.reason)) {
        return fail("reason: must be at most " + std::to_string(max_kick_reason_bytes) + " bytes of printable UTF-8");
    }
    context_.environment.log(LogLevel::Info, player.label() + " kicks " + target->label());
    player.answer(request, CommandResult{});
    // Closing destroys the player, which may be the admin itself.
    const auto close = target->close;
    close({CloseReason::Kicked, std::move(kick.reason)});
    return {};
}

Result<void> RequestRouter::serve(Player& player, RequestId request, ControlWorld& control) {
    if (const Result<World*> played = find_allowed(player, control.name); played && (*played)->recording()) {
        return control_recording(player, request, **played, control);
    }
    const Result<World*> found = need_admin(player).and_then([&] { return find_allowed(player, control.name); });
    if (!found) return tl::unexpected(found.error());
    World& world = **found;
    switch (control.action) {
        case WorldAction::Pause: world.pause(0); break;
        case WorldAction::Resume: world.resume(); break;
        case WorldAction::Step:
            if (control.ticks == 0) return fail("ticks: must be at least 1");
            world.pause(control.ticks);
            break;
        case WorldAction::Reset:
        case WorldAction::Reload: {
            if (!world.limits().resettable) return fail("name: that world did not keep its scene");
            Request change{player.id, request, Request::Reset{}};
            if (control.action == WorldAction::Reload) change.action = Request::Reload{};
            if (Result<void> queued = enqueue(player, world, std::move(change)); !queued) return queued;
            if (world.clock().paused()) world.pause(1);
            break;
        }
        case WorldAction::Seek: return fail("action: only a recording can seek");
        case WorldAction::Delete: context_.worlds.remove(control.name); break;
    }
    const std::string_view action = reflect::description<WorldAction>[static_cast<std::size_t>(control.action)];
    context_.environment.log(LogLevel::Info,
                             player.label() + " commands world " + quote(world.name()) + ": " + std::string(action));
    const bool waits = control.action == WorldAction::Reset || control.action == WorldAction::Reload;
    if (!waits) player.answer(request, CommandResult{.tick = world.clock().promised_tick()});
    return {};
}

}  // namespace tumble::server
