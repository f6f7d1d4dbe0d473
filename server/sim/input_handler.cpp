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
    if (info == nullptr) return fail("body: no body with id " + id_text(body));
    if (info->owner != player) return fail("body: " + quote(info->name) + " is not the player's own");
    if (!info->character && info->motion != Motion::Dynamic) {
        return fail("body: " + quote(info->name) + " is neither a character nor dynamic");
    }
    return info;
}

/// The players' characters that are walking. In a restored world, the input that started them is gone.
std::vector<BodyId> walking_characters(const Simulation& sim) {
    std::vector<BodyId> bodies = sim.bodies();
    std::erase_if(bodies, [&](BodyId body) {
        return sim.info(body).owner == PlayerId::Server ||
               sim.gait(body).value_or(physics::Gait{}).wanted == physics::Vec3{};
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
    if (!std::exchange(started_, true) && sim.tick() > 0) walking_ = walking_characters(sim);
    std::swap(walking_, were_walking_);
    walking_.clear();
    for (TickInput& input : inputs) {
        const Result<void> applied = apply_one(sim, input, policy, veto);
        if (!applied) input.refusal = first_bytes(applied.error().message, max_refusal_bytes);
    }
    std::ranges::sort(walking_);
    for (const BodyId body : were_walking_) {
        if (std::ranges::binary_search(walking_, body) || sim.find(body) == nullptr) continue;
        sim.apply(Move{body}, PlayerId::Server);
    }
}

Result<void> InputHandler::apply_one(Simulation& sim, TickInput& due, const Policy& policy, const InputVeto& veto) {
    const PlayerId player = due.given.player;
    const BodyId chosen = std::exchange(due.given.body, BodyId::None);
    if (const Check fault = check_input(due.rank, policy)) return fail(fault->message());
    due.allowed = true;
    const BodyId body = chosen != BodyId::None ? chosen : character_of(sim, player);
    if (body == BodyId::None) return {};
    const Result<const BodyInfo*> info = drivable(body, player, sim);
    if (!info) return tl::unexpected(info.error());
    due.given.body = body;

    const bool character = (*info)->character;
    Input& input = due.given.input;
    input.move = no_longer_than(input.move, character ? policy.max_speed : policy.max_force);
    input.jump = std::clamp(input.jump, 0.0, policy.max_speed);
    if (input.move == Vec3{} && (!character || input.jump == 0)) return {};
    const Command command = character ? Command{Move{body, input.move, input.jump}} : Force{body, input.move};
    if (Result<void> allowed = veto ? veto(player, command) : Result<void>{}; !allowed) return allowed;
    // The veto may have despawned the body.
    const std::optional<physics::Gait> gait = sim.find(body) != nullptr ? sim.gait(body) : std::nullopt;
    const bool nothing_new = gait && gait->wanted == to_physics(input.move) && input.jump == 0;
    Result<void> applied = nothing_new ? Result<void>{} : apply_as(player, command, sim);
    if (applied && character) walking_.push_back(body);
    return applied;
}

BodyId InputHandler::character_of(const Simulation& sim, PlayerId player) {
    const auto [entry, is_new] = characters_.try_emplace(player);
    CachedCharacter& cached = entry->second;
    const bool current = std::exchange(cached.valid_at, sim.tick() + 1) == sim.tick() && !is_new;
    if (current && (cached.body == BodyId::None || sim.find(cached.body) != nullptr)) return cached.body;

    const std::vector<BodyId> owned = sim.owned_by(player);
    const auto found = std::ranges::find_if(owned, [&](BodyId body) { return sim.info(body).character; });
    return cached.body = found == owned.end() ? BodyId::None : *found;
}

void InputHandler::note_new_character(PlayerId owner) {
    const auto cached = characters_.find(owner);
    if (cached != characters_.end() && cached->second.body == BodyId::None) characters_.erase(cached);
}

}  // namespace tumble::server
