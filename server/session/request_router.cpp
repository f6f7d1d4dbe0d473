#include "server/session/request_router.hpp"

#include <cmath>

#include "server/session/costs.hpp"

namespace tumble::server {
namespace {

bool never_waits(const Payload& request) {
    return std::holds_alternative<Ping>(request) || std::holds_alternative<Pong>(request) ||
           std::holds_alternative<Inputs>(request);
}

/// Null unless the request names a world.
const std::string* world_named_by(const Payload& request) {
    if (const auto* create = std::get_if<CreateWorld>(&request)) return &create->name;
    if (const auto* join = std::get_if<JoinWorld>(&request)) return &join->name;
    const auto* control = std::get_if<ControlWorld>(&request);
    return control != nullptr ? &control->name : nullptr;
}

/// The world in which the request asks to follow a body, or null. Checking that body needs the world's frame.
const World* world_to_inspect(const Payload& request, const Player& player, const WorldRegistry& worlds) {
    const auto* join = std::get_if<JoinWorld>(&request);
    const View* view = join != nullptr ? &join->view : std::get_if<View>(&request);
    if (view == nullptr || view->body == BodyId::None) return nullptr;
    return join != nullptr ? worlds.find(join->name) : player.world;
}

}  // namespace

void RequestRouter::handle(Player& player, Message request) {
    const Limits& limits = context_.settings.limits;
    const Result<double> cost = cost_of(request.payload, limits);
    if (!cost) return refuse(player, request.request, Refusal::TooLarge, cost.error());
    if (const Result<void> paid = charge(player, *cost); !paid) {
        return refuse(player, request.request, Refusal::Rate, paid.error());
    }
    if (never_waits(request.payload) || (!player.suspended && !must_wait(player, request.payload))) {
        dispatch(player, request);
    } else if (player.deferred.size() < limits.pending_commands) {
        player.deferred.push_back(std::move(request));
    } else {
        refuse(player, request.request, Refusal::Request, too_many_waiting());
    }
}

void RequestRouter::release_place(Player& player) const {
    if (World* world = context_.worlds.find(std::exchange(player.held_in, {}))) world->stop_awaiting(player.id);
}

Result<void> RequestRouter::charge(Player& player, double cost) const {
    if (cost == 0 || !player.account) return {};
    const Limits& limits = context_.settings.limits;
    const Time now = context_.environment.now();
    const RateLimiter::Rate own = limits.request_rate(), shared = limits.request_rate(limits.allowances_per_address);
    const auto too_many = [](const RateLimiter::Rate& rate, const char* whose) {
        return fail("too many requests: over the limit of " + std::to_string(std::llround(rate.per_second)) +
                    " in cost a second" + whose);
    };
    if (!player.account->requests.can_pay(cost, own, now)) return too_many(own, "");
    if (player.address_account && !player.address_account->requests.spend(cost, shared, now)) {
        return too_many(shared, " for one address");
    }
    player.account->requests.pay(cost, own, now);
    return {};
}

void RequestRouter::refuse(const Player& player, RequestId request, Refusal reason, const Error& error) const {
    ++context_.counters.refusals[reason];
    player.answer(request, CommandResult{.error = error.message});
}

Error RequestRouter::too_many_waiting() const {
    return {"over the limit of " + std::to_string(context_.settings.limits.pending_commands) +
            " commands waiting to run"};
}

void RequestRouter::dispatch(Player& player, Message& request) {
    const Result<void> served =
        std::visit([&](auto& payload) { return serve(player, request.request, payload); }, request.payload);
    if (!served) refuse(player, request.request, Refusal::Request, served.error());
}

bool RequestRouter::must_wait(Player& player, const Payload& request) {
    const std::string* name = world_named_by(request);
    const World* inspected = world_to_inspect(request, player, context_.worlds);
    if (name != nullptr && context_.worlds.is_building(*name)) {
        context_.worlds.after_build(*name, suspend(player));
    } else if (inspected != nullptr && context_.scheduler.busy(*inspected)) {
        context_.scheduler.after_job(*inspected, suspend(player));
    }
    return player.suspended;
}

WorldScheduler::Callback RequestRouter::suspend(Player& player) {
    player.suspended = true;
    return [this, id = player.id] { resume(id); };
}

void RequestRouter::resume(PlayerId id) {
    Player* player = context_.players.find(id);
    if (player == nullptr) return;
    player->suspended = false;
    if (player->joining) return context_.scheduler.after_job(*player->world, suspend(*player));

    while (!player->suspended && !player->deferred.empty() && !must_wait(*player, player->deferred.front().payload)) {
        Message request = std::move(player->deferred.front());
        player->deferred.pop_front();
        dispatch(*player, request);
        player = context_.players.find(id);
        if (player == nullptr) return;
    }
    player->connection.flush(context_.environment.now());
}

Result<void> RequestRouter::enqueue(Player& player, World& world, Request request) const {
    if (player.pending_commands >= context_.settings.limits.pending_commands) return tl::unexpected(too_many_waiting());
    ++player.pending_commands;
    world.queue(std::move(request));
    return {};
}

}  // namespace tumble::server
