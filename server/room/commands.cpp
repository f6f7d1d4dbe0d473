#include "tumble/protocol/message/text.hpp"
#include "tumble/room/convert.hpp"
#include "tumble/room/room.hpp"

namespace tumble::server {
namespace {

Fault no_such_body(const BodyRef& body) {
    if (const auto* name = std::get_if<std::string>(&body)) return {"no body named " + quote(*name)};
    return {"no body with id " + std::to_string(static_cast<std::uint64_t>(std::get<BodyId>(body)))};
}

}  // namespace

CommandResult Room::apply(const Command& command, PlayerId issuer) {
    CommandResult result{.tick = tick()};
    const Check fault = std::visit([&](const auto& action) { return run(action, issuer, result); }, command);
    if (fault) result.error = fault->message();
    return result;
}

tl::expected<BodyId, Fault> Room::reach(const BodyRef& body, PlayerId issuer, Access access) const {
    const BodyInfo* found = std::visit([&](const auto& key) { return roster_.find(key); }, body);
    if (!found) return tl::unexpected(no_such_body(body));

    const auto refuse = [&](const char* why) { return tl::unexpected(Fault{quote(found->name) + why, "body"}); };
    if (access == Access::Push && found->motion != Motion::Dynamic) return refuse(" is not dynamic");
    if (issuer == PlayerId::Server || issuer == found->owner) return found->id;
    if (found->owner != PlayerId::Server) return refuse(" is owned by another player");
    if (access == Access::Edit) return refuse(" is owned by the server");
    return found->id;
}

Check Room::run(const Spawn& spawn, PlayerId issuer, CommandResult& result) {
    auto body = add_body(spawn.body, issuer);
    if (!body) return std::move(body.error()).inside("body");
    pending_.spawned.push_back(info(*body));
    result.body = *body;
    return {};
}

Check Room::run(const Despawn& despawn, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = reach(despawn.body, issuer, Access::Edit);
    if (!body) return body.error();
    remove_body(*body);
    return {};
}

Check Room::run(const Force& force, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = reach(force.body, issuer, Access::Push);
    if (!body) return body.error();
    return fault_of(world_.apply_force(to_physics(*body), to_physics(force.force), to_place(force.point), force.ticks));
}

Check Room::run(const Torque& torque, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = reach(torque.body, issuer, Access::Push);
    if (!body) return body.error();
    return fault_of(world_.apply_torque(to_physics(*body), to_physics(torque.torque), torque.ticks));
}

Check Room::run(const Impulse& impulse, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = reach(impulse.body, issuer, Access::Push);
    if (!body) return body.error();
    return fault_of(world_.apply_impulse(to_physics(*body), to_physics(impulse.impulse), to_place(impulse.point)));
}

Check Room::run(const Set& set, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = reach(set.body, issuer, Access::Edit);
    if (!body) return body.error();
    return fault_of(world_.edit_body(to_physics(*body), to_physics(set)));
}

}  // namespace tumble::server
