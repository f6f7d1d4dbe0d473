#include "server/physics/dynamics/hash.hpp"

#include <cmath>

#include <xxhash.h>

#include "server/physics/support/fixed_vector.hpp"
#include "server/physics/support/numbers.hpp"

namespace tumble::physics {
namespace {

/// Every value goes in as a double, so no padding is read, and with -0 as 0.
template <class... Values>
void mix(std::uint64_t& hash, const Values&... values) {
    FixedVector<double, 64> numbers;
    const auto flush = [&] {
        if (!numbers.empty()) hash = XXH3_64bits_withSeed(&numbers[0], numbers.size() * sizeof(double), hash);
        numbers.clear();
    };
    const auto add = [&](auto number) {
        numbers.push_back(static_cast<double>(number) + 0.0);
        if (numbers.full()) flush();
    };
    for_each_number(add, values...);
    flush();
}

/// Settings that a joint does not use are left out.
void mix_joint(std::uint64_t& hash, const Joint& joint) {
    const JointConstraint& constraint = joint.constraint;
    mix(hash, joint.generation, joint.a.body, joint.b.body, constraint.freedoms[0].speed,
        constraint.freedoms[0].max_force);
    if (joint.collide) mix(hash, joint.collide);
    if (std::isfinite(joint.break_torque)) mix(hash, joint.break_torque);
    if (constraint.form == JointForm::Distance) return;
    for (std::size_t i = 0; i < constraint.freedom_count(); ++i) {
        const JointConstraint::Freedom& f = constraint.freedom(i);
        if (constraint.form == JointForm::Generic || f.has_target + f.stiffness + f.damping > 0)
            mix(hash, constraint.is_locked(i), f.speed, f.max_force, f.stiffness, f.damping, f.rest, f.has_target);
    }
    if (constraint.has_ball_motor()) mix(hash, constraint.extension[0].target);
}

}  // namespace

std::uint64_t hash_of(const WorldState& world) {
    std::uint64_t hash = world.tick;
    mix(hash, world.births);
    for (Index slot = 0; slot < world.bodies.size(); ++slot) {
        const Body& b = world.bodies[slot];
        if (!b.alive) continue;
        mix(hash, slot, b.generation, b.mass, world.activity[slot].awake(), b.center, b.rotation, b.velocity, b.spin);
        if (!b.enabled) mix(hash, slot);
    }
    for (const CharacterState& character : world.characters) mix(hash, character.body, character);
    mix(hash, world.vehicles);
    for (const Journey& journey : world.journeys)
        mix(hash, journey.body, journey.position, journey.rotation, journey.ticks);
    for (const Push& p : world.pushes) mix(hash, p.body, p.ticks, p.force, p.torque, p.point);
    for (const Joint& joint : world.joints) {
        if (joint.alive) mix_joint(hash, joint);
    }
    return hash;
}

}  // namespace tumble::physics
