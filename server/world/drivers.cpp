#include "server/world/drivers.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/message/text.hpp"
#include "server/sim/convert.hpp"

namespace tumble::server {
namespace {

/// A report shares a datagram with states.
constexpr std::size_t max_refusal_bytes = 200;

Vec3 no_longer_than(Vec3 v, double most) {
    const double size = std::hypot(v.x, v.y, v.z);
    return size <= most ? v : to_vector(to_place(v) * (most / size));
}

BodyId character_of(Driver& driver, const Simulation& sim) {
    if (driver.character && (*driver.character == BodyId::None || sim.find(*driver.character) != nullptr)) {
        return *driver.character;
    }
    const std::vector<BodyId> owned = sim.owned_by(driver.given.player);
    const auto found = std::ranges::find_if(owned, [&](BodyId body) { return sim.info(body).character; });
    return driver.character.emplace(found == owned.end() ? BodyId::None : *found);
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

/// In a restored world, the input that set these walking is gone.
std::vector<BodyId> players_walkers(const Simulation& sim) {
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

void Drivers::drive(Simulation& sim, const Policy& policy, const Veto& veto) {
    if (!std::exchange(started_, true) && sim.tick() > 0) walking_ = players_walkers(sim);
    std::swap(walking_, were_walking_);
    walking_.clear();
    for (Driver& driver : list) {
        const Result<void> driven = drive_one(driver, sim, policy, veto);
        if (!driven) driver.refusal = first_bytes(driven.error().message, max_refusal_bytes);
    }
    std::ranges::sort(walking_);
    for (const BodyId body : were_walking_) {
        if (std::ranges::binary_search(walking_, body) || sim.find(body) == nullptr) continue;
        sim.apply(Move{body}, PlayerId::Server);
    }
}

Result<void> Drivers::drive_one(Driver& driver, Simulation& sim, const Policy& policy, const Veto& veto) {
    const PlayerId player = driver.given.player;
    const BodyId chosen = std::exchange(driver.given.body, BodyId::None);
    if (const Check fault = check_input(driver.rank, policy)) return fail(fault->message());
    driver.allowed = true;
    const BodyId body = chosen != BodyId::None ? chosen : character_of(driver, sim);
    if (body == BodyId::None) return {};
    const Result<const BodyInfo*> info = drivable(body, player, sim);
    if (!info) return tl::unexpected(info.error());
    driver.given.body = body;

    const bool character = (*info)->character;
    Input& input = driver.given.input;
    input.move = no_longer_than(input.move, character ? policy.max_speed : policy.max_force);
    input.jump = std::clamp(input.jump, 0.0, policy.max_speed);
    if (input.move == Vec3{} && (!character || input.jump == 0)) return {};
    const Command command = character ? Command{Move{body, input.move, input.jump}} : Force{body, input.move};
    if (Result<void> allowed = veto ? veto(player, command) : Result<void>{}; !allowed) return allowed;
    // The rules may have done anything meanwhile.
    const std::optional<physics::Gait> gait = sim.find(body) != nullptr ? sim.gait(body) : std::nullopt;
    const bool nothing_new = gait && gait->wanted == to_physics(input.move) && input.jump == 0;
    Result<void> applied = nothing_new ? Result<void>{} : apply_as(player, command, sim);
    if (applied && character) walking_.push_back(body);
    return applied;
}

void Drivers::observe(const Simulation& sim, const StepReport& report) {
    if (list.empty()) return;
    for (const BodyInfo& born : report.spawned) {
        if (!born.character) continue;
        for (Driver& driver : list) {
            if (driver.given.player == born.owner && driver.character == BodyId::None) driver.character.reset();
        }
    }
    for (Driver& driver : list) {
        const BodyId body = driver.given.body;
        if (body == BodyId::None || sim.find(body) == nullptr) continue;
        BodyState state = sim.state(body);
        if (const std::optional<physics::Gait> gait = sim.gait(body)) state.velocity = to_vector(gait->drift);
        driver.state = to_plain(body, state);
    }
}

}  // namespace tumble::server
