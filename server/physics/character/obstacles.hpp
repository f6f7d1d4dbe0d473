#pragma once

#include <vector>

#include "server/physics/character/character_queries.hpp"
#include "server/physics/character/character_step.hpp"

// Classifies the bodies near a character, and predicts where they will be.
namespace tumble::physics {

/// A character's gravity, within the plane of a flat world.
Vec3 gravity_of(const WorldState& world, const CharacterState& character);
Vec3 up_of(const WorldState& world, const CharacterState& character);

/// The body that supports a character standing on `ground`: that body itself or, for debris, what the debris lies on.
/// `no_index` for debris in the air.
Index carrier_under(const WorldState& world, const CharacterState& character, Index ground);

/// How far the point of a body that is now at `point` moves if the body goes to `later`.
Vec3 shift_at(const Body& body, const BodyPose& later, DVec3 point);

/// Where a character expects a body to end the step. `passive` is the character's own move, without its walking.
BodyPose expected_pose(const WorldState& world, const CharacterState& character, Vec3 passive, Index slot);

/// Lists the pieces that may be in `box` when the step ends, in an order that does not depend on the trees.
void gather_obstacles(const WorldState& world, const CharacterState& character, Vec3 passive, Bounds box,
                      std::vector<Obstacle>& obstacles);

/// Lists the pieces in `box` after the solve, at their present poses. Characters and dynamic bodies count as moving.
void gather_solved_obstacles(const WorldState& world, const CharacterState& character, const Bounds& box,
                             std::vector<Obstacle>& obstacles);

}  // namespace tumble::physics
