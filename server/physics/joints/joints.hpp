#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/query.hpp"

namespace tumble::physics {

/// `def` must have been validated.
Index add_joint(WorldState& world, const JointDef& def);
void remove_joint(WorldState& world, Index index);
void set_motor(WorldState& world, Index index, Motor motor);
void edit_motor(WorldState& world, Index index, const MotorEdit& edit);

/// Call it after a body's centre of mass has moved by `shift` in the body's own axes. The anchors stay in place.
void shift_anchors_of(WorldState& world, Index slot, Vec3 shift);

/// Call it after a body has been enabled, disabled or redefined. A joint acts only while both its bodies are enabled
/// and one of them is dynamic or a pushable character.
void update_joints_of(WorldState& world, Index slot);

/// Calls `visit(joint, other_body)` for each of a body's joints that acts, with `no_index` for the world. One of
/// its bodies is dynamic at this moment, which a character is only during the solve.
template <class Visit>
void for_joints_of(const WorldState& world, Index slot, Visit&& visit) {
    for (Index next = world.bodies[slot].first_joint; next != no_index;) {
        const Index index = next;
        next = world.joints[index].end_on(slot).next;
        const Index other = world.joints[index].other(slot);
        const bool moves = world.activity[slot].dynamic || (other != no_index && world.activity[other].dynamic);
        if (world.joints[index].acts && moves) visit(index, other);
    }
}

/// Whether a joint keeps two bodies from colliding.
bool are_joined(const WorldState& world, Index a, Index b);

inline bool may_collide(const WorldState& world, Index a, Index b) {
    return layers_meet(world.bodies[a], world.bodies[b]) && !are_joined(world, a, b);
}

/// Updates a joint's constraint from its bodies' present poses.
void measure_joint(const WorldState& world, Joint& joint);
/// Updates a joint's constraint from given poses, whose positions are the centres of mass.
void measure_joint(const WorldState& world, Joint& joint, const Pose& a, const Pose& b);

/// Whether a motor is turning its joint, however slowly, or a servo has yet to settle.
bool is_driven(const JointConstraint& constraint);

/// Removes and reports these joints, each once.
void break_joints(WorldState& world, std::span<const Index> joints);

}  // namespace tumble::physics
