#pragma once

#include "server/physics/shapes/shape.hpp"

namespace tumble::physics {

constexpr double default_density = 1000;  // kg/m^3

/// Works out a shape's volume, centre of mass and inertia, and moves its parts to be relative to that centre.
void weigh(Shape& shape);

}  // namespace tumble::physics
