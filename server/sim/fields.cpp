#include <algorithm>

#include "protocol/message/text.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/simulation.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

const std::string& name_of(const Field& field) {
    return std::visit([](const auto& any) -> const std::string& { return any.name; }, field);
}

}  // namespace

Check Simulation::run(const AddField& add, PlayerId issuer, CommandResult& /*result*/) {
    Check check = inside("field", add_field(add.field, issuer));
    pending_.fields_changed |= !check;
    return check;
}

Check Simulation::add_field(const Field& field, PlayerId issuer) {
    if (Check fault = inside("name", check_word(name_of(field), max_name_bytes))) return fault;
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

Check Simulation::run(const RemoveField& remove, PlayerId issuer, CommandResult& /*result*/) {
    const std::vector<Field> all = fields();
    const auto field = std::ranges::find(all, remove.field, name_of);
    if (remove.field.empty() || field == all.end()) return Fault{"no field named " + quote(remove.field), "field"};
    BodyId target = BodyId::None;
    if (const auto* spring = std::get_if<Spring>(&*field)) {
        const auto body = find_permitted(spring->body, issuer, Access::Edit);
        if (!body) return Fault{"is on a body: " + body.error().problem, "field"};
        target = *body;
    } else if (issuer != PlayerId::Server && issuer != limits_.creator) {
        return Fault{"acts on every body, so only the world's creator may remove it", "field"};
    }
    if (const auto count = player_fields_.find(target); count != player_fields_.end() && count->second > 0)
        --count->second;
    pending_.fields_changed = true;
    return fault_of(world_.remove_field(remove.field));
}

std::vector<Field> Simulation::fields() const {
    std::vector<Field> all;
    for (const physics::Field& field : world_.fields()) all.push_back(from_physics(field));
    return all;
}

}  // namespace tumble::server
