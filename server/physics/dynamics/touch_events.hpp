#pragma once

#include <vector>

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/workers.hpp"

namespace tumble::physics {

/// A touch as a contact event tells it.
struct Strike {
    BodyPair bodies;  ///< The older first.
    DVec3 point;
    Vec3 normal;
    float speed = 0;
    float impulse = 0;
    Index order = 0;  ///< Among the strikes of a step.
};

/// For a contact whose manifolds will be replaced before the step ends: adds a strike if it has just begun to touch.
void note_strike(const WorldState& world, const Contact& contact, std::vector<Strike>& strikes);

/// Reports the touches that began or ended in this step. It reorders `strikes`.
void report_touches(WorldState& world, Workers& workers, std::vector<Strike>& strikes);

/// Reports what entered or left a trigger. Only pairs with a changed body are looked at. It reorders `crossed`.
void report_triggers(WorldState& world, std::vector<BodyPair>& crossed);

/// Ends all that a body has begun, ahead of its removal.
void end_touches_of(WorldState& world, Index slot);

}  // namespace tumble::physics
