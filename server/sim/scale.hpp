#pragma once

#include <cstddef>

#include "protocol/message/shape.hpp"
#include "server/physics/error.hpp"

// A shape's `scale` is applied as the shape enters a simulation, so the engine, clients and stored worlds never see
// one.
namespace tumble {

/// The most points of the hull that replaces a round shape when it is stretched out of round.
inline constexpr std::size_t stretched_hull_points = 130;

/// Whether the shape's own scale differs between its axes.
bool is_stretched(const Shape& shape);
/// Whether it is a sphere, a capsule or a cylinder.
bool is_round(const Shape& shape);

/// The same geometry, with no scale in it or in its children. A shape that cannot keep its kind becomes a hull, or if
/// it is a height field a mesh.
physics::Result<Shape> apply_scale(const Shape& shape);

}  // namespace tumble
