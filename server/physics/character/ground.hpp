#pragma once

#include "server/physics/character/character_queries.hpp"
#include "server/physics/dynamics/world_state.hpp"

// What a character gets from the ground that it stands on.
namespace tumble::physics {

/// The velocity of the point of a body that is now at `point`.
Vec3 velocity_at(const Body& body, DVec3 point);

/// The velocity of a conveyor belt along its surface. Points of ground are relative to the character's centre.
Vec3 belt_velocity_at(const WorldState& world, const CharacterState& character, const GroundContact& ground);
/// The velocity of a character that stands still on `ground`, which `carrier` supports.
Vec3 ground_velocity_at(const WorldState& world, const CharacterState& character, const GroundContact& ground,
                        Index carrier);

/// The stored ground of a grounded character.
inline GroundContact ground_of(const CharacterState& character) {
    return {character.ground.slot, character.ground_point, character.ground_normal};
}

/// Stores the ground and its carrier, and makes the character grounded.
void set_ground(const WorldState& world, CharacterState& character, const GroundContact& ground);

/// Puts a character that was just placed on the ground that it touches, with the part of its `drift` that is not the
/// ground's as a slide. So one that a client rolls back goes on as it would have. A character with instant control
/// needs this only on a belt.
void settle_on_ground(const WorldState& world, CharacterState& character);

/// How far a capsule must rise so that a point of ground is not inside its lower end, m.
float lift_over(const Convex& capsule, Vec3 point, Vec3 up);

}  // namespace tumble::physics
