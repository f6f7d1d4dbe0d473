#include "server/physics/joints/joints.hpp"
#include "server/physics/joints/state.hpp"
#include "server/physics/joints/validation.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {

Result<JointId> World::add_joint(const JointDef& def) {
    if (const Checks checks = check_joint(*state_, def); checks.failed()) return checks.error();
    const Index index = physics::add_joint(*state_, def);
    return JointId{index, state_->joints[index].generation};
}

Result<void> World::remove_joint(JointId joint) {
    if (const Checks checks = check_exists(*state_, joint); checks.failed()) return checks.error();
    physics::remove_joint(*state_, joint.slot);
    return {};
}

Result<void> World::set_motor(JointId joint, Motor motor) {
    if (const Checks checks = check_motor(*state_, joint, motor); checks.failed()) return checks.error();
    physics::set_motor(*state_, joint.slot, motor);
    return {};
}

Result<void> World::edit_motor(JointId joint, const MotorEdit& edit) {
    if (const Checks checks = check_motor_edit(*state_, joint, edit); checks.failed()) return checks.error();
    physics::edit_motor(*state_, joint.slot, edit);
    return {};
}

Result<JointState> World::joint_state(JointId joint, std::optional<GenericAxis> axis) const {
    if (const Checks checks = check_axis(*state_, joint, axis); checks.failed()) return checks.error();
    return state_of(*state_, state_->joints[joint.slot], axis);
}

}  // namespace tumble::physics
