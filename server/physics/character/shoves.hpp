#pragma once

#include "server/physics/dynamics/contact_events.hpp"

// What changes a character's velocity from outside, apart from the solver.
namespace tumble::physics {

/// The accelerations of a pushable character in this step, without gravity.
struct Pull {
    Vec3 fields;  ///< By attractors, springs, drags, forces and damping.
    Vec3 water;
};

Pull pull_on(WorldState& world, const CharacterState& character);

/// A sweep treats a pushable character as immovable. This gives the character its true share of such an impact, and
/// returns the impulse that the other side, whose bodies have a total of `mass`, must get back.
Vec3 share_impact(WorldState& world, Index slot, const Impact& impact, float mass);

}  // namespace tumble::physics
