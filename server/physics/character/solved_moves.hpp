#pragma once

#include "server/physics/character/character_mover.hpp"
#include "server/physics/character/obstacles.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/path.hpp"

// What riders and pushable characters share: entering the solver as a mass, and moving on after it.
namespace tumble::physics {

/// A rider counts as at most this many times its carrier's mass, which is the most that the solver bears well.
constexpr float max_mass_ratio = 1000;

/// With a mass of 0 it makes the character kinematic again.
inline void set_dynamic(WorldState& world, Index slot, float mass) {
    Body& body = world.bodies[slot];
    body.motion = mass > 0 ? Motion::Dynamic : Motion::Kinematic;
    body.mass = mass;
    body.flying = false;
    world.activity[slot].dynamic = mass > 0;
}

/// Gathers the obstacles within `move` plus `margin`, at their poses after the solve, and lets `try_move` move the
/// character among them.
template <class Move>
void move_after_solve(WorldState& world, const CharacterState& character, Vec3 move, float margin,
                      const Move& try_move) {
    Body& body = world.bodies[character.body];
    const Convex capsule = world.placed(character.body, body.center).part(0);
    thread_local std::vector<Obstacle> obstacles;
    gather_solved_obstacles(world, character, grown(capsule.bounds(), length(move) + margin), obstacles);
    const CharacterQueries queries(capsule, character.settings, up_of(world, character), world.flat(), obstacles);
    CharacterMover mover(queries, static_cast<float>(world.tick_length()));
    try_move(mover, queries);
    body.center += widen(mover.at);
}

/// Makes a character's velocity and path those of a straight move from `start` to where it is.
inline void retrace(WorldState& world, Index slot, const BodyPose& start, Paths& paths) {
    Body& body = world.bodies[slot];
    const double tick = world.tick_length();
    body.velocity = (body.center - start.center) / tick;
    limit_motion(world, body);
    Path& path = paths[world.activity[slot].awake_index];
    path.begin(body, 0);
    path.turned = path.last_impact_time = 0;
    path.origin = path.center = start.center;
    path.rotation = start.rotation;
    path.end_straight(body, body.spin * static_cast<float>(tick), tick);
    path.jumped = true;
}

}  // namespace tumble::physics
