#include "tests/bench/physics/scenes.hpp"

#include <cmath>
#include <numbers>

namespace tumble::physics::bench {
namespace {

Hull icosahedron(double radius) {
    const auto unit = static_cast<float>(radius / std::hypot(1, std::numbers::phi));
    Hull hull;
    for (const float a : {-unit, unit}) {
        for (const float b : {-unit * std::numbers::phi_v<float>, unit * std::numbers::phi_v<float>}) {
            hull.points.insert(hull.points.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
        }
    }
    return hull;
}

Scene on_ground(float half_size = 100) {
    Scene scene;
    scene.bodies.push_back({scene.add_shape(Box{{half_size, 1, half_size}}), {0, -1, 0}, true});
    return scene;
}

Scene in_pit(float half_size, float height) {
    Scene scene = on_ground();
    const std::size_t along_z = scene.add_shape(Box{{0.5F, height / 2, half_size + 1}});
    const std::size_t along_x = scene.add_shape(Box{{half_size + 1, height / 2, 0.5F}});
    for (const double offset : {-half_size - 0.5, half_size + 0.5}) {
        scene.bodies.push_back({along_z, {offset, height / 2, 0}, true});
        scene.bodies.push_back({along_x, {0, height / 2, offset}, true});
    }
    return scene;
}

/// A mesh of `side` by `side` points, a metre apart.
Scene on_hills(std::uint32_t side, double (*height)(double x, double z)) {
    const double middle = (side - 1) / 2.0;
    Mesh hills;
    for (std::uint32_t k = 0; k < side; ++k) {
        for (std::uint32_t i = 0; i < side; ++i) {
            const double x = i - middle, z = k - middle;
            hills.vertices.push_back(narrow({x, height(x, z), z}));
            const std::uint32_t at = k * side + i;
            if (i + 1 == side || k + 1 == side) continue;
            hills.triangles.insert(hills.triangles.end(),
                                   {{at, at + side, at + 1}, {at + 1, at + side, at + side + 1}});
        }
    }
    Scene scene;
    scene.bodies.push_back({scene.add_shape(std::move(hills)), {}, true});
    return scene;
}

struct Lattice {
    int side, layers;
    double pitch = 1.2, rise = 1.2, base = 1;
    int first_number = 0;
};

Scene with_lattice(Scene scene, const Lattice& lattice) {
    const double middle = (lattice.side - 1) / 2.0;
    int n = lattice.first_number;
    for (int j = 0; j < lattice.layers; ++j) {
        for (int k = 0; k < lattice.side; ++k) {
            for (int i = 0; i < lattice.side; ++i, ++n) {
                scene.bodies.push_back(
                    {static_cast<std::size_t>(i + j + k) % FirstOwnShape,
                     {(i - middle) * lattice.pitch + 0.08 * std::sin(1.7 * n), lattice.base + j * lattice.rise,
                      (k - middle) * lattice.pitch + 0.08 * std::cos(2.3 * n)}});
            }
        }
    }
    return scene;
}

/// Each layer is one cube narrower than the one below.
Scene stepped(int layers, bool square) {
    Scene scene = on_ground();
    for (int j = 0; j < layers; ++j) {
        const int width = layers - j, depth = square ? width : 1;
        for (int k = 0; k < depth; ++k) {
            for (int i = 0; i < width; ++i) {
                scene.bodies.push_back({Cube, {i - (width - 1) / 2.0, j + 0.5, k - (depth - 1) / 2.0}});
            }
        }
    }
    return scene;
}

}  // namespace

Scene::Scene()
    : shapes{Sphere{0.5F}, Box{splat(0.5F)}, Capsule{{0, -0.25F, 0}, {0, 0.25F, 0}, 0.3F}, icosahedron(0.55)} {}

std::size_t Scene::add_shape(ShapeDef def) {
    shapes.push_back(std::move(def));
    return shapes.size() - 1;
}

Scene pyramid() { return stepped(15, true); }
Scene wall() { return stepped(100, false); }
Scene pile() { return with_lattice(in_pit(13, 30), {20, 20}); }
Scene room(int index) { return with_lattice(in_pit(3.5F, 8), {.side = 5, .layers = 4, .first_number = 100 * index}); }

Scene heaps(int count) {
    return with_lattice(on_ground(300), {static_cast<int>(std::lround(std::sqrt(count / 5.0))), 5});
}

Scene column() {
    Scene scene = on_ground();
    for (int j = 0; j < 20; ++j) scene.bodies.push_back({Cube, {0, j + 0.5, 0}});
    return scene;
}

double terrain_height(double x, double z) { return 1.5 * std::sin(0.2 * x) * std::sin(0.15 * z); }

Scene terrain() {
    Scene scene = on_hills(129, terrain_height);
    return with_lattice(std::move(scene), {20, 5, 3, 1.5, 3});
}

double road_height(double x, double z) { return 0.5 * std::sin(0.2 * x) * std::sin(0.15 * z); }

Vehicle car() {
    Vehicle car{.forward = {0, 0, 1},
                .engine = physics::Engine{.max_torque = 500,
                                          .torque_curve = {0.8F, 0.9F, 1, 0.8F},
                                          .gears = {2.66F, 1.78F, 1.3F, 1, 0.74F},
                                          .final_drive = 3.42F},
                .differentials = {{0, 1, 1, 0.2F}, {2, 3, 1, 0.2F}},
                .anti_roll_bars = {{0, 1, 1000}, {2, 3, 1000}}};
    for (const float z : {1.4F, -1.4F}) {
        for (const float x : {0.9F, -0.9F}) {
            car.wheels.push_back({.position = {x, -0.6F, z},
                                  .radius = 0.3F,
                                  .travel = 0.3F,
                                  .max_brake = 1500,
                                  .max_steer = z > 0 ? 0.5F : 0,
                                  .width = 0.2F,
                                  .inertia = 0.9F});
        }
    }
    return car;
}

Scene vehicles() {
    Scene scene = on_hills(401, road_height);
    const std::size_t chassis = scene.add_shape(Box{{0.9F, 0.2F, 2}});
    for (int k = 0; k < 16; ++k) {
        for (int i = 0; i < 16; ++i) {
            const double x = 16.0 * i - 120, z = 16.0 * k - 180;
            scene.bodies.push_back({.shape = chassis, .position = {x, road_height(x, z) + 1, z}, .is_car = true});
        }
    }
    return scene;
}

Scene chains() {
    constexpr float half_root = std::numbers::sqrt2_v<float> / 2;
    Scene scene;
    const std::size_t link = scene.add_shape(Capsule{{0, -0.15F, 0}, {0, 0.15F, 0}, 0.1F});
    for (int chain = 0; chain < 100; ++chain) {
        for (int i = 0; i < 30; ++i) {
            const std::size_t index = scene.bodies.size();
            scene.bodies.push_back({link, {0.25 + 0.5 * i, 20, chain - 49.5}, false, {0, 0, -half_root, half_root}});
            scene.pins.push_back({index, i > 0 ? std::optional(index - 1) : std::nullopt, {0.5 * i, 20, chain - 49.5}});
        }
    }
    return scene;
}

Scene sleepers() {
    Scene scene = on_ground(300);
    scene.sleep = true;
    for (int k = 0; k < 200; ++k) {
        for (int i = 0; i < 250; ++i) scene.bodies.push_back({Cube, {2.0 * i - 249, 0.5, 2.0 * k - 199}});
    }
    const std::size_t ball = scene.add_shape(Sphere{0.25F});
    for (int k = 0; k < 20; ++k) {
        for (int i = 0; i < 25; ++i, ++scene.late_bodies) {
            scene.bodies.push_back(
                {ball, {20.0 * i - 240, 4 + std::sin(1.7 * (i + 25 * k)), 20.0 * k - 190}, false, {}, 0.9F});
        }
    }
    return scene;
}

}  // namespace tumble::physics::bench
