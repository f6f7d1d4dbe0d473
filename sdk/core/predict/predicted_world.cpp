#include "sdk/core/predict/predicted_world.hpp"

#include <algorithm>

#include "protocol/message/descriptions.hpp"
#include "server/physics/shapes/shape.hpp"
#include "server/sim/convert.hpp"

namespace tumble::predict {
namespace {

/// How long the driven body may keep keys that its control function gave it here and the server has not confirmed.
constexpr double unconfirmed_keys_seconds = 0.5;

/// Without the keys that the simulation does not act on.
BodyDef physical_keys(const BodyInfo& info, const BodyState& state) {
    BodyDef def = def_of(info, state);
    def.name.clear();
    def.visual.clear();
    def.global = false;
    if (info.motion != Motion::Dynamic) def.mass.reset(), def.density.reset();
    return def;
}

}  // namespace

const PredictedWorld::Member* PredictedWorld::find(BodyId body) const {
    const auto found = members_.find(body);
    return found == members_.end() ? nullptr : &found->second;
}

BodyId PredictedWorld::replica_id(BodyId local_id) const {
    const auto found = replica_ids_.find(local_id);
    return found == replica_ids_.end() ? BodyId::None : found->second;
}

JointId PredictedWorld::replica_id(JointId local_id) const {
    const auto found = std::ranges::find(joints_, local_id, [](const auto& entry) { return entry.second.local_id; });
    return found == joints_.end() ? JointId::None : found->first;
}

BodyId PredictedWorld::local_id(BodyId body) const {
    const Member* member = find(body);
    return member != nullptr ? member->local_id : BodyId::None;
}

JointId PredictedWorld::local_id(JointId joint) const {
    const auto found = joints_.find(joint);
    return found == joints_.end() ? JointId::None : found->second.local_id;
}

bool PredictedWorld::own_keys_agree() const {
    const BodyInfo* local = sim.find(local_id(own_));
    const ReplicaBody* body = sources_.replica().find(own_);
    return local != nullptr && body != nullptr && local->owner == body->info.owner &&
           physical_keys(*local, {}) == physical_keys(body->info, {});
}

bool PredictedWorld::own_keys_are_stale(Tick tick) const {
    const Member* own = find(own_);
    return own != nullptr &&
           tick > std::max(own_keys_agreed_, own->added) + sources_.ticks_in(unconfirmed_keys_seconds);
}

bool PredictedWorld::has_edits(Tick tick) const {
    const auto differs = [&](BodyId id, std::uint64_t revision) {
        const ReplicaBody* body = sources_.replica().find(id);
        return body == nullptr || LiveReplica::revision(*body) != revision;
    };
    return log_revision_ != sources_.prediction_log().revision || differs(own_, own_revision_) ||
           own_keys_are_stale(tick) || std::ranges::any_of(members_, [&](const auto& entry) {
               return differs(entry.first, entry.second.revision);
           });
}

bool PredictedWorld::gather(const Surroundings::Choice& choice, Surroundings& shapes, Tick tick) {
    log_revision_ = sources_.prediction_log().revision;
    std::unordered_map<BodyId, Motion> motions;
    for (const ReplicaBody* body : choice.bodies) {
        const BodyInfo& info = body->info;
        motions[info.id] =
            info.motion == Motion::Dynamic && choice.held.contains(info.id) ? Motion::Kinematic : info.motion;
    }
    if (const ReplicaBody* own = sources_.replica().find(own_)) {
        own_revision_ = LiveReplica::revision(*own);
        // An edit that the prediction has made already needs no new body.
        if (const auto member = members_.find(own_); member != members_.end() && own_keys_agree()) {
            member->second.revision = own_revision_;
            own_keys_agreed_ = tick;
        }
    }
    const bool stale = own_keys_are_stale(tick);
    bool changed =
        0 < std::erase_if(members_, [&](const auto& entry) {
            const auto& [body, member] = entry;
            const auto motion = motions.find(body);
            // A body that has left the bounds is gone from the simulation.
            if (motion != motions.end() && motion->second == member.motion && sim.find(member.local_id) != nullptr &&
                LiveReplica::revision(*sources_.replica().find(body)) == member.revision && !(stale && body == own_)) {
                return false;
            }
            sim.apply(Despawn{member.local_id}, PlayerId::Server);
            replica_ids_.erase(member.local_id);
            return true;
        });
    for (const ReplicaBody* body : choice.bodies) {
        if (!members_.contains(body->info.id))
            changed |= add(*body, shapes.shape_of(*body), tick, motions[body->info.id]);
    }
    changed |= gather_joints(choice.joints);
    return gather_fields() || changed;
}

bool PredictedWorld::add(const ReplicaBody& body, const physics::ShapeRef& shape, Tick tick, Motion motion) {
    if (!shape) return false;
    const BodyInfo& info = body.info;
    const BodyState state = body.state_at(static_cast<double>(tick));
    BodyDef def = physical_keys(info, state);
    def.motion = motion;
    const CommandResult spawned = sim.spawn_prepared(def, info.owner, shape);
    if (!spawned.ok()) return false;
    if (state.asleep && motion == Motion::Dynamic) sim.correct(to_physics(spawned.body), to_physics(state));
    members_[info.id] = {spawned.body,
                         info.owner,
                         info.character,
                         motion,
                         shape->center,
                         shape->outer_radius,
                         LiveReplica::revision(body),
                         tick};
    replica_ids_[spawned.body] = info.id;
    return true;
}

bool PredictedWorld::gather_joints(std::span<const JointId> chosen) {
    const auto& definitions = sources_.prediction_log().joints;
    bool changed = 0 < std::erase_if(joints_, [&](const auto& entry) {
                       const auto& [id, joint] = entry;
                       // A joint goes with its body, and may have broken here alone.
                       if (sim.find_joint(joint.local_id) == nullptr) return true;
                       if (std::ranges::binary_search(chosen, id) && definitions.at(id) == joint.definition)
                           return false;
                       return sim.apply(RemoveJoint{joint.local_id}, PlayerId::Server).ok();
                   });
    for (const JointId id : chosen) {
        if (joints_.contains(id)) continue;
        const std::shared_ptr<const StoredJoint>& definition = definitions.at(id);
        const JointInfo& info = definition->info;
        if (info.b != BodyId::None && find(info.b) == nullptr) continue;
        physics::SavedJoint saved = to_physics(*definition);
        saved.a.body = to_physics(local_id(info.a)), saved.b.body = to_physics(local_id(info.b));
        const Result<JointId> added = sim.add_saved_joint(saved);
        if (added) joints_[id] = {*added, definition}, changed = true;
    }
    return changed;
}

bool PredictedWorld::gather_fields() {
    if (!sources_.prediction_log().fields) return false;
    std::vector<Field> wanted;
    for (AddField add : *sources_.prediction_log().fields) {
        if (auto* spring = std::get_if<Spring>(&add.field)) {
            const BodyId* body = std::get_if<BodyId>(&spring->body);
            if (body == nullptr || find(*body) == nullptr) continue;
            spring->body = local_id(*body);
        }
        wanted.push_back(std::move(add.field));
    }
    if (wanted == fields_) return false;
    sim.replace_fields(fields_ = std::move(wanted));
    return true;
}

void PredictedWorld::run_expected(server::Simulation& copy, Tick tick) const {
    const std::deque<TimedCommand>& planned = sources_.prediction_log().planned;
    for (const auto& [body, member] : members_) {
        const std::optional<KinematicPath::Twist> twist = member.path.twist_in(tick);
        if (!twist) continue;
        copy.apply(Set{.body = member.local_id,
                       .velocity = to_vector((*twist)[0]),
                       .angular_velocity = to_vector((*twist)[1])},
                   PlayerId::Server);
    }
    for (const TimedCommand& due : std::ranges::equal_range(planned, tick, {}, &TimedCommand::tick)) {
        Command command = due.action;
        // What is not simulated gets the id None, and the command is then refused.
        reflect::for_each_within<BodyRef, JointRef>(command, [&](auto& reference) {
            if (auto* id = std::get_if<0>(&reference)) *id = local_id(*id);
        });
        copy.apply(command, PlayerId::Server);
    }
}

std::vector<BodyId> PredictedWorld::neighbours(const Member& member, double margin,
                                               const server::Simulation& copy) const {
    if (copy.find(member.local_id) == nullptr) return {};
    const BodyState state = copy.state(member.local_id);
    const physics::DVec3 center = to_dvec3(state.position) + widen(rotate(to_physics(state.rotation), member.center));
    std::vector<BodyId> bodies = copy.query(Overlap{.shape = Sphere{member.bounding_radius + margin},
                                                    .position = to_vector(center),
                                                    .ignore = member.local_id})
                                     .bodies;
    for (const JointId id : copy.joints_on(member.local_id)) {
        const JointInfo& joint = copy.info(id);
        bodies.push_back(joint.a == member.local_id ? joint.b : joint.a);
    }
    for (BodyId& body : bodies) body = replica_id(body);
    std::erase_if(bodies, [&](BodyId body) { return body == BodyId::None || find(body)->motion == Motion::Static; });
    return bodies;
}

}  // namespace tumble::predict
