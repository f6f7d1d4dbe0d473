#include "server/physics/dynamics/water.hpp"

#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/math/functions.hpp"
#include "server/physics/shapes/submerged.hpp"

namespace tumble::physics {
namespace {

/// The work of finding how a body lies in the water, besides what cutting its pieces counts.
constexpr Work immersion_work = 200;

/// How a body lies in all the world's water. Positions are relative to its centre of mass.
struct Immersion {
    float displaced = 0;                      ///< The mass of water, kg.
    Vec3 moment;                              ///< `displaced` times the centre of buoyancy.
    float per_depth = 0;                      ///< How fast `displaced` grows as the body sinks, kg/m.
    float linear_drag = 0, angular_drag = 0;  ///< The drags times the displaced mass, kg/s.
    Vec3 flow_force;                          ///< `linear_drag` times the water's velocity, N.
};

/// The share of a piece's width that lies between two bounds.
float share_within(float low, float high, double water_low, double water_high) {
    const double inside = std::min<double>(high, water_high) - std::max<double>(low, water_low);
    return static_cast<float>(std::clamp(inside / (high - low), 0.0, 1.0));
}

void immerse(const Convex& piece, const Water& water, DVec3 center, bool flat, Immersion& sum) {
    const DVec3 low = water.min - center, high = water.max - center;
    const Bounds box = piece.bounds();
    const float share = share_within(box.low.x, box.high.x, low.x, high.x) *
                        (flat ? 1 : share_within(box.low.z, box.high.z, low.z, high.z));
    if (share <= 0) return;
    const Submerged wet = submerged_part(piece, static_cast<float>(high.y));
    const Submerged beneath = submerged_part(piece, static_cast<float>(low.y));
    const float density = static_cast<float>(water.density) * share,
                displaced = (wet.volume - beneath.volume) * density;
    sum.displaced += displaced;
    sum.moment += (wet.moment - beneath.moment) * density;
    sum.per_depth += wet.waterplane * density;
    sum.linear_drag += displaced * static_cast<float>(water.linear_drag);
    sum.angular_drag += displaced * static_cast<float>(water.angular_drag);
    sum.flow_force += narrow(water.flow * (displaced * water.linear_drag));
}

bool may_touch(const WorldState& world, Index slot, const Water& water) {
    Bounds box{narrow(water.min), narrow(water.max)};
    if (world.flat()) box.low.z = -far_away, box.high.z = far_away;
    return overlaps(box, world.bodies[slot].box);
}

/// At the pose that the body will have half way through the step. The pose at its start would add energy to bobbing.
Immersion immersion_of(const WorldState& world, Index slot, Vec3 velocity, Vec3 spin) {
    const Body& body = world.bodies[slot];
    const auto half_tick = static_cast<float>(world.tick_length() / 2);
    const DVec3 center = body.center + widen(velocity * half_tick);
    const Mat3 axes = to_matrix(turned(body.rotation, spin * half_tick));
    Immersion sum;
    for (const Water& water : world.waters) {
        if (!may_touch(world, slot, water)) continue;
        for (const Convex& part : world.shape(slot).parts)
            immerse(part.transformed(axes, {}), water, center, world.flat(), sum);
    }
    return sum;
}

/// The mass that moves with a body: its own, what presses it down, and what it is joined to.
float borne_mass(const WorldState& world, Index slot, Vec3 gravity) {
    const Body& body = world.bodies[slot];
    float mass = body.mass;
    if (body.flying) return mass;
    const Vec3 per_newton = gravity / std::max(length_squared(gravity), 1e-6F);
    for_contacts_of(world, slot, [&](Index index, Index) {
        const Contact& contact = world.contacts[index];
        for_manifolds_of(world, contact, [&](const Manifold& manifold) {
            mass +=
                std::max(dot(manifold.normal, per_newton) * (contact.b == slot ? manifold.load : -manifold.load), 0.0F);
        });
    });
    for_joints_of(world, slot, [&](Index, Index other) { mass += other != no_index ? world.bodies[other].mass : 0; });
    return mass;
}

/// Water is a stiff spring and a strong damper to a light body, and a force that is held for a whole step would
/// overshoot. This is the share of the net force that is safe to apply: 1, except for such a body.
float safe_share(const Immersion& immersion, float mass, Vec3 gravity, float tick) {
    const float stiffness = immersion.per_depth * length(gravity);
    return mass / std::max(mass, (immersion.linear_drag + stiffness * tick) * tick);
}

Vec3 weight_per_kilogram(const WorldState& world, Index slot) {
    return narrow(world.settings.gravity * world.bodies[slot].gravity_scale);
}

void float_body(WorldState& world, Index slot) {
    Body& body = world.bodies[slot];
    const Vec3 velocity = narrow(body.velocity), gravity = weight_per_kilogram(world, slot);
    const Immersion wet = immersion_of(world, slot, velocity, body.spin);
    if (wet.displaced <= 0) return;
    body.afloat = wet.per_depth > 0;
    if (body.flying && wet.flow_force != Vec3{}) body.still_time = 0;

    const auto tick = static_cast<float>(world.tick_length());
    const Vec3 arm = wet.moment / wet.displaced;
    const float share = safe_share(wet, borne_mass(world, slot, gravity), gravity, tick);
    // A bob that is too quick for the step is damped, as an implicit method would damp it.
    const float added_drag = wet.per_depth * length(gravity) * tick * std::min(1 / share - 1, 0.5F);
    const Vec3 at_arm = velocity + cross(body.spin, arm);
    const Vec3 force =
        wet.flow_force - at_arm * wet.linear_drag - Vec3{0, at_arm.y * added_drag, 0} - gravity * wet.displaced;
    const Vec3 others = share < 1 ? mean_acceleration(world, slot, tick) * body.mass : Vec3{};
    body.force += (force + others) * share - others;

    const Shape& shape = world.shape(slot);
    const Quat frame = body.rotation * shape.principal_axes;
    const Vec3 momentum_per_kilogram = rotate(frame, scale(unrotate(frame, body.spin), shape.moments));
    body.torque += cross(arm, force) * share -
                   momentum_per_kilogram * std::min((wet.angular_drag + added_drag) * share, body.mass / tick);
    limit_pushes(body);
}

}  // namespace

void apply_water(WorldState& world) {
    if (world.waters.empty()) return;
    for (const Index slot : world.awake) {
        Body& body = world.bodies[slot];
        body.afloat = false;
        if (!body.is_dynamic() ||
            std::ranges::none_of(world.waters, [&](const Water& water) { return may_touch(world, slot, water); }))
            continue;
        run_between_passes(world, slot, no_index, immersion_work, [&] { float_body(world, slot); });
    }
}

Vec3 water_acceleration(const WorldState& world, Index slot, float mass, Vec3 velocity) {
    if (world.waters.empty() || mass <= 0) return {};
    const Immersion wet = immersion_of(world, slot, velocity, {});
    if (wet.displaced <= 0) return {};
    const Vec3 gravity = weight_per_kilogram(world, slot);
    const Vec3 force = wet.flow_force - velocity * wet.linear_drag - gravity * wet.displaced;
    return (force / mass + gravity) * safe_share(wet, mass, gravity, static_cast<float>(world.tick_length())) - gravity;
}

}  // namespace tumble::physics
