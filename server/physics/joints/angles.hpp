#pragma once

#include "server/physics/solver/joint_constraint.hpp"

// How a joint's angles are defined. solver/joint_generic-inl.hpp measures the same angles in each substep.
namespace tumble::physics {

/// Decides whether a generic joint's angles are Euler angles, and in which order. Call it whenever its axes change.
void choose_angles(JointConstraint& generic);

/// An angle or a length, and how fast it changes.
struct Coordinate {
    double value = 0, rate = 0;
};

/// The angle of a hinge or a generic joint about one axis, with its whole turns. `relative` is a's frame in b's, and
/// `spin` is a's spin relative to b's, in the axes of b's frame.
Coordinate angle_about(const JointConstraint& constraint, int axis, Quat relative, Vec3 spin);

}  // namespace tumble::physics
