#pragma once

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/solver/solver.hpp"

namespace tumble::physics {

/// Works out `agility` and `wobbles` from the mass, the shape and, in a flat world, the rotation.
void set_inertia(Body& body, const Shape& shape, bool flat);

/// The spin that an angular impulse adds.
Vec3 spin_from(const Body& body, const Shape& shape, Vec3 angular_impulse);

/// Turns a body as it would with no torque on it, keeping its angular momentum.
void turn_freely(Body& body, const Shape& shape, float duration);

/// How fast a body's spin changes with no torque on it, rad/s^2.
float wobble_of(const Body& body, const Shape& shape);

/// A spin between two others, with an energy that is as far between theirs. All are in the body's own axes.
Vec3 blend_spins(const Shape& shape, Vec3 first, Vec3 last, float fraction);

/// Gives a body the rotation that the solver found. The solver holds inertia fixed, so this also changes the spin as
/// the turn would have, keeping its energy.
void turn_to(Body& body, const Shape& shape, Quat rotation, float duration);

/// Gives a body the rotation and the spin of its rotor in the solver. `angular` is in balanced coordinates.
void turn_with(Body& body, const Shape& shape, const Rotor& rotor, Vec3 angular);

/// With the body's own torque acting as well as `acceleration`, unless that is left out.
SolverBody to_solver(const Body& body, const Shape& shape, std::optional<Vec3> acceleration);

/// Back from balanced coordinates.
inline Vec3 from_solver(const Mobility& mobility, Vec3 angular) { return transpose_times(mobility.matrix(), angular); }

}  // namespace tumble::physics
