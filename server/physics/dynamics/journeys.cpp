#include "server/physics/dynamics/journeys.hpp"

namespace tumble::physics {

void steer_journeys(WorldState&) {}
void finish_journeys(WorldState&) {}

}  // namespace tumble::physics
