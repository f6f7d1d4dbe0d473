// The part of a PredictedWorld that corrects it by what the server reports.

#include <algorithm>
#include <cmath>

#include "sdk/core/predict/predicted_world.hpp"
#include "server/physics/saved_world.hpp"
#include "server/sim/convert.hpp"

namespace tumble::predict {
namespace {

using Outcome = physics::Corrections::Outcome;

/// A body whose state is missing from a snapshot goes on as predicted, for up to this long.
constexpr double trusted_seconds = 0.25;

/// How far a state may be from the server's without being corrected.
struct Tolerance {
    double position, rotation, velocity, spin;
};

/// Well above what floats lose on the wire.
constexpr Tolerance rounding{1e-5, 1e-5, 1e-4, 1e-4};

/// One quantisation step of each field.
Tolerance packing_of(const WorldSettings& settings) {
    const double turn = std::exp2(-(settings.rotation_bits - 2.0) / 3);
    return {settings.position_precision, 6 * turn, settings.position_precision * settings.tick_rate / 8,
            turn * settings.tick_rate / 8};
}

bool are_near(const BodyState& a, const BodyState& b, const Tolerance& tolerance) {
    const auto distance = [](Vec3 from, Vec3 to) { return length(to_dvec3(from) - to_dvec3(to)); };
    const double angle = 2 * length((to_physics(a.rotation) * inverse(to_physics(b.rotation))).axis());
    return distance(a.position, b.position) <= tolerance.position && angle <= tolerance.rotation &&
           distance(a.velocity, b.velocity) <= tolerance.velocity &&
           distance(a.angular_velocity, b.angular_velocity) <= tolerance.spin;
}

bool is_planned(BodyId body, const PredictionLog& told) {
    return std::ranges::any_of(told.planned, [&](const TimedCommand& planned) {
        const auto* move = std::get_if<MoveTo>(&planned.action);
        const auto* set = std::get_if<Set>(&planned.action);
        return (move != nullptr && move->body == BodyRef(body)) || (set != nullptr && set->body == BodyRef(body));
    });
}

}  // namespace

bool PredictedWorld::correct() {
    const InputLog& log = sources_.input_log();
    const Tick tick = log.report_tick;
    std::vector<BodyId> corrected;
    bool changed = false;
    if (log.driver && sources_.prediction_log().engine == physics::engine_version)
        changed = correct_exactly(*log.driver, tick, corrected);
    for (auto& [id, member] : members_) {
        const ReplicaBody* body = sources_.replica().find(id);
        if (body == nullptr || sim.find(member.local_id) == nullptr || std::ranges::count(corrected, id) > 0) continue;
        changed |= id == own_ ? correct_own(member, log.report->states.front()) : correct_other(member, *body, tick);
    }

    const BodyId own = local_id(own_);
    if (sim.find(own) == nullptr || !log.driver) return changed;
    if (own_keys_agree()) own_keys_agreed_ = tick;
    if (sim.memory(own) != log.memory) changed |= sim.store_memory(own, log.memory).has_value();
    changed |= sim.input().steers(own) != log.driver->steered;
    sim.set_steered(own, log.driver->steered);
    return changed;
}

bool PredictedWorld::correct_exactly(const DriverReport& report, Tick tick, std::vector<BodyId>& corrected) {
    const physics::Corrections::IdMap inward = [this](physics::BodyId body) {
        return to_physics(local_id(from_physics(body)));
    };
    bool changed = false;
    for (const auto& [body, state] : report.bodies) {
        const auto member = members_.find(body);
        if (member == members_.end() || sim.find(member->second.local_id) == nullptr) continue;
        const BodyId local = member->second.local_id;
        const Outcome outcome = sim.correct(to_physics(local), std::span(state), inward);
        if (outcome == Outcome::Unfit) continue;
        changed |= outcome == Outcome::Corrected;
        corrected.push_back(body);
        member->second.agreed = tick;
        observe_path(member->second, sim.state(local), tick, true);
    }
    for (const auto& [joint, state] : report.joints) {
        if (sim.find_joint(local_id(joint)) != nullptr)
            changed |= sim.correct(to_physics(local_id(joint)), std::span(state)) == Outcome::Corrected;
    }
    return changed;
}

/// A character's velocity in `plain` leaves out its walking, which the local one goes on with.
bool PredictedWorld::correct_own(const Member& member, const PlainState& plain) {
    const BodyState state = from_plain(plain);
    if (are_near(sim.rollback_state(member.local_id), state, rounding)) return false;
    if (!member.character) return sim.correct(to_physics(member.local_id), to_physics(state)) == Outcome::Corrected;
    return sim
        .apply(Set{member.local_id, state.position, state.rotation, state.velocity, state.angular_velocity},
               PlayerId::Server)
        .ok();
}

bool PredictedWorld::correct_other(Member& member, const ReplicaBody& body, Tick tick) {
    const BodyState state = body.state_at(static_cast<double>(tick));
    const Tick newest = LiveReplica::newest_tick(body);
    if (newest >= tick) member.agreed = tick;
    const Tolerance tolerance = packing_of(sim.settings());
    const bool near = are_near(sim.state(member.local_id), state, tolerance);
    if (near && state.asleep) member.agreed = tick;
    // Its state may have been lost or held back, and one that was at rest may have woken.
    const bool is_old = newest < tick && body.info.motion != Motion::Static && !(near && state.asleep);
    if (is_old && tick - std::max(member.agreed, member.added) <= sources_.ticks_in(trusted_seconds)) return false;

    if (body.info.motion == Motion::Kinematic) observe_path(member, state, tick, false);
    const bool moved = !near && sim.correct(to_physics(member.local_id), to_physics(state)) == Outcome::Corrected;
    const std::optional<DriverReport>& report = sources_.input_log().driver;
    const bool driven = report && std::ranges::count(report->drivers, body.info.id, &DriverInput::body) > 0;
    return (member.character && !driven && walk_on(member, state, tolerance.velocity)) || moved;
}

/// A character whose input is not known is taken to want the velocity that it has.
bool PredictedWorld::walk_on(const Member& member, const BodyState& state, double tolerance) {
    const physics::Gait gait = sim.gait(member.local_id).value_or(physics::Gait{});
    const physics::DVec3 down = normalized(to_dvec3(sim.settings().gravity), {0, -1, 0});
    const physics::DVec3 velocity = to_dvec3(state.velocity) - widen(gait.drift);
    const physics::Vec3 walk = narrow(velocity - down * dot(velocity, down));
    sim.set_steered(member.local_id, false);
    return length(walk - gait.wanted) > tolerance &&
           sim.apply(Move{member.local_id, to_vector(walk)}, PlayerId::Server).ok();
}

void PredictedWorld::observe_path(Member& member, const BodyState& state, Tick tick, bool exact) {
    if (member.motion != Motion::Kinematic || member.character) return;
    if (physics::Corrections::travels(sim.engine(), to_physics(member.local_id)) ||
        is_planned(replica_id(member.local_id), sources_.prediction_log())) {
        member.path = {};
        return;
    }
    const physics::Quat rotation = to_physics(state.rotation);
    const physics::DVec3 center = to_dvec3(state.position) + widen(rotate(rotation, member.center));
    member.path.observe({tick, center, rotation, {to_dvec3(state.velocity), to_dvec3(state.angular_velocity)}, exact},
                        sim.settings().tick_rate);
}

}  // namespace tumble::predict
