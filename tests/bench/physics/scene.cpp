#include "tests/bench/physics/scene.hpp"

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

}  // namespace

Scene::Scene()
    : shapes{Sphere{0.5F}, Box{splat(0.5F)}, Capsule{{0, -0.25F, 0}, {0, 0.25F, 0}, 0.3F}, icosahedron(0.55)} {}

std::size_t Scene::add_shape(ShapeDef def) {
    shapes.push_back(std::move(def));
    return shapes.size() - 1;
}

std::size_t Scene::add(const SceneBody& body) {
    bodies.push_back(body);
    return bodies.size() - 1;
}

Scene on_ground(float half_size) {
    Scene scene;
    scene.half_size = half_size;
    scene.add({scene.add_shape(Box{{half_size, 1, half_size}}), {0, -1, 0}, Role::Static});
    return scene;
}

Scene in_pit(float half_size, float height) {
    Scene scene = on_ground();
    scene.half_size = half_size, scene.has_walls = true;
    const std::size_t along_z = scene.add_shape(Box{{0.5F, height / 2, half_size + 1}});
    const std::size_t along_x = scene.add_shape(Box{{half_size + 1, height / 2, 0.5F}});
    for (const double offset : {-half_size - 0.5, half_size + 0.5}) {
        scene.add({along_z, {offset, height / 2, 0}, Role::Static});
        scene.add({along_x, {0, height / 2, offset}, Role::Static});
    }
    return scene;
}

Scene in_cell(float half_size, float thickness, float friction) {
    Scene scene;
    scene.half_size = half_size, scene.has_walls = true, scene.ground = nullptr;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 half = splat(half_size + thickness);
        half[axis] = thickness / 2;
        const std::size_t wall = scene.add_shape(Box{half});
        for (const float side : {-1.0F, 1.0F}) {
            DVec3 position;
            position[axis] = side * (half_size + thickness / 2);
            scene.add(
                {.shape = wall, .position = position, .role = Role::Static, .friction = friction, .restitution = 1});
        }
    }
    return scene;
}

Mesh grid_mesh(std::uint32_t cells, double cell_size, HeightFunction height) {
    const std::uint32_t side = cells + 1;
    Mesh mesh;
    for (const DVec3 point : square(static_cast<int>(side), cell_size))
        mesh.vertices.push_back(narrow({point.x, height(point.x, point.z), point.z}));
    for (std::uint32_t k = 0; k < cells; ++k) {
        for (std::uint32_t at = k * side; at < k * side + cells; ++at)
            mesh.triangles.insert(mesh.triangles.end(), {{at, at + side, at + 1}, {at + 1, at + side, at + side + 1}});
    }
    return mesh;
}

Scene on_hills(std::uint32_t cells, double cell_size, HeightFunction height) {
    Scene scene;
    scene.half_size = cells * cell_size / 2, scene.ground = height;
    scene.add({scene.add_shape(grid_mesh(cells, cell_size, height)), {}, Role::Static});
    return scene;
}

Scene with_lattice(Scene scene, const Lattice& lattice) {
    const double middle = (lattice.side - 1) / 2.0;
    int n = lattice.first_number;
    for (int j = 0; j < lattice.layers; ++j) {
        for (int k = 0; k < lattice.side; ++k) {
            for (int i = 0; i < lattice.side; ++i, ++n) {
                scene.add({lattice.first_shape + static_cast<std::size_t>(i + j + k) % lattice.shape_count,
                           {(i - middle) * lattice.pitch + 0.08 * std::sin(1.7 * n), lattice.base + j * lattice.rise,
                            (k - middle) * lattice.pitch + 0.08 * std::cos(2.3 * n)}});
            }
        }
    }
    return scene;
}

std::vector<double> centered(int count, double pitch) {
    std::vector<double> places(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) places[static_cast<std::size_t>(i)] = (i - (count - 1) / 2.0) * pitch;
    return places;
}

std::vector<DVec3> square(int count, double pitch) {
    std::vector<DVec3> places;
    for (const double z : centered(count, pitch)) {
        for (const double x : centered(count, pitch)) places.push_back({x, 0, z});
    }
    return places;
}

}  // namespace tumble::physics::bench
