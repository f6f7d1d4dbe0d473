#include "sdk/core/predict/predicted_world.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "sdk/core/live_replica.hpp"
#include "server/physics/shapes/shape.hpp"
#include "server/sim/convert.hpp"

namespace tumble::predict {
namespace {

/// Metres added to the distance that a body can cover, to allow for a jump or a sudden start.
constexpr double gathering_margin = 2;

/// Bodies this many metres apart count as touching, so that they are already predicted when they meet.
constexpr float touch_margin = 0.2F;

double distance(Vec3 a, Vec3 b) { return length(to_place(a) - to_place(b)); }

/// In radians. Accurate only for small angles.
double angle_between(Quat a, Quat b) { return 2 * length((to_physics(a) * inverse(to_physics(b))).axis()); }

std::unordered_set<BodyId> jointed_bodies(const Replica& replica) {
    std::unordered_set<BodyId> bodies;
    for (const auto& [id, joint] : replica.joints()) bodies.insert({joint.a, joint.b});
    return bodies;
}

bool has_wheels(const BodyInfo& body) { return body.traits && body.traits->vehicle; }

/// Another character is taken to walk on as it does, so nothing may hold back or add to that velocity.
Character without_inertia(const Character& character) {
    return {character.step_height, character.max_slope, character.push_force, character.mass};
}

}  // namespace

const PredictedWorld::Member* PredictedWorld::find(BodyId body) const {
    const auto found = members_.find(body);
    return found == members_.end() ? nullptr : &found->second;
}

BodyId PredictedWorld::replica_id(BodyId local_id) const {
    if (local_id == BodyId::None) return BodyId::None;
    const auto found = std::ranges::find(members_, local_id, [](const auto& entry) { return entry.second.local_id; });
    return found == members_.end() ? BodyId::None : found->first;
}

const PredictedWorld::PreparedShape& PredictedWorld::shape_of(const ReplicaBody& body) {
    const auto [entry, fresh] = body_shapes_.try_emplace(body.info.id);
    const std::uint64_t revision = LiveReplica::revision(body);
    if (!fresh && entry->second.revision == revision) return entry->second;
    const PreparedShape old = std::exchange(entry->second, {.revision = revision});
    if (const auto shared = shapes_.acquire(body.info.shape)) {
        const physics::Shape& shape = *shared->prepared;
        entry->second = {shared->shape, shared->prepared, length(shape.center) + shape.outer_radius, revision};
    }
    if (old.prepared) shapes_.release(old.shape);
    return entry->second;
}

void PredictedWorld::forget_gone(const Replica& replica) {
    std::erase_if(body_shapes_, [&](const auto& entry) {
        if (replica.find(entry.first) != nullptr) return false;
        if (entry.second.prepared) shapes_.release(entry.second.shape);
        return true;
    });
}

/// Sorted by id.
std::vector<BodyId> PredictedWorld::choose(const Replica& replica, Tick tick, std::span<const Focus> foci,
                                           double seconds, std::size_t max_moving) {
    // A ball that holds all that the body can cover in the time.
    const auto range_of = [&](const ReplicaBody& body, double least_speed) {
        const BodyState state = body.state_at(static_cast<double>(tick));
        const double speed = std::max(length(to_place(state.velocity)), least_speed);
        return std::pair(state.position, shape_of(body).radius + speed * seconds);
    };
    std::vector<std::pair<Vec3, double>> ranges;
    for (const Focus& focus : foci) {
        const ReplicaBody* body = replica.find(focus.body);
        if (body != nullptr && body->has_shape) ranges.push_back(range_of(*body, focus.speed));
    }

    std::vector<BodyId> chosen;
    std::vector<std::pair<double, BodyId>> moving;
    for (const ReplicaBody* body : replica.bodies()) {
        const BodyInfo& info = body->info;
        if (!body->has_shape || info.trigger || !body->enabled()) continue;
        const auto [place, radius] = range_of(*body, 0);
        double separation = std::numeric_limits<double>::infinity();
        for (const auto& [center, range] : ranges)
            separation = std::min(separation, distance(place, center) - range - radius);
        if (separation > gathering_margin) continue;
        if (info.motion == Motion::Static || std::ranges::count(foci, info.id, &Focus::body) > 0) {
            chosen.push_back(info.id);
        } else {
            moving.emplace_back(separation, info.id);
        }
    }
    std::ranges::sort(moving);
    moving.resize(std::min(moving.size(), max_moving - std::min(max_moving, foci.size())));
    for (const auto& [separation, body] : moving) chosen.push_back(body);
    std::ranges::sort(chosen);
    return chosen;
}

bool PredictedWorld::gather(const Replica& replica, Tick tick, std::span<const Focus> foci, double seconds,
                            std::size_t max_moving) {
    forget_gone(replica);
    const std::vector<BodyId> chosen = choose(replica, tick, foci, seconds, max_moving);
    const std::unordered_set<BodyId> jointed = jointed_bodies(replica);
    const auto motion_of = [&](BodyId body) {
        const BodyInfo& info = replica.find(body)->info;
        const bool unpredictable = jointed.contains(body) || has_wheels(info);
        return info.motion == Motion::Dynamic && unpredictable ? Motion::Kinematic : info.motion;
    };
    bool changed = false;
    if (const ReplicaBody* own = replica.find(own_); own != nullptr && own_revision_ != LiveReplica::revision(*own)) {
        own_revision_ = LiveReplica::revision(*own);
        if (const auto member = members_.find(own_); member != members_.end()) changed = edit_own(member->second, *own);
    }
    const std::size_t gone = std::erase_if(members_, [&](const auto& entry) {
        const auto& [body, member] = entry;
        if (sim.find(member.local_id) == nullptr) return true;  // It left the bounds.
        const bool current = std::ranges::binary_search(chosen, body) && motion_of(body) == member.motion &&
                             LiveReplica::revision(*replica.find(body)) == member.revision;
        return !current && sim.apply(Despawn{member.local_id}, PlayerId::Server).ok();
    });
    changed |= gone > 0;
    for (const BodyId body : chosen) {
        if (!members_.contains(body)) changed |= add(*replica.find(body), tick, motion_of(body));
    }
    return changed;
}

bool PredictedWorld::add(const ReplicaBody& body, Tick tick, Motion motion) {
    const physics::ShapeRef shape = shape_of(body).prepared;
    if (!shape) return false;
    BodyDef def = def_of(body.info, body.state_at(static_cast<double>(tick)));
    def.name.clear();
    def.motion = motion;
    def.vehicle.reset();
    if (def.character && body.info.id != own_) def.character = without_inertia(*def.character);
    const CommandResult spawned =
        sim.spawn_prepared(def, body.info.id == own_ ? local_player : PlayerId::Server, shape);
    if (!spawned.ok()) return false;
    members_[body.info.id] = {spawned.body,  def.character.has_value(), motion,
                              shape->center, shape->outer_radius,       LiveReplica::revision(body)};
    return true;
}

bool PredictedWorld::has_edits(const Replica& replica) const {
    const auto differs = [&](BodyId id, std::uint64_t revision) {
        const ReplicaBody* body = replica.find(id);
        return body != nullptr && LiveReplica::revision(*body) != revision;
    };
    return differs(own_, own_revision_) || std::ranges::any_of(members_, [&](const auto& entry) {
               return differs(entry.first, entry.second.revision);
           });
}

/// Changes the driven character's shape and settings in place, which keeps its ground and the speed that it has
/// reached. After any other edit it returns false, and the body is made afresh.
bool PredictedWorld::edit_own(Member& member, const ReplicaBody& body) {
    const BodyInfo* local = sim.find(member.local_id);
    if (local == nullptr || !local->traits || !member.character || !body.info.character || !body.has_shape)
        return false;
    BodyTraits traits = body.info.traits.value_or(BodyTraits{});
    const std::optional<Character> character = std::exchange(traits.character, local->traits->character);
    const physics::ShapeRef shape = shape_of(body).prepared;
    if (!shape || traits != *local->traits) return false;
    const Set set{.body = member.local_id, .shape = body.info.shape, .character = character};
    if (!sim.apply(set, PlayerId::Server).ok()) return false;
    member.center = shape->center;
    member.bounding_radius = shape->outer_radius;
    member.revision = LiveReplica::revision(body);
    return true;
}

bool PredictedWorld::correct(const Replica& replica, Tick tick, const PlainState& own) {
    // The tolerance is one quantisation step of each field.
    const WorldSettings& settings = replica.world().settings;
    const double turn = std::exp2(-(settings.rotation_bits - 2.0) / 3);
    const Tolerance packing{settings.position_precision, 6 * turn, settings.position_precision * settings.tick_rate / 8,
                            turn * settings.tick_rate / 8};
    bool changed = false;
    for (const auto& [id, member] : members_) {
        const ReplicaBody* body = replica.find(id);
        if (body == nullptr || sim.find(member.local_id) == nullptr) continue;
        changed |= id == own.id ? correct_own(member, own)
                                : correct_other(member, body->state_at(static_cast<double>(tick)), packing);
    }
    return changed;
}

bool PredictedWorld::correct_own(const Member& member, const PlainState& own) {
    // Well above what floats lose on the wire.
    constexpr Tolerance rounding{1e-5, 1e-5, 1e-4, 1e-4};
    return set_if_different(member, from_plain(own), rounding);
}

bool PredictedWorld::correct_other(const Member& member, BodyState state, const Tolerance& tolerance) {
    if (!member.character) return set_if_different(member, state, tolerance);
    // Another character is taken to walk on as it does, and to fall if it is in the air.
    const physics::DVec3 down = normalized(to_place(sim.settings().gravity), {0, -1, 0}),
                         velocity = to_place(state.velocity);
    const physics::DVec3 fall = down * dot(velocity, down);
    const physics::Vec3 walk = narrow(velocity - fall);
    const physics::Vec3 walking = sim.gait(member.local_id).value_or(physics::Gait{}).wanted;
    const bool turned = length(walk - walking) > tolerance.velocity &&
                        sim.apply(Move{member.local_id, to_vector(walk)}, PlayerId::Server).ok();
    state.velocity = state.grounded ? Vec3{} : to_vector(fall);
    return set_if_different(member, state, tolerance) || turned;
}

/// An edit costs the engine its caches, so one is made only if it is needed.
bool PredictedWorld::set_if_different(const Member& member, const BodyState& state, const Tolerance& tolerance) {
    const BodyState held = sim.rollback_state(member.local_id);
    if (distance(held.position, state.position) <= tolerance.position &&
        angle_between(held.rotation, state.rotation) <= tolerance.rotation &&
        distance(held.velocity, state.velocity) <= tolerance.velocity &&
        distance(held.angular_velocity, state.angular_velocity) <= tolerance.spin) {
        return false;
    }
    const Set set{.body = member.local_id,
                  .position = state.position,
                  .rotation = state.rotation,
                  .velocity = state.velocity,
                  .angular_velocity = state.angular_velocity};
    return sim.apply(set, PlayerId::Server).ok();
}

std::vector<BodyId> PredictedWorld::touching(const Member& member, const server::Simulation& later) const {
    std::vector<BodyId> bodies;
    if (later.find(member.local_id) == nullptr) return bodies;
    const BodyState state = later.state(member.local_id);
    const physics::DVec3 center = to_place(state.position) + widen(rotate(to_physics(state.rotation), member.center));
    const CommandResult near = later.query(Overlap{.shape = Sphere{member.bounding_radius + touch_margin},
                                                   .position = to_vector(center),
                                                   .ignore = member.local_id});
    for (const auto& [body, other] : members_) {
        if (other.motion != Motion::Static && std::ranges::count(near.bodies, other.local_id) > 0)
            bodies.push_back(body);
    }
    return bodies;
}

}  // namespace tumble::predict
