#include "server/sim/input_handler.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/message/text.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {
namespace {

/// A refusal travels in an input report, which shares a datagram with states.
constexpr std::size_t max_refusal_bytes = 200;

Vec3 no_longer_than(Vec3 v, double most) {
    const double size = std::hypot(v.x, v.y, v.z);
    return size <= most ? v : to_vector(to_place(v) * (most / size));
}

Result<const BodyInfo*> drivable(BodyId body, PlayerId player, const Simulation& sim) {
    const BodyInfo* info = sim.find(body);
    const bool maybe_hidden = info != nullptr && info->owner != player && visibility_of(*info) != nullptr;
    if (info == nullptr || maybe_hidden) return fail("body: no body with id " + id_text(body));
    if (info->owner != player) return fail("body: " + quote(info->name) + " is not the player's own");
    if (!info->character && info->motion != Motion::Dynamic) {
        return fail("body: " + quote(info->name) + " is neither a character nor dynamic");
    }
    return info;
}

bool has_wheels(const BodyInfo& body) { return body.traits && body.traits->vehicle; }

/// The command that `move` and `jump` stand for. A vehicle takes `move` as a stick that points to -Z for ahead.
Command command_for(const BodyInfo& body, Vec3 move, double jump) {
    if (body.character) return Move{body.id, move, jump};
    if (!has_wheels(body)) return Force{body.id, move};
    const auto cut = [](double value, double least) { return std::clamp(value, least, 1.0) + 0.0; };
    return Drive{body.id, cut(-move.z, -1), cut(-move.x, -1), cut(move.y, 0), cut(-move.y, 0)};
}

/// Whether the command asks for what the body is already doing.
bool is_held(const Command& command, BodyId body, const Simulation& sim) {
    if (const auto* drive = std::get_if<Drive>(&command)) return sim.controls(body) == to_physics(*drive);
    const auto* move = std::get_if<Move>(&command);
    const std::optional<physics::Gait> gait = sim.gait(body);
    return move != nullptr && gait && gait->wanted == to_physics(move->velocity) && move->jump == 0;
}

/// The players' characters and vehicles that are being steered. In a restored world, the input that did so is gone.
std::vector<BodyId> steered_bodies(const Simulation& sim) {
    std::vector<BodyId> bodies = sim.bodies();
    std::erase_if(bodies, [&](BodyId body) {
        const BodyInfo& info = sim.info(body);
        return info.owner == PlayerId::Server || !(info.character || has_wheels(info)) ||
               is_held(command_for(info, {}, 0), body, sim);
    });
    return bodies;
}

Result<void> apply_as(PlayerId player, const Command& command, Simulation& sim) {
    CommandResult result = sim.apply(command, player);
    if (!result.ok()) return fail(std::move(result.error));
    return {};
}

}  // namespace

void InputHandler::apply(Simulation& sim, std::span<TickInput> inputs, const Policy& policy, const InputVeto& veto) {
    if (!std::exchange(started_, true) && sim.tick() > 0) steered_ = steered_bodies(sim);
    std::swap(steered_, were_steered_);
    steered_.clear();
    for (TickInput& input : inputs) {
        const Result<void> applied = apply_one(sim, input, policy, veto);
        if (!applied) input.refusal = first_bytes(applied.error().message, max_refusal_bytes);
    }
    std::ranges::sort(steered_);
    for (const BodyId body : were_steered_) {
        const BodyInfo* info = std::ranges::binary_search(steered_, body) ? nullptr : sim.find(body);
        if (info != nullptr && (info->character || has_wheels(*info)))
            sim.apply(command_for(*info, {}, 0), PlayerId::Server);
    }
}

Result<void> InputHandler::apply_one(Simulation& sim, TickInput& due, const Policy& policy, const InputVeto& veto) {
    const PlayerId player = due.given.player;
    const BodyId chosen = std::exchange(due.given.body, BodyId::None);
    if (const Check fault = check_input(due.rank, policy)) return fail(fault->message());
    due.allowed = true;
    const BodyId body = chosen != BodyId::None ? chosen : default_body_of(sim, player);
    if (body == BodyId::None) return {};
    const Result<const BodyInfo*> info = drivable(body, player, sim);
    if (!info) return tl::unexpected(info.error());
    due.given.body = body;

    const bool character = (*info)->character;
    Input& input = due.given.input;
    input.move = no_longer_than(input.move, character ? policy.max_speed : policy.max_force);
    input.jump = std::clamp(input.jump, 0.0, policy.max_speed);
    if (input.move == Vec3{} && (!character || input.jump == 0)) return {};
    const Command command = command_for(**info, input.move, input.jump);
    if (Result<void> allowed = veto ? veto(player, command) : Result<void>{}; !allowed) return allowed;
    // The veto may have despawned the body.
    const bool nothing_new = sim.find(body) != nullptr && is_held(command, body, sim);
    Result<void> applied = nothing_new ? Result<void>{} : apply_as(player, command, sim);
    if (applied && !std::holds_alternative<Force>(command)) steered_.push_back(body);
    return applied;
}

BodyId InputHandler::default_body_of(const Simulation& sim, PlayerId player) {
    const auto [entry, is_new] = choices_.try_emplace(player);
    Choice& cached = entry->second;
    const bool current = std::exchange(cached.valid_at, sim.tick() + 1) == sim.tick() && !is_new;
    if (current && (cached.body == BodyId::None || sim.find(cached.body) != nullptr)) return cached.body;

    // A player who gets into a car usually has its character disabled.
    const auto fitness = [&](BodyId body) {
        const BodyInfo& info = sim.info(body);
        const bool enabled = !info.traits || info.traits->enabled;
        if (info.character) return enabled ? 3 : 1;
        return enabled && has_wheels(info) && info.motion == Motion::Dynamic ? 2 : 0;
    };
    const std::vector<BodyId> owned = sim.owned_by(player);
    const auto best = std::ranges::max_element(owned, {}, fitness);
    return cached.body = best == owned.end() || fitness(*best) == 0 ? BodyId::None : *best;
}

}  // namespace tumble::server
