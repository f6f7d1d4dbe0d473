#include "sdk/core/predict/predicted_world.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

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

}  // namespace

const PredictedWorld::Member* PredictedWorld::find(BodyId body) const {
    const auto found = members_.find(body);
    return found == members_.end() ? nullptr : &found->second;
}

const PredictedWorld::PreparedShape& PredictedWorld::shape_of(const ReplicaBody& body) {
    const auto [entry, fresh] = body_shapes_.try_emplace(body.info.id);
    if (!fresh) return entry->second;
    if (const auto shared = shapes_.acquire(body.info.shape)) {
        const physics::Shape& shape = *shared->prepared;
        entry->second = {shared->shape, shared->prepared, length(shape.center) + shape.outer_radius};
    }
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
        if (!body->has_shape || info.trigger) continue;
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
        const Motion motion = replica.find(body)->info.motion;
        return motion == Motion::Dynamic && jointed.contains(body) ? Motion::Kinematic : motion;
    };
    const std::size_t gone = std::erase_if(members_, [&](const auto& entry) {
        const auto& [body, member] = entry;
        if (sim.find(member.local_id) == nullptr) return true;  // It left the bounds.
        if (std::ranges::binary_search(chosen, body) && motion_of(body) == member.motion) return false;
        return sim.apply(Despawn{member.local_id}, PlayerId::Server).ok();
    });
    bool changed = gone > 0;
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
    const CommandResult spawned =
        sim.spawn_prepared(def, body.info.id == own_ ? local_player : PlayerId::Server, shape);
    if (!spawned.ok()) return false;
    members_[body.info.id] = {spawned.body, def.character.has_value(), motion, shape->center, shape->outer_radius};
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
