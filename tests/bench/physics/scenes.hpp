#pragma once

#include "server/physics/vehicle.hpp"
#include "tests/bench/physics/scene.hpp"

// docs/performance.md describes each scene.
namespace tumble::physics::bench {

// Stacks and heaps.
Scene pyramid();
/// A triangle of cubes, one deep.
Scene wall(int rows, int steps);
Scene column();
Scene pile();
Scene room(int index);
/// Five layers of mixed bodies that fall on open ground, as wide as the count needs.
Scene heaps(int count);
Scene cylinders();
Scene hulls(int fewest_corners, int most_corners);
Scene junkyard();
Scene furniture();
Scene sleepers();

// Bodies on meshes.
Scene terrain();
Scene convex_vs_mesh();
Scene trees(double cell_size);
Scene logs();
Scene crowd();

// Fast bodies.
Scene high_speed();
Scene bouncers();

// Joints and wheels.
Scene chains();
Scene joint_grid();
/// `side` by `side` heaps of `height` ragdolls.
Scene ragdolls(int side, int height);
Scene rain();
Scene cars();
Scene car_into_boxes();
Scene vehicles();

/// Four driven wheels, of which the first two steer, with an engine, gears, differentials and anti-roll bars.
Vehicle car();

}  // namespace tumble::physics::bench
