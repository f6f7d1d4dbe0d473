#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/support/checks.hpp"

// Validation of the arguments of World's calls. The code below those calls does not check again.
namespace tumble::physics {

Checks check_settings(const WorldSettings& settings);
Checks check_body(const WorldState& world, const BodyDef& def);
Checks check_edit(const WorldState& world, BodyId body, const BodyEdit& edit);
Checks check_exists(const WorldState& world, BodyId body, std::string_view field = "body");
/// For a force, a torque or an impulse. `field` is its name in the error.
Checks check_push(const WorldState& world, BodyId body, std::string_view field, Vec3 amount, std::optional<DVec3> point,
                  std::uint32_t ticks);
Checks check_joint(const WorldState& world, const JointDef& def);
Checks check_exists(const WorldState& world, JointId joint);
Checks check_motor(const WorldState& world, JointId joint, Motor motor);
Checks check_move(const WorldState& world, BodyId body, Vec3 velocity, float jump_speed);
Checks check_field(const WorldState& world, const Field& field);

}  // namespace tumble::physics
