#pragma once

#include "server/physics/shapes/shape.hpp"

namespace tumble::physics {

constexpr double default_density = 1000;  // kg/m^3

double volume_of(const Convex& part);

/// Works out a shape's volume, centre of mass and inertia, and moves its parts to be relative to that centre.
void weigh(Shape& shape);

/// `moments` are per kilogram.
void set_moments(Shape& shape, Vec3 moments, Quat principal_axes);

}  // namespace tumble::physics
