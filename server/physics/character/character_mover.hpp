#pragma once

#include "server/physics/character/character_queries.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {

/// A dynamic body or a pushable character that was in the way.
struct Bump {
    Index body;
    Vec3 point;
    Vec3 normal;  ///< Toward the character.
};

/// A surface of any body that was in the way, other than the ground.
struct Touch : Bump {
    Vec3 wall;  ///< The level direction that leads away from it, or zero for a ceiling.
};

/// A character's position and ground part way through its step, with the move-and-slide operations. Copy it to try out
/// a move.
class CharacterMover {
public:
    CharacterMover(const CharacterQueries& queries, float tick) : queries_(&queries), tick_(tick) {}

    /// Moves with the ground, as far as stationary obstacles allow.
    void ride(Vec3 move);
    /// Lets the moving obstacles that hit the character in this step push it along. Returns whether one came from
    /// below. `ignored` is a body, or `no_index`.
    bool yield_to_moving_obstacles(Index ignored);
    /// Depenetrates from whatever has moved into the character, without passing through anything else.
    void depenetrate();
    /// A level move on the ground: along walls, over slopes and steps, and off the ground if that falls away.
    void walk(Vec3 move);
    /// A move in the air, which may end on the ground.
    void fly(Vec3 move, CastFilter filter = {});
    /// A move in the air among moving obstacles. Only the `passive` part of the move is simultaneous with theirs.
    void fly_among_moving_obstacles(Vec3 passive, Vec3 walk);
    /// A straight move as far as the first thing in the way that is not a floor.
    void advance(Vec3 move);

    Vec3 at;
    Vec3 drift;  ///< As CharacterState::drift. Collisions remove the part that points into an obstacle.
    std::optional<GroundContact> ground;
    FixedVector<Bump, 8> bumps;
    FixedVector<Touch, 8> touches;
    bool pushed_by_kinematic = false;  ///< It is pushable, and a kinematic body has pushed it.
    Vec3 depenetration;                ///< The part of `at` by which it came out of overlaps.

private:
    template <class Stop>
    void slide(Vec3 move, CastFilter filter, const Stop& stop_at);
    void slide(Vec3 move, CastFilter filter);
    void deflect_drift(const Obstacle& obstacle, Vec3 normal);
    void slide_level(Vec3 move, CastFilter filter = {});
    void walk_segment(Vec3 move);
    void step_over(Vec3 move);
    void snap_down(float most);
    void bump(const ObstacleHit& hit);
    void touch(const ObstacleHit& hit, Vec3 wall);

    const CharacterQueries* queries_;
    float tick_;
    bool met_climbable_ = false;  ///< Something that might be a step has been in its way.
};

}  // namespace tumble::physics
