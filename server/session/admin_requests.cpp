// What an admin may ask of a RequestRouter, and what anyone may ask of a recording.

#include "protocol/message/text.hpp"
#include "protocol/session/descriptions.hpp"
#include "server/session/request_router.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

Result<void> need_admin(const Player& player) {
    if (player.grant.role == Role::Admin) return {};
    return fail("only admins may do that");
}

/// An admin of some worlds has no say over those who are elsewhere.
bool oversees(const Player& admin, const Player& player) {
    const std::string& world = player.world != nullptr ? player.world->name() : player.held_in;
    return admin.grant.worlds.empty() || (!world.empty() && admin.grant.allows(world));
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
    if (const Check fault = check_kick_reason(kick.reason)) return fail(fault->message());
    context_.environment.log(LogLevel::Info, player.label() + " kicks " + target->label());
    player.answer(request, CommandResult{});
    // The target may be the admin itself, so `player` must not be used after this.
    target->kick(std::move(kick.reason));
    return {};
}

Result<void> RequestRouter::enqueue_change(Player& player, RequestId request, World& world,
                                           Request::Action change) const {
    if (!world.limits().resettable) return fail("name: that world did not keep its scene");
    return enqueue(player, world, {player.id, request, std::move(change)}).map([&] {
        if (world.clock().paused()) world.pause(1);
    });
}

void RequestRouter::reload(Player& player, RequestId request, World& world) {
    const auto finish = [this, request, id = player.id, name = world.name(),
                         go_on = suspend(player)](const Result<Reloader::Change>& change) {
        Player* admin = context_.players.find(id);
        if (admin == nullptr) return;
        Result<void> done = change.map([&](Reloader::Change /*change*/) {});
        World* current = context_.worlds.find(name);
        if (change == Reloader::Change::None && current->has_script()) {
            done = enqueue_change(*admin, request, *current, Request::Reload{});
        } else if (change) {
            admin->answer(request, CommandResult{.tick = current->summary().tick});
        }
        if (!done) refuse(*admin, request, Refusal::Request, done.error());
        go_on();
    };
    context_.reloader.reload(world, finish);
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
            if (Result<void> queued = enqueue_change(player, request, world, Request::Reset{}); !queued) return queued;
            break;
        case WorldAction::Reload:
            if (!world.scene()->origin.file.empty()) {
                reload(player, request, world);
            } else if (Result<void> queued = enqueue_change(player, request, world, Request::Reload{}); !queued) {
                return queued;
            }
            break;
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
