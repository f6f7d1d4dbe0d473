#pragma once

#include <cstddef>

/// What the engine accepts. Inside these limits no sum or product in a step can overflow a float.
namespace tumble::physics::limits {

constexpr double min_size = 1e-4;  ///< For a radius or a half extent, m.
constexpr double max_size = 1e5;
constexpr double max_position = 1e6;  ///< m, on each axis.
constexpr double max_speed = 1e5;     ///< m/s
constexpr double max_spin = 1000;     ///< rad/s. Faster spins are slowed to this.
constexpr double min_mass = 1e-9;     ///< kg
constexpr double max_mass = 1e16;
constexpr double max_force = 1e18;  ///< N, N m or N s, on each axis.
constexpr double max_acceleration = 1e6;
constexpr double max_friction = 100;
constexpr double max_restitution = 10;
constexpr double max_rolling_resistance = 10;
constexpr double max_damping = 1000;
constexpr double max_gravity_scale = 1000;
constexpr double min_tick_rate = 1;
constexpr double max_tick_rate = 10'000;

constexpr double max_character_speed = 100;  ///< m/s, on each axis and for a jump.
constexpr double max_step_height = 10;       ///< m
constexpr double max_slope = 1.5;            ///< Radians.
constexpr double max_push_force = 1e9;       ///< N

constexpr std::size_t max_hull_points = 65'536;  ///< The number of input points.
constexpr std::size_t max_hull_vertices = 256;   ///< The number of those that remain on the hull.
constexpr std::size_t max_compound_parts = 1024;
constexpr std::size_t max_compound_depth = 8;
constexpr std::size_t max_materials = 256;  ///< Of one mesh.
constexpr std::size_t max_triangles = 1 << 23;

}  // namespace tumble::physics::limits
