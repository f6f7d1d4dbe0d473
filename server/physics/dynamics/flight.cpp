#include "server/physics/dynamics/flight.hpp"

#include <algorithm>

#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

struct Phase {
    DVec3 position, velocity;
};

template <class Acceleration>
Phase integrate(Integrator integrator, Phase start, double h, const Acceleration& acceleration) {
    const auto [x, v] = start;
    const DVec3 a = acceleration(x, v);
    switch (integrator) {
        case Integrator::Euler: return {x + v * h, v + a * h};
        case Integrator::SemiImplicitEuler: return {x + (v + a * h) * h, v + a * h};
        case Integrator::Verlet: {
            // Forces that depend on velocity get Euler's estimate of it, which keeps the method of second order.
            const DVec3 end = x + (v + a * (h / 2)) * h;
            return {end, v + (a + acceleration(end, v + a * h)) * (h / 2)};
        }
        case Integrator::Rk4: break;
    }
    const DVec3 v2 = v + a * (h / 2), a2 = acceleration(x + v * (h / 2), v2);
    const DVec3 v3 = v + a2 * (h / 2), a3 = acceleration(x + v2 * (h / 2), v3);
    const DVec3 v4 = v + a3 * h, a4 = acceleration(x + v3 * h, v4);
    return {x + (v + (v2 + v3) * 2 + v4) * (h / 6), v + (a + (a2 + a3) * 2 + a4) * (h / 6)};
}

void apply_torque(Body& body, const Shape& shape, double duration) {
    if (body.torque == Vec3{}) return;
    const DVec3 added = widen(spin_from(body, shape, body.torque)) * duration;
    body.spin = narrow(limit_length(widen(body.spin) + added, limits::max_spin));
}

}  // namespace

void apply_pushes(WorldState& world) {
    for (Push& push : world.pushes) {
        Body& body = world.bodies[push.body];
        --push.ticks;
        if (!body.enabled) continue;
        wake(world, push.body);
        // The point is taken where it will be half way through the step.
        const Quat midway = turned(body.rotation, body.spin * static_cast<float>(world.tick_length() / 2));
        body.force += push.force;
        body.torque += push.torque + cross(rotate(midway, push.point), push.force);
    }
    for (const Push& push : world.pushes) limit_pushes(world.bodies[push.body]);
    std::erase_if(world.pushes, [](const Push& push) { return push.ticks == 0; });
}

void limit_pushes(Body& body) {
    const double sqrt_inverse_inertia = max_component(body.sqrt_inverse_inertia), most = 1e3 * limits::max_acceleration;
    body.force = narrow(limit_length(widen(body.force), most * body.mass));
    body.torque = sqrt_inverse_inertia > 0
                      ? narrow(limit_length(widen(body.torque), most / (sqrt_inverse_inertia * sqrt_inverse_inertia)))
                      : Vec3{};
}

DVec3 acceleration_at(const WorldState& world, Index slot, DVec3 center, DVec3 velocity) {
    const Body& body = world.bodies[slot];
    DVec3 acceleration = world.settings.gravity * body.gravity_scale;
    for (const Attractor& attractor : world.attractors) {
        constexpr double nearest_squared = 1e-6;  // m^2: the pull stops growing inside a millimetre.
        const DVec3 toward = attractor.position - center;
        const double squared = std::max(length_squared(toward), nearest_squared);
        acceleration += toward * (attractor.strength / (squared * std::sqrt(squared)));
    }
    DVec3 force = widen(body.force) - velocity * world.drag;
    for (const Drag& drag : world.named_drags) force -= velocity * drag.coefficient;
    for (const Spring& spring :
         std::ranges::equal_range(world.springs, slot, {}, [](auto& s) { return s.body.slot; })) {
        force -= (center - spring.anchor) * spring.stiffness + velocity * spring.damping;
    }
    if (force != DVec3{}) acceleration += force / body.mass;
    if (world.flat()) acceleration.z = 0;
    if (body.position_locks != 0) acceleration = without_axes(acceleration, body.position_locks);
    return limit_length(acceleration, 1e3 * limits::max_acceleration);
}

Vec3 mean_acceleration(const WorldState& world, Index slot, double duration) {
    const Body& body = world.bodies[slot];
    return narrow(acceleration_at(world, slot, body.center + body.velocity * (duration / 2), body.velocity));
}

void fly(WorldState& world, Index slot, double duration) {
    Body& body = world.bodies[slot];
    const Shape& shape = world.shape(slot);
    damp(body, duration / 2);

    const Phase end =
        integrate(world.settings.integrator, {body.center, body.velocity}, duration,
                  [&](DVec3 center, DVec3 velocity) { return acceleration_at(world, slot, center, velocity); });
    const DVec3 move = end.position - body.center;
    const double farthest = world.settings.max_speed * duration;
    body.center =
        length_squared(move) > farthest * farthest ? body.center + limit_length(move, farthest) : end.position;
    body.velocity = end.velocity;

    apply_torque(body, shape, duration / 2);
    turn_freely(body, shape, static_cast<float>(duration));
    apply_torque(body, shape, duration / 2);

    damp(body, duration / 2);
    limit_motion(world, body);
}

void glide(Body& body, double duration) {
    body.center += body.velocity * duration;
    body.rotation = turned(body.rotation, body.spin * static_cast<float>(duration));
}

void damp(Body& body, double duration) {
    if (body.linear_damping > 0) body.velocity *= exponential(-body.linear_damping * duration);
    if (body.angular_damping > 0) body.spin *= static_cast<float>(exponential(-body.angular_damping * duration));
}

void limit_motion(const WorldState& world, Body& body) {
    if (world.flat()) body.velocity.z = 0, body.spin = {0, 0, body.spin.z};
    if ((body.position_locks | body.rotation_locks) != 0 && body.is_dynamic()) {
        body.velocity = without_axes(body.velocity, body.position_locks);
        body.spin = without_axes(body.spin, body.rotation_locks);
    }
    // Adding zero turns -0 into 0. Which of the two the solver gives depends on the SIMD width.
    body.velocity = limit_length(body.velocity, world.settings.max_speed) + DVec3{};
    body.spin = narrow(limit_length(widen(body.spin), limits::max_spin)) + Vec3{};
}

}  // namespace tumble::physics
