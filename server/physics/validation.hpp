#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/query.hpp"
#include "server/physics/support/checks.hpp"

// Validation of the arguments of World's calls. The code below those calls does not check again.
namespace tumble::physics {

Checks check_settings(const WorldSettings& settings);
Checks check_body(const WorldState& world, const BodyDef& def);
Checks check_redefinition(const WorldState& world, BodyId body, const BodyDef& def);
Checks check_journey(const WorldState& world, BodyId body, const Pose& pose, std::uint32_t ticks);
Checks check_edit(const WorldState& world, BodyId body, const BodyEdit& edit);
Checks check_exists(const WorldState& world, BodyId body, std::string_view field = "body");
Checks check_impulse(const WorldState& world, BodyId body, Vec3 impulse, std::optional<DVec3> point);
/// For a force or a torque. `field` is its name in the error.
Checks check_push(const WorldState& world, BodyId body, std::string_view field, Vec3 amount, std::optional<DVec3> point,
                  std::uint32_t ticks);
/// A `restored` spring may be on a body that is no longer dynamic.
Checks check_field(const WorldState& world, const Field& field, bool restored = false);
Checks check_explosion(const Explosion& explosion);

}  // namespace tumble::physics
