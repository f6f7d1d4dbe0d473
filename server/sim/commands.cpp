#include "protocol/message/text.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/crowding.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

CommandResult Simulation::apply(const Command& command, PlayerId issuer) {
    if (answer_to(command) != Answer::None) return query(command);
    CommandResult result{.tick = tick()};
    const Check fault = std::visit(
        [&]<class Action>(const Action& action) -> Check {
            if constexpr (!ReadOnlyCommand<Action>) return run(action, issuer, result);
            return {};
        },
        command);
    if (fault) result.error = fault->message();
    if (const auto move = fault ? std::nullopt : platform_move_of(command)) pending_.platform_moves.push_back(*move);
    // A prefab is recorded as the commands that it stands for.
    const bool record = !fault && recorded_ && !std::holds_alternative<SpawnPrefab>(command);
    if (record) recorded_->push_back({RecordedRequest::Kind::Command, issuer, command});
    return result;
}

tl::expected<BodyId, Fault> Simulation::find_permitted(const BodyRef& body, PlayerId issuer, Access access) const {
    const auto known = look_up(body);
    if (!known) return tl::unexpected(known.error());
    const BodyInfo* found = *known;

    const auto refuse = [&](const char* why) { return tl::unexpected(Fault{quote(found->name) + why, "body"}); };
    if ((access == Access::ApplyForce || (access == Access::ApplyImpulse && !found->character)) &&
        found->motion != Motion::Dynamic)
        return refuse(" is not dynamic");
    if (issuer == PlayerId::Server || issuer == found->owner) return found->id;
    if (found->owner != PlayerId::Server) return refuse(" is owned by another player");
    if (access == Access::Edit) return refuse(" is owned by the server");
    return found->id;
}

Check Simulation::run(const Spawn& spawn, PlayerId issuer, CommandResult& result) {
    if (Check fault = issuer != PlayerId::Server ? check_contacts(*this) : Check{}) return fault;
    auto body = add_body(spawn.body, issuer);
    if (!body) return std::move(body.error()).inside("body");
    pending_.spawned.push_back(info(*body));
    result.body = *body;
    return {};
}

Check Simulation::run(const Despawn& despawn, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(despawn.body, issuer, Access::Edit);
    if (!body) return body.error();
    remove_body(*body);
    return {};
}

Check Simulation::run(const Force& force, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(force.body, issuer, Access::ApplyForce);
    if (!body) return body.error();
    return fault_of(world_.apply_force(to_physics(*body), to_physics(force.force), to_dvec3(force.point), force.ticks));
}

Check Simulation::run(const Torque& torque, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(torque.body, issuer, Access::ApplyForce);
    if (!body) return body.error();
    return fault_of(world_.apply_torque(to_physics(*body), to_physics(torque.torque), torque.ticks));
}

Check Simulation::run(const Impulse& impulse, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(impulse.body, issuer, Access::ApplyImpulse);
    if (!body) return body.error();
    return fault_of(world_.apply_impulse(to_physics(*body), to_physics(impulse.impulse), to_dvec3(impulse.point)));
}

Check Simulation::run(const Move& move, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(move.body, issuer, Access::Edit);
    if (!body) return body.error();
    return fault_of(world_.move_character(to_physics(*body), to_physics(move.velocity), to_physics(move.jump)));
}

Check Simulation::run(const MoveTo& move, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(move.body, issuer, Access::Edit);
    if (!body) return body.error();
    const BodyState now = state(*body);
    const physics::Pose pose{to_dvec3(move.position.value_or(now.position)),
                             to_physics(move.rotation.value_or(now.rotation))};
    return fault_of(world_.move_to(to_physics(*body), pose, move.ticks));
}

Check Simulation::run(const Explode& explode, PlayerId /*issuer*/, CommandResult& /*result*/) {
    return fault_of(
        world_.explode({to_dvec3(explode.position), explode.radius, explode.impulse, explode.cover, explode.mask}));
}

Check Simulation::run(const Drive& drive, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(drive.body, issuer, Access::Edit);
    if (!body) return body.error();
    return fault_of(world_.drive(to_physics(*body), to_physics(drive)));
}

}  // namespace tumble::server
