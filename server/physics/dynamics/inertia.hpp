#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/solver/solver.hpp"

namespace tumble::physics {

/// Sets `sqrt_inverse_inertia` and `anisotropic` from the mass, the shape and, if an axis is locked, the rotation.
void set_inertia(Body& body, const Shape& shape, bool flat);

/// The spin that an angular impulse adds.
Vec3 spin_from(const Body& body, const Shape& shape, Vec3 angular_impulse);

/// Turns a body as it would with no torque on it, keeping its angular momentum.
void turn_freely(Body& body, const Shape& shape, float duration);

/// How fast a body's spin changes with no torque on it, rad/s^2.
float wobble_of(const Body& body, const Shape& shape);

/// Interpolates between two spins so that the kinetic energy is interpolated linearly too. All spins are in the body's
/// axes.
Vec3 blend_spins(const Shape& shape, Vec3 first, Vec3 last, float fraction);

/// Gives a body the rotation that the solver found. The solver treats inertia as constant, so this also applies the
/// gyroscopic change of spin, which conserves energy.
void turn_to(Body& body, const Shape& shape, Quat rotation, float duration);

/// Sets a body's rotation and spin from its inertia frame in the solver. `angular` is in inertia-scaled coordinates.
void turn_with(Body& body, const Shape& shape, const InertiaFrame& inertia_frame, Vec3 angular);

/// Converts a body for the solver. If `acceleration` is given, both it and the body's torque act during the solve.
SolverBody to_solver(const Body& body, const Shape& shape, std::optional<Vec3> acceleration);

/// Converts an angular velocity or displacement back from inertia-scaled coordinates.
inline Vec3 from_solver(const Mobility& mobility, Vec3 angular) { return transpose_times(mobility.matrix(), angular); }

}  // namespace tumble::physics
