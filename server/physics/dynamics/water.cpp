#include "server/physics/dynamics/water.hpp"

namespace tumble::physics {

void apply_water(WorldState&) {}
Vec3 water_acceleration(const WorldState&, Index, float, Vec3) { return {}; }

}  // namespace tumble::physics
