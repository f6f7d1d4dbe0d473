#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <variant>
#include <vector>

#include "server/physics/joint_def.hpp"
#include "server/physics/shape_def.hpp"

// A scene in a form that any engine can load, and the parts that scenes are made of.
namespace tumble::physics::bench {

class Engine;

enum ShapeKind : std::size_t { Ball, Cube, Pill, Icosahedron, FirstOwnShape };

enum class Role { Dynamic, Static, Kinematic, Character, Car };

struct SceneBody {
    std::size_t shape;
    DVec3 position;
    Role role = Role::Dynamic;  ///< A car has the wheels of car().
    Quat rotation;
    Vec3 velocity, spin;
    std::optional<float> mass;  ///< By default it has the density of water.
    float friction = 0.6F, restitution = 0;
    bool bullet = false;
    bool collides = true;
    /// The steps before which it is added and removed. Bodies are listed in the order in which they are added.
    int first_step = 0, last_step = std::numeric_limits<int>::max();

    [[nodiscard]] bool exists_in(int step) const { return step >= first_step && step < last_step; }
};

/// It comes and goes with `a`.
struct SceneJoint {
    std::variant<BallJoint, HingeJoint> type;
    std::size_t a;
    std::optional<std::size_t> b;

    [[nodiscard]] DVec3 anchor() const {
        return std::visit([](const auto& joint) { return joint.anchor; }, type);
    }
};

using HeightFunction = double (*)(double x, double z);

struct Scene {
    /// It starts with the shapes that ShapeKind names.
    Scene();
    std::size_t add_shape(ShapeDef def);
    std::size_t add(const SceneBody& body);

    std::vector<ShapeDef> shapes;
    std::vector<SceneBody> bodies;
    std::vector<SceneJoint> joints;
    int steps = 300;
    bool sleep = false;
    bool weightless = false;
    std::size_t late_bodies = 0;  ///< The last ones, added once the others sleep.
    /// Gives commands before each step.
    std::function<void(Engine&, int step)> script;

    /// A body has escaped if it is under the ground within this distance of the middle, or past it if there are walls.
    double half_size = 100;
    bool has_walls = false;
    HeightFunction ground = [](double, double) { return 0.0; };
};

Scene on_ground(float half_size = 100);
Scene in_pit(float half_size, float height);
/// A closed room around the origin.
Scene in_cell(float half_size, float thickness, float friction);
/// A mesh of `cells` by `cells` squares, each of two triangles.
Mesh grid_mesh(std::uint32_t cells, double cell_size, HeightFunction height);
Scene on_hills(std::uint32_t cells, double cell_size, HeightFunction height);

struct Lattice {
    int side, layers;
    double pitch = 1.2, rise = 1.2, base = 1;
    int first_number = 0;
    std::size_t first_shape = 0, shape_count = FirstOwnShape;
};

Scene with_lattice(Scene scene, const Lattice& lattice);

/// The places of `count` things in a row whose middle is 0.
std::vector<double> centered(int count, double pitch);
/// The same in a square, at a height of 0.
std::vector<DVec3> square(int count, double pitch);

}  // namespace tumble::physics::bench
