#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "server/physics/shape_def.hpp"
#include "server/physics/vehicle.hpp"

// Scenes in a form that any engine can load. Friction is 0.6 and density 1,000 throughout.
namespace tumble::physics::bench {

enum ShapeKind : std::size_t { Ball, Cube, Pill, Icosahedron, FirstOwnShape };

struct SceneBody {
    std::size_t shape;
    DVec3 position;
    bool fixed = false;
    Quat rotation;
    float restitution = 0;
    bool is_car = false;  ///< It has the mass and the wheels of car().
};

/// A ball joint.
struct Pin {
    std::size_t a;
    std::optional<std::size_t> b;
    DVec3 anchor;
};

struct Scene {
    /// It starts with the shapes that ShapeKind names.
    Scene();
    std::size_t add_shape(ShapeDef def);

    std::vector<ShapeDef> shapes;
    std::vector<SceneBody> bodies;
    std::vector<Pin> pins;
    bool sleep = false;
    std::size_t late_bodies = 0;  ///< The last ones, added once the others sleep.
};

Scene pyramid();
Scene wall();
Scene pile();
Scene terrain();
Scene chains();
Scene sleepers();
/// 256 cars on a hilly mesh.
Scene vehicles();
Scene room(int index);
Scene column();
/// Five layers of mixed bodies that fall on open ground, as wide as the count needs.
Scene heaps(int count);

double terrain_height(double x, double z);
double road_height(double x, double z);

constexpr float car_mass = 1500;
/// Four driven wheels, of which the first two steer, with an engine, gears, differentials and anti-roll bars.
Vehicle car();

}  // namespace tumble::physics::bench
