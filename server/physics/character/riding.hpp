#pragma once

#include <vector>

#include "server/physics/character/character_step.hpp"
#include "server/physics/dynamics/path.hpp"

// During the solve, a character on a dynamic body (a rider on a carrier) is a dynamic mass that cannot rotate. It has
// the character's velocity minus that of its walk and its jump, and one contact point makes it keep pace with the
// carrier. So the solver finds the weight, the landing, and the reaction to walking and jumping, whatever supports the
// carrier.
namespace tumble::physics {

/// Whether `rider` is a character that stands on `carrier`, and so follows wherever that goes.
bool rides_on(const WorldState& world, Index rider, Index carrier);
/// Whether a body carries a rider in the solver. A sweep of that body would leave out the rider's mass.
bool is_ridden(const WorldState& world, Index slot);

/// The most friction that feet may have on a dynamic body without kicking it along what it lies on, if there is a
/// limit.
std::optional<float> safe_grip_on(const WorldState& world, Index carrier, Vec3 up);

/// Makes the riders dynamic, and couples the pushable characters. Until `end_rides`, their bodies must not be moved in
/// the trees.
void begin_rides(WorldState& world, CharacterStep& step);

/// After the solve, makes the riders kinematic again and takes them to where their carriers went. It also finishes the
/// couplings.
void end_rides(WorldState& world, CharacterStep& step, Paths& paths);

/// After the sweeps, moves riders with the carriers that were stopped or deflected, and moves each character that
/// pushed a body up to that body.
void finish_characters(WorldState& world, CharacterStep& step, Paths& paths);

}  // namespace tumble::physics
