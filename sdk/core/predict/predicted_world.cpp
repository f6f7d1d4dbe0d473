#include "sdk/core/predict/predicted_world.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "server/physics/shapes/shape.hpp"
#include "server/sim/convert.hpp"

namespace tumble::predict {
namespace {

/// Gathered around a body besides the ground that it can cover, m. It allows for a jump or a sudden start.
constexpr double spare_reach = 2;

/// Bodies count as touching from this gap, so that one is already predicted when the touch comes, m.
constexpr float halo_width = 0.2F;

double distance(Vec3 a, Vec3 b) { return length(to_place(a) - to_place(b)); }

/// In radians, while it is small.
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

const PredictedWorld::Outline& PredictedWorld::outline_of(const ReplicaBody& body) {
    const auto [entry, fresh] = outlines_.try_emplace(body.info.id);
    if (!fresh) return entry->second;
    if (const auto shared = shapes_.acquire(body.info.shape)) {
        const physics::Shape& shape = *shared->prepared;
        entry->second = {shared->shape, shared->prepared, length(shape.center) + shape.outer_radius};
    }
    return entry->second;
}

void PredictedWorld::forget_gone(const Replica& replica) {
    std::erase_if(outlines_, [&](const auto& entry) {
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
        return std::pair(state.position, outline_of(body).radius + speed * seconds);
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
        double gap = std::numeric_limits<double>::infinity();
        for (const auto& [center, reach] : ranges) gap = std::min(gap, distance(place, center) - reach - radius);
        if (gap > spare_reach) continue;
        if (info.motion == Motion::Static || std::ranges::count(foci, info.id, &Focus::body) > 0) {
            chosen.push_back(info.id);
        } else {
            moving.emplace_back(gap, info.id);
        }
    }
    std::ranges::sort(moving);
    moving.resize(std::min(moving.size(), max_moving - std::min(max_moving, foci.size())));
    for (const auto& [gap, body] : moving) chosen.push_back(body);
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
        if (!world.contains(member.id)) return true;  // It left the bounds.
        if (std::ranges::binary_search(chosen, body) && motion_of(body) == member.motion) return false;
        return world.remove_body(member.id).has_value();
    });
    bool changed = gone > 0;
    for (const BodyId body : chosen) {
        if (!members_.contains(body)) changed |= admit(*replica.find(body), tick, motion_of(body));
    }
    return changed;
}

bool PredictedWorld::admit(const ReplicaBody& body, Tick tick, Motion motion) {
    const Outline& outline = outline_of(body);
    BodyDef def = def_of(body.info, body.state_at(static_cast<double>(tick)));
    def.motion = motion;
    const auto id = world.add_body(to_physics(def, outline.prepared));
    if (!id) return false;
    Member& member = members_[body.info.id] = {*id, def.character.has_value(), motion};
    if (motion == Motion::Static) return true;
    member.halo = physics::make_shape(physics::Sphere{outline.prepared->outer_radius + halo_width}).value_or(nullptr);
    member.center = outline.prepared->center;
    return true;
}

bool PredictedWorld::correct(const Replica& replica, Tick tick, const PlainState& own) {
    // One step of each packed field.
    const WorldSettings& settings = replica.world().settings;
    const double turn = std::exp2(-(settings.rotation_bits - 2.0) / 3);
    const Tolerance packing{settings.position_precision, 6 * turn, settings.position_precision * settings.tick_rate / 8,
                            turn * settings.tick_rate / 8};
    bool changed = false;
    for (const auto& [id, member] : members_) {
        const ReplicaBody* body = replica.find(id);
        if (body == nullptr || !world.contains(member.id)) continue;
        changed |= id == own.id ? correct_own(member, own)
                                : correct_other(member, body->state_at(static_cast<double>(tick)), packing);
    }
    return changed;
}

bool PredictedWorld::correct_own(const Member& member, const PlainState& own) {
    // Well above what floats lose on the wire.
    constexpr Tolerance rounding{1e-5, 1e-5, 1e-4, 1e-4};
    return impose(member, from_plain(own), rounding);
}

bool PredictedWorld::correct_other(const Member& member, BodyState state, const Tolerance& tolerance) {
    if (!member.character) return impose(member, state, tolerance);
    // Another character is taken to walk on as it does, and to fall if it is in the air.
    const physics::DVec3 down = normalized(world.settings().gravity, {0, -1, 0}), velocity = to_place(state.velocity);
    const physics::DVec3 fall = down * dot(velocity, down);
    const physics::Vec3 walk = narrow(velocity - fall);
    const bool turned = length(walk - world.gait(member.id).value_or(physics::Gait{}).wanted) > tolerance.velocity &&
                        world.move_character(member.id, walk);
    state.velocity = state.grounded ? Vec3{} : to_vector(fall);
    return impose(member, state, tolerance) || turned;
}

/// A character's velocity is its drift. An edit costs the engine its caches, so one is made only if it is needed.
bool PredictedWorld::impose(const Member& member, const BodyState& state, const Tolerance& tolerance) {
    BodyState held = from_physics(world.state(member.id));
    if (const std::optional<physics::Gait> gait = world.gait(member.id)) held.velocity = to_vector(gait->drift);
    if (distance(held.position, state.position) <= tolerance.position &&
        angle_between(held.rotation, state.rotation) <= tolerance.rotation &&
        distance(held.velocity, state.velocity) <= tolerance.velocity &&
        distance(held.angular_velocity, state.angular_velocity) <= tolerance.spin) {
        return false;
    }
    const Set set{.position = state.position,
                  .rotation = state.rotation,
                  .velocity = state.velocity,
                  .angular_velocity = state.angular_velocity};
    return world.edit_body(member.id, to_physics(set)).has_value();
}

std::vector<BodyId> PredictedWorld::touching(const Member& member, const physics::World& later) const {
    std::vector<BodyId> bodies;
    if (!later.contains(member.id)) return bodies;
    const physics::BodyState state = later.state(member.id);
    const auto near = later.overlap(member.halo, state.position + widen(rotate(state.rotation, member.center)), {},
                                    {.ignore = member.id});
    for (const auto& [body, other] : members_) {
        if (near && other.motion != Motion::Static && std::ranges::count(*near, other.id) > 0) bodies.push_back(body);
    }
    return bodies;
}

}  // namespace tumble::predict
