#include "server/physics/vehicle/vehicles.hpp"

#include "server/physics/world.hpp"

namespace tumble::physics {

// TODO
void check_vehicle(Checks&, const WorldState&, const BodyDef&) {}
void set_vehicle(WorldState&, Index, const std::optional<Vehicle>&) {}
void edit_vehicle(WorldState&, Index, const BodyEdit&) {}
void wake_vehicles_on(WorldState&, Index) {}
void add_wheel_contacts(const WorldState&, Index, std::vector<ContactPoint>&) {}
std::optional<Vehicle> settings_of_vehicle(const WorldState&, Index) { return {}; }
std::optional<VehicleState> state_of_vehicle(const WorldState&, Index) { return {}; }
Result<void> restore_vehicle(WorldState&, Index, const VehicleState&) { return {}; }
Result<void> World::drive(BodyId, const DriveControls&) { return {}; }
std::optional<VehicleState> World::vehicle(BodyId body) const { return state_of_vehicle(*state_, body.slot); }

}  // namespace tumble::physics
