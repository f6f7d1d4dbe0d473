#pragma once

#include <vector>

#include "server/physics/character/character_queries.hpp"
#include "server/physics/character/character_step.hpp"
#include "server/physics/collide/separation.hpp"

// Classifies the bodies near a character, and predicts where they will be.
namespace tumble::physics {

/// A character that overlaps a one-way body by more than this is on its way through, m.
constexpr float one_way_depth = 0.005F;

/// A character's gravity, within the plane of a flat world.
Vec3 gravity_of(const WorldState& world, const CharacterState& character);
Vec3 up_of(const WorldState& world, const CharacterState& character);

/// The body that supports a character standing on `ground`: that body itself or, for debris, what the debris lies on.
/// `no_index` for debris in the air.
Index carrier_under(const WorldState& world, const CharacterState& character, Index ground);

/// Whether a body is the character's carrier and at least as heavy, so that the character always gives way to it.
bool is_heavy_carrier(const WorldState& world, const CharacterState& character, Index slot);

/// How far the point of a body that is now at `point` moves if the body goes to `later`.
Vec3 shift_at(const Body& body, const BodyPose& later, DVec3 point);

/// Where a character expects a body to end the step. `passive` is the character's own move, without its walking.
BodyPose expected_pose(const WorldState& world, const CharacterState& character, Vec3 passive, Index slot);

/// Lists the pieces that may be in `box` when the step ends, in an order that does not depend on the trees.
void gather_obstacles(const WorldState& world, const CharacterState& character, Vec3 passive, Bounds box,
                      std::vector<Obstacle>& obstacles);

/// Lists the pieces in `box` after the solve, at their present poses. Characters and dynamic bodies count as moving.
/// For a pushable character that was in the solver, it leaves out the movable bodies, which the solver has kept it
/// from.
void gather_solved_obstacles(const WorldState& world, const CharacterState& character, const Bounds& box,
                             std::vector<Obstacle>& obstacles);

/// Calls `visit(piece, separation)` for each piece of a body that is within `distance` of a capsule, with the normal
/// toward the capsule. The capsule and the results are relative to `origin`.
template <class Visit>
void for_pieces_near(const WorldState& world, Index slot, const Convex& capsule, DVec3 origin, float distance,
                     const Visit& visit) {
    const Bounds box = grown(capsule.bounds(), std::max(distance, 0.0F));
    world.placed(slot, origin).for_pieces_in({box}, [&](const Convex& piece) {
        if (!overlaps(box, piece.bounds())) return;
        const Separation separation = exact_separation(piece, capsule, {}, std::max(distance, 0.0F));
        if (separation.distance <= distance) visit(piece, separation);
    });
}

}  // namespace tumble::physics
