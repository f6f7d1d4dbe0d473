#pragma once

#include <vector>

#include "tumble/physics/dynamics/impact.hpp"
#include "tumble/physics/workers.hpp"

namespace tumble::physics {

/// Reports the touches that began or ended in this step. It reorders `strikes`.
void report_touches(WorldState& world, Workers& workers, std::vector<Strike>& strikes);

/// Reports what entered or left a trigger. Only pairs with a changed body are looked at. It reorders `crossed`.
void report_triggers(WorldState& world, std::vector<BodyPair>& crossed);

/// Ends all that a body has begun, ahead of its removal.
void end_touches_of(WorldState& world, Index slot);

}  // namespace tumble::physics
