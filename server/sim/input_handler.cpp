#include "server/sim/input_handler.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/message/text.hpp"
#include "server/sim/control_call.hpp"
#include "server/sim/convert.hpp"

namespace tumble::server {
namespace {

/// A refusal travels in an input report, which shares a datagram with states.
constexpr std::size_t max_refusal_bytes = 200;

/// How long a body goes without its control function after that has failed, which bounds what failures cost.
constexpr double control_suspension_seconds = 1;

Vec3 no_longer_than(Vec3 v, double most) {
    const double size = length(to_dvec3(v));
    return size <= most ? v : to_vector(to_dvec3(v) * (most / size));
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

void InputHandler::apply(Simulation& sim, std::span<TickInput> inputs, const Context& context) {
    if (!std::exchange(started_, true) && sim.tick() > 0) steered_ = steered_bodies(sim);
    std::swap(steered_, were_steered_);
    steered_.clear();
    drivers_.clear();
    log_.clear();
    std::erase_if(suspended_, [&](const auto& entry) { return entry.second.until <= sim.tick(); });
    for (TickInput& input : inputs) {
        const Result<void> applied = apply_one(sim, input, context);
        if (!applied) input.refusal = first_bytes(applied.error().message, max_refusal_bytes);
    }
    if (context.control) control_without_input(sim, inputs, context.control);
    std::ranges::sort(steered_);
    for (const BodyId body : were_steered_) {
        const BodyInfo* info = steers(body) ? nullptr : sim.find(body);
        if (info != nullptr && (info->character || has_wheels(*info)))
            sim.apply(command_for(*info, {}, 0), PlayerId::Server);
    }
}

void InputHandler::set_steered(BodyId body, bool steered) {
    std::erase(steered_, body);
    if (steered) steered_.insert(std::ranges::upper_bound(steered_, body), body);
}

Result<void> InputHandler::apply_one(Simulation& sim, TickInput& due, const Context& context) {
    const Policy& policy = context.policy;
    const PlayerId player = due.given.player;
    const BodyId chosen = std::exchange(due.given.body, BodyId::None);
    controlled_.erase(player);
    if (const Check fault = check_input(due.rank, policy)) return fail(fault->message());
    due.allowed = true;
    Input& input = due.given.input;
    for (double& axis : input.axes) axis = std::clamp(axis, -1.0, 1.0);
    const BodyId body = chosen != BodyId::None ? chosen : default_body_of(sim, player);
    if (body == BodyId::None) return {};
    const Result<const BodyInfo*> info = drivable(body, player, sim);
    // Input for a body that the player has lost keeps coming until its client has heard, and is no mistake.
    if (!info) return body == last_driven_[player] ? Result<void>{} : tl::unexpected(info.error());
    last_driven_[player] = due.given.body = body;

    input.move = no_longer_than(input.move, (*info)->character ? policy.max_speed : policy.max_force);
    input.jump = std::clamp(input.jump, 0.0, policy.max_speed);
    if (context.control) controlled_[player] = body;
    Result<void> applied =
        context.control ? run_control(sim, due.given, context.control) : apply_built_in(sim, due.given, context.veto);
    if (applied) drivers_.push_back(due.given);
    return applied;
}

Result<void> InputHandler::apply_built_in(Simulation& sim, const PlayerInput& given, const InputVeto& veto) {
    const auto& [player, body, input, moment] = given;
    const bool jumps = sim.info(body).character && input.jump > 0;
    if (input.move == Vec3{} && !jumps) return {};
    const Command command = command_for(sim.info(body), input.move, input.jump);
    if (Result<void> allowed = veto ? veto(player, command) : Result<void>{}; !allowed) return allowed;
    // The veto may have despawned the body.
    const bool nothing_new = sim.find(body) != nullptr && is_held(command, body, sim);
    if (Result<void> applied = nothing_new ? Result<void>{} : apply_as(player, command, sim); !applied) return applied;
    if (!std::holds_alternative<Force>(command)) steered_.push_back(body);
    if (jumps && sim.state(body).grounded) sim.emit(body, jump_event, {});
    return {};
}

Result<void> InputHandler::run_control(Simulation& sim, const PlayerInput& given, const Control& control) {
    const BodyId body = given.body;
    if (const auto found = suspended_.find(body); found != suspended_.end()) return tl::unexpected(found->second.error);
    if (const BodyInfo& info = sim.info(body); info.traits && !info.traits->enabled) return {};
    const Result<void> done = ControlCall(sim, given, log_).run(control);
    if (done) {
        steered_.push_back(body);
        return {};
    }
    // apply() then stops any walking or driving that the failed call began.
    were_steered_.push_back(body);
    log_.push_back({true, "the control of " + quote(sim.info(body).name) + " failed: " + done.error().message});
    const Error error{"the control failed: " + escape(done.error().message)};
    const auto ticks = static_cast<Tick>(std::ceil(control_suspension_seconds * sim.settings().tick_rate));
    suspended_[body] = {sim.tick() + ticks, error};
    return tl::unexpected(error);
}

/// Runs the control function with blank input for each player who sent none, since a body may need it just to stand or
/// hover.
void InputHandler::control_without_input(Simulation& sim, std::span<const TickInput> inputs, const Control& control) {
    if (controlled_.empty()) return;
    std::vector<PlayerId> heard;
    heard.reserve(inputs.size());
    for (const TickInput& input : inputs) heard.push_back(input.given.player);
    std::ranges::sort(heard);
    std::erase_if(controlled_, [&](const auto& entry) {
        if (std::ranges::binary_search(heard, entry.first)) return false;
        if (!drivable(entry.second, entry.first, sim)) return true;
        const PlayerInput blank{entry.first, entry.second, {}, static_cast<double>(sim.tick())};
        if (run_control(sim, blank, control)) drivers_.push_back(blank);
        return false;
    });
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
