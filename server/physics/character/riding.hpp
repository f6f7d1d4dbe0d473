#pragma once

#include <vector>

#include "server/physics/character/character_step.hpp"
#include "server/physics/dynamics/path.hpp"

// For the solve alone, a character on a dynamic body is a dynamic mass that cannot turn. It has the character's
// velocity less that of its walk and its jump, and one contact point makes it keep pace with the carrier. So the solver
// finds the weight, the landing, and the reaction to walking and jumping, whatever holds the carrier.
namespace tumble::physics {

/// Whether `rider` is a character that stands on `carrier`, and so follows wherever that goes.
bool rides_on(const WorldState& world, Index rider, Index carrier);
/// Whether the solver is to have a rider on a body. A sweep of that body would leave the rider's mass out.
bool is_ridden(const WorldState& world, Index slot);

/// Makes the riders dynamic. Until `end_rides`, their bodies must not be moved in the trees.
void begin_rides(WorldState& world, CharacterStep& step);

/// After the solve, makes the riders kinematic again and takes them to where their carriers went.
void end_rides(WorldState& world, CharacterStep& step, Paths& paths);

/// After the sweeps, takes riders along with the carriers that those stopped or turned aside, and has the characters
/// that pushed something close up to it.
void finish_characters(WorldState& world, CharacterStep& step, Paths& paths);

}  // namespace tumble::physics
