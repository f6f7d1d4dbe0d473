#include <cmath>

#include "server/physics/shapes/shape.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {
namespace {

/// Turns the filter to the moment asked for, or to the nearest that is known.
Check look_back(const std::optional<physics::History>& history, std::optional<double> moment,
                physics::QueryFilter& filter, CommandResult& result) {
    if (!moment) return {};
    if (std::isnan(*moment)) return Fault{"must not be NaN", "moment"};
    result.moment = history ? history->clamp(*moment) : static_cast<double>(result.tick);
    if (*result.moment >= static_cast<double>(result.tick)) return {};
    filter.past = &*history;
    filter.moment = *result.moment;
    return {};
}

Check take_nearest(const physics::Result<std::optional<physics::BodyHit>>& found, CommandResult& result) {
    if (found && *found) result.hit = from_physics(**found);
    return fault_of(found);
}

}  // namespace

template <Query T>
Check Simulation::read_filter(const T& query, physics::QueryFilter& out) const {
    out = {.mask = query.mask, .triggers = query.triggers};
    if (viewer_ != nullptr) out.accept = [this](physics::BodyId body) { return !hides(from_physics(body)); };
    if (!query.ignore) return {};
    const auto ignored = look_up(*query.ignore);
    if (ignored) out.ignore = to_physics((*ignored)->id);
    return inside("ignore", fault_of(ignored));
}

CommandResult Simulation::query(const Command& command) const {
    CommandResult result{.tick = tick()};
    const Check fault = std::visit(
        [&]<class Action>(const Action& action) -> Check {
            if constexpr (ReadOnlyCommand<Action>) return ask(action, result);
            return Fault{"is not a query", "type"};
        },
        command);
    if (fault) result.error = fault->message();
    return result;
}

Check Simulation::ask(const RayCast& ray, CommandResult& result) const {
    physics::QueryFilter filter;
    if (Check fault = read_filter(ray, filter)) return fault;
    if (Check fault = look_back(history_, ray.moment, filter, result)) return fault;
    if (!ray.all) return take_nearest(world_.ray_cast(to_dvec3(ray.from), to_dvec3(ray.to), filter), result);

    const auto hits = world_.ray_cast_all(to_dvec3(ray.from), to_dvec3(ray.to), filter);
    if (!hits) return fault_of(hits);
    for (const physics::BodyHit& hit : *hits) result.hits.push_back(from_physics(hit));
    if (!result.hits.empty()) result.hit = result.hits.front();
    return {};
}

Check Simulation::ask(const ShapeCast& cast, CommandResult& result) const {
    physics::QueryFilter filter;
    if (Check fault = read_filter(cast, filter)) return fault;
    if (Check fault = look_back(history_, cast.moment, filter, result)) return fault;
    const auto shape = shapes_.prepare(cast.shape);
    if (!shape) return inside("shape", fault_of(shape));
    return take_nearest(
        world_.shape_cast(*shape, to_dvec3(cast.from), to_dvec3(cast.to), to_physics(cast.rotation), filter), result);
}

Check Simulation::ask(const Overlap& overlap, CommandResult& result) const {
    physics::QueryFilter filter;
    if (Check fault = read_filter(overlap, filter)) return fault;
    const auto shape = shapes_.prepare(overlap.shape);
    if (!shape) return inside("shape", fault_of(shape));
    const auto bodies = world_.overlap(*shape, to_dvec3(overlap.position), to_physics(overlap.rotation), filter);
    if (!bodies) return fault_of(bodies);
    for (const physics::BodyId body : *bodies) result.bodies.push_back(from_physics(body));
    return {};
}

Check Simulation::ask(const JointState& query, CommandResult& result) const {
    const auto joint = look_up_joint(query.joint);
    if (!joint) return joint.error();
    const auto state = world_.joint_state(to_physics((*joint)->id), to_physics(query.axis));
    if (!state) return fault_of(state);
    result.position = state->position, result.speed = state->speed;
    result.force = state->force, result.torque = state->torque;
    return {};
}

Check Simulation::ask(const Contacts& query, CommandResult& result) const {
    const auto body = look_up(query.body);
    if (!body) return body.error();
    const auto points = world_.contacts(to_physics((*body)->id));
    if (!points) return fault_of(points);
    for (const physics::ContactPoint& at : *points) {
        if (hides(from_physics(at.body))) continue;
        result.contacts.push_back({from_physics(at.body), to_vector(at.point), to_vector(at.normal), at.impulse});
    }
    return {};
}

std::optional<Simulation::Placement> Simulation::measure_placement(const Shape& shape, Vec3 position, Quat rotation,
                                                                   BodyId ignore) const {
    const auto prepared = shapes_.prepare(shape);
    if (!prepared) return {};
    Placement placement{.radius = length((*prepared)->center) + (*prepared)->outer_radius,
                        .volume = (*prepared)->volume};
    physics::QueryFilter filter{.triggers = true};
    if (ignore != BodyId::None) filter.ignore = to_physics(ignore);
    if (const auto bodies = world_.overlap(*prepared, to_dvec3(position), to_physics(rotation), filter)) {
        for (const physics::BodyId body : *bodies)
            placement.crowd += world_.motion(body) == physics::Motion::Dynamic ? 1 : 0;
    }
    return placement;
}

}  // namespace tumble::server
