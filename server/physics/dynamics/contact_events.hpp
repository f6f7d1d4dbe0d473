#pragma once

#include <vector>

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/workers.hpp"

namespace tumble::physics {

/// The data of a ContactBegin event.
struct Impact {
    BodyPair bodies;  ///< The older body first.
    DVec3 point;
    Vec3 normal;
    float speed = 0;
    float impulse = 0;
    Index order = 0;  ///< Unique within a step. Of a pair's impacts, the lowest is reported.
};

/// Adds an impact if a contact has just begun to touch. For contacts whose manifolds will be replaced before the step
/// ends.
void record_impact(const WorldState& world, const Contact& contact, std::vector<Impact>& impacts);

/// Reports the ContactBegin and ContactEnd events of this step. It sorts and merges `impacts`.
void report_contacts(WorldState& world, Workers& workers, std::vector<Impact>& impacts);

/// Reports what entered or left a trigger. Only pairs with a changed body are looked at. It reorders `crossed`.
void report_triggers(WorldState& world, std::vector<BodyPair>& crossed);

/// Removes a body's contacts and trigger overlaps, and reports their end. Call it before removing the body.
void end_contacts_of(WorldState& world, Index slot);

}  // namespace tumble::physics
