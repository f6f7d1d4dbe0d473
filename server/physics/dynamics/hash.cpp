#include "server/physics/dynamics/hash.hpp"

#include <array>

#include <xxhash.h>

namespace tumble::physics {
namespace {

/// Every value goes in as a double, so no padding is read, and with -0 as 0.
template <class... Values>
void mix(std::uint64_t& hash, Values... values) {
    const std::array<double, sizeof...(values)> numbers{(static_cast<double>(values) + 0.0)...};
    hash = XXH3_64bits_withSeed(numbers.data(), sizeof(numbers), hash);
}

}  // namespace

std::uint64_t hash_of(const WorldState& world) {
    std::uint64_t hash = world.tick;
    mix(hash, world.births);
    for (Index slot = 0; slot < world.bodies.size(); ++slot) {
        const Body& b = world.bodies[slot];
        if (!b.alive) continue;
        mix(hash, slot, b.generation, b.mass, world.activity[slot].awake(), b.center.x, b.center.y, b.center.z,
            b.rotation.x, b.rotation.y, b.rotation.z, b.rotation.w, b.velocity.x, b.velocity.y, b.velocity.z, b.spin.x,
            b.spin.y, b.spin.z);
        if (!b.enabled) mix(hash, slot);
    }
    for (const CharacterState& c : world.characters) {
        mix(hash, c.body, c.wanted.x, c.wanted.y, c.wanted.z, c.jump_speed, c.drift.x, c.drift.y, c.drift.z, c.grounded,
            c.resting, c.ground.slot, c.ground.generation, c.ground_point.x, c.ground_point.y, c.ground_point.z,
            c.ground_normal.x, c.ground_normal.y, c.ground_normal.z);
        mix(hash, c.own_velocity.x, c.own_velocity.y, c.own_velocity.z, c.carrier.slot, c.carrier.generation, c.grip,
            c.pinned);
    }
    for (const Push& p : world.pushes) {
        mix(hash, p.body, p.ticks, p.force.x, p.force.y, p.force.z, p.torque.x, p.torque.y, p.torque.z, p.point.x,
            p.point.y, p.point.z);
    }
    for (const Joint& joint : world.joints) {
        const JointConstraint::Freedom& freedom = joint.constraint.freedoms[0];
        if (joint.alive) mix(hash, joint.generation, joint.a.body, joint.b.body, freedom.speed, freedom.max_force);
    }
    return hash;
}

}  // namespace tumble::physics
