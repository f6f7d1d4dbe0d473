#include "protocol/message/text.hpp"
#include "server/physics/teleport.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/crowding.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

CommandResult Simulation::apply(const Command& command, PlayerId issuer) {
    if (answer_to(command) != Answer::None) return query(command);
    CommandResult result{.tick = tick()};
    const Check fault = std::visit(
        [&]<class Action>(const Action& action) -> Check {
            if constexpr (!Query<Action>) return run(action, issuer, result);
            return {};
        },
        command);
    if (fault) result.error = fault->message();
    if (!fault && recorded_) recorded_->push_back({RecordedRequest::Kind::Command, issuer, command});
    return result;
}

tl::expected<BodyId, Fault> Simulation::find_permitted(const BodyRef& body, PlayerId issuer, Access access) const {
    const auto known = roster_.look_up(body);
    if (!known) return tl::unexpected(known.error());
    const BodyInfo* found = *known;

    const auto refuse = [&](const char* why) { return tl::unexpected(Fault{quote(found->name) + why, "body"}); };
    if (access == Access::Push && found->motion != Motion::Dynamic) return refuse(" is not dynamic");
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
    const auto body = find_permitted(force.body, issuer, Access::Push);
    if (!body) return body.error();
    return fault_of(world_.apply_force(to_physics(*body), to_physics(force.force), to_place(force.point), force.ticks));
}

Check Simulation::run(const Torque& torque, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(torque.body, issuer, Access::Push);
    if (!body) return body.error();
    return fault_of(world_.apply_torque(to_physics(*body), to_physics(torque.torque), torque.ticks));
}

Check Simulation::run(const Impulse& impulse, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(impulse.body, issuer, Access::Push);
    if (!body) return body.error();
    return fault_of(world_.apply_impulse(to_physics(*body), to_physics(impulse.impulse), to_place(impulse.point)));
}

Check Simulation::run(const Set& set, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(set.body, issuer, Access::Edit);
    if (!body) return body.error();
    const physics::BodyId id = to_physics(*body);
    const physics::DVec3 before = world_.state(id).position;
    if (Check fault = fault_of(world_.edit_body(id, to_physics(set)))) return fault;
    if (physics::is_teleport(before, world_.state(id).position)) pending_.teleported.push_back(*body);
    if (set.enabled) {
        std::optional<BodyTraits>& traits = roster_.edit(*body).traits;
        traits = traits.value_or(BodyTraits{});
        traits->enabled = *set.enabled;
        if (traits == BodyTraits{}) traits.reset();
    }
    return {};
}

Check Simulation::run(const Move& move, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(move.body, issuer, Access::Edit);
    if (!body) return body.error();
    return fault_of(world_.move_character(to_physics(*body), to_physics(move.velocity), to_physics(move.jump)));
}

Check Simulation::run(const AddField& add, PlayerId issuer, CommandResult& /*result*/) {
    return inside("field", add_field(add.field, issuer));
}

Check Simulation::add_field(const Field& field, PlayerId issuer) {
    const bool by_player = issuer != PlayerId::Server;
    BodyId target = BodyId::None;
    if (const auto* spring = std::get_if<Spring>(&field)) {
        const auto body = find_permitted(spring->body, issuer, Access::Edit);
        if (!body) return Fault{body.error().problem, "body"};
        target = *body;
    } else if (by_player && issuer != limits_.creator) {
        return Fault{"acts on every body, so only the world's creator may add it"};
    }
    if (by_player && player_fields_[target] >= max_player_fields) {
        return Fault{"is over the limit of " + std::to_string(max_player_fields) + " on a body or a world"};
    }
    Check check = fault_of(world_.add_field(to_physics(field, target)));
    if (by_player && !check) ++player_fields_[target];
    return check;
}

}  // namespace tumble::server
