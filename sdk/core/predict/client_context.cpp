#include "sdk/core/predict/client_context.hpp"

#include "protocol/message/descriptions.hpp"
#include "server/physics/shapes/shape.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/moment.hpp"

namespace tumble::predict {
namespace {

double bounding_radius_of(const Shape& shape) {
    const auto prepared = ShapeCache().prepare(shape);
    return prepared ? length((*prepared)->center) + (*prepared)->outer_radius : 0;
}

}  // namespace

BodyDef definition_of(const BodyInfo& info, const BodyState& state) {
    BodyDef def = def_of(info, state);
    if (info.traits) def.character = info.traits->character;
    def.tag = info.tag, def.data = info.data;
    return def;
}

const ReplicaBody* ClientContext::in_replica(const BodyRef& body) const {
    return std::visit([&](const auto& key) { return replica_.find(key); }, body);
}

BodyId ClientContext::local_id(const BodyRef& body) const {
    const ReplicaBody* known = in_replica(body);
    return known != nullptr ? world_.local_id(known->info.id) : BodyId::None;
}

JointId ClientContext::local_id(const JointRef& joint) const {
    if (const auto* id = std::get_if<JointId>(&joint)) return world_.local_id(*id);
    const auto& joints = replica_.joints();
    const auto found = std::ranges::find(joints, std::get<std::string>(joint),
                                         [](const auto& entry) -> const std::string& { return entry.second.name; });
    return found == joints.end() ? JointId::None : world_.local_id(found->first);
}

std::vector<BodyId> ClientContext::bodies() const {
    std::vector<BodyId> ids;
    for (const ReplicaBody* body : replica_.bodies()) ids.push_back(body->info.id);
    return ids;
}

const BodyInfo* ClientContext::find(const BodyRef& body) const {
    const ReplicaBody* known = in_replica(body);
    if (known == nullptr) return nullptr;
    const BodyInfo& told = known->info;
    const BodyInfo* local = told.id == world_.own() ? local_.find(world_.local_id(told.id)) : nullptr;
    if (local == nullptr) return &told;
    // The control function may have edited it ahead of the server.
    own_ = *local;
    own_.id = told.id, own_.name = told.name, own_.global = told.global;
    own_.tag = told.tag, own_.data = told.data, own_.visual = told.visual;
    return &own_;
}

std::optional<BodyState> ClientContext::state(const BodyRef& body) const {
    const ReplicaBody* known = in_replica(body);
    if (known == nullptr) return {};
    std::optional<BodyState> state = local_.state(world_.local_id(known->info.id));
    if (!state) return known->state_at(static_cast<double>(tick_));
    state->ground = world_.replica_id(state->ground);
    return state;
}

std::optional<VehicleState> ClientContext::vehicle(const BodyRef& body) const {
    const ReplicaBody* known = in_replica(body);
    if (known == nullptr) return {};
    const BodyId local = world_.local_id(known->info.id);
    return local_.find(local) != nullptr ? local_.vehicle(local) : known->vehicle();
}

std::optional<BodyDef> ClientContext::definition(const BodyRef& body) const {
    const BodyInfo* info = find(body);
    return info != nullptr ? std::optional(definition_of(*info, state(info->id).value())) : std::nullopt;
}

void ClientContext::note_query_region(const Command& command) const {
    if (looked_at_ == nullptr) return;
    if (const auto* ray = std::get_if<RayCast>(&command)) {
        looked_at_->need({to_dvec3(ray->from), to_dvec3(ray->to)});
    } else if (const auto* cast = std::get_if<ShapeCast>(&command)) {
        looked_at_->need({to_dvec3(cast->from), to_dvec3(cast->to), bounding_radius_of(cast->shape)});
    } else if (const auto* overlap = std::get_if<Overlap>(&command)) {
        looked_at_->need(
            {to_dvec3(overlap->position), to_dvec3(overlap->position), bounding_radius_of(overlap->shape)});
    }
}

CommandResult ClientContext::apply(const Command& command) {
    Command local = command;
    reflect::for_each_within<BodyRef, JointRef>(local, [&](auto& reference) { reference = local_id(reference); });
    std::visit(
        [&]<class Action>(Action& action) {
            if constexpr (Query<Action>) {
                if (action.ignore == BodyRef(BodyId::None)) action.ignore.reset();
            }
        },
        local);
    // A client keeps no history, so its casts see the present.
    std::optional<double>* moment = server::moment_of(local);
    const std::optional<double> asked = moment != nullptr ? std::exchange(*moment, {}) : std::nullopt;

    CommandResult result = local_.apply(local);
    if (result.ok()) note_query_region(command);
    reflect::for_each_within<BodyId, JointId>(result, [&](auto& id) { id = world_.replica_id(id); });
    result.tick = tick_;
    result.moment = asked;
    return result;
}

}  // namespace tumble::predict
