#include "server/physics/character/shoves.hpp"

#include <algorithm>
#include <utility>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/obstacles.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/dynamics/water.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// Returns the change that it got, since its ground takes a downward one.
Vec3 add_velocity(WorldState& world, CharacterState& character, DVec3 wanted) {
    const float fastest = world.settings.max_speed;
    if (world.flat()) wanted.z = 0;
    const Vec3 change = narrow(limit_length(wanted, 2 * fastest)), up = up_of(world, character);
    float rise = dot(change, up);
    const Vec3 level = change - up * rise;
    // Rounding must not make a jump of a level shove.
    if (character.grounded && rise < 1e-4F * length(change)) rise = 0;
    character.slide = limit_length(character.slide + level, fastest);
    character.own_velocity = limit_length(character.own_velocity + level, fastest);
    character.drift = limit_length(character.drift + up * rise, fastest);
    character.grounded = character.grounded && rise == 0;
    character.resting = character.pressed = false;
    world.mark_changed(character.body);
    return level + up * rise;
}

}  // namespace

void shove_character(WorldState& world, Index slot, Vec3 impulse) {
    CharacterState& character = *find_character(world, slot);
    if (character.settings.mass <= 0 || impulse == Vec3{}) return;
    Body& body = world.bodies[slot];
    body.velocity += widen(add_velocity(world, character, widen(impulse) / character.settings.mass));
    limit_motion(world, body);
    if (!body.enabled) return;
    wake(world, slot);
    if (plan_motion(world, slot)) move_in_tree(world, slot);
}

Pull pull_on(WorldState& world, const CharacterState& character) {
    Body& body = world.bodies[character.body];
    const double tick = world.tick_length();
    const DVec3 velocity = widen(character.drift + character.stride + character.slide);

    const double damping = body.linear_damping > 0 ? (1 - exponential(-body.linear_damping * tick)) / tick : 0;
    // The fields need its mass. The force on its body is from other characters, and is left to the solver.
    const Vec3 force = std::exchange(body.force, {});
    body.mass = character.settings.mass;
    const DVec3 in_fields = acceleration_at(world, character.body, body.center + velocity * (tick / 2), velocity);
    body.mass = 0, body.force = force;

    DVec3 fields = in_fields - world.settings.gravity * body.gravity_scale - velocity * damping;
    // It swims relative to the water, so the water does not drag on its stride.
    Vec3 water = water_acceleration(world, character.body, character.settings.mass, character.drift + character.slide);
    if (world.flat()) fields.z = 0, water.z = 0;
    const double most = 2 * world.settings.max_speed / tick;
    return {narrow(limit_length(fields, most)), narrow(limit_length(widen(water), most))};
}

Vec3 share_impact(WorldState& world, Index slot, const Impact& impact, float mass) {
    if (impact.speed <= 0 || impact.impulse <= 0) return {};
    CharacterState& character = *find_character(world, slot);
    const Vec3 normal = impact.bodies.b == slot ? impact.normal : -impact.normal;
    const float restitution =
        impact.speed < world.settings.bounce_threshold
            ? 0
            : std::max(world.bodies[impact.bodies.a].restitution, world.bodies[impact.bodies.b].restitution);
    // A body that is squeezed between the character and a wall bears any impulse, but cannot pass on more than its
    // mass.
    const double rebound = (1.0 + restitution) * impact.speed;
    const double other_mass = std::min<double>(impact.impulse / rebound, mass), stopping = other_mass * rebound;
    // Its ground takes the part of an impact that points down.
    const float down = character.grounded ? std::min(dot(normal, up_of(world, character)), 0.0F) : 0;
    const double inverse_mass = (1.0 - down * down) / character.settings.mass;
    // The sweep saw its mean velocity, which is less than its last if the solver has just pushed it.
    const Vec3 unseen = character.drift + character.stride + character.slide - narrow(world.bodies[slot].velocity);
    const double closing_share = std::clamp(1.0 - dot(unseen, normal) / impact.speed, 0.0, 1.0);
    const double impulse = stopping * closing_share / (1 + other_mass * inverse_mass);
    add_velocity(world, character, widen(normal) * (impulse / character.settings.mass));
    return normal * static_cast<float>(stopping - impulse);
}

}  // namespace tumble::physics
