#include <utility>

#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/validation.hpp"
#include "server/physics/vehicle/validation.hpp"
#include "server/physics/vehicle/vehicles.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {

Result<void> World::drive(BodyId body, const DriveControls& controls) {
    if (const Checks checks = check_exists(*state_, body); checks.failed()) return checks.error();
    if (!state_->bodies[body.slot].wheeled) return refuse("body", "is not a vehicle");
    if (const Checks checks = check_controls(controls); checks.failed()) return checks.error();
    // A driver who keeps sending the same controls must not keep a parked vehicle awake.
    if (std::exchange(state_->vehicles.of(body.slot).controls, controls) == controls) return {};
    wake(*state_, body.slot);
    state_->mark_changed(body.slot);
    return {};
}

std::optional<VehicleState> World::vehicle(BodyId body) const { return state_of_vehicle(*state_, body.slot); }

}  // namespace tumble::physics
