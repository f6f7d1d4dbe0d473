// The scenes without joints. Several restate, smaller, a benchmark of Box3D or of Jolt's PerformanceTest.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "server/physics/math/functions.hpp"
#include "tests/bench/physics/engine.hpp"
#include "tests/bench/physics/scenes.hpp"

namespace tumble::physics::bench {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

class Dice {
public:
    explicit Dice(unsigned seed) : engine(seed) {}

    double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine); }

    Vec3 on_sphere(double radius) {
        const double y = between(-1, 1), across = std::sqrt(1 - y * y), angle = between(0, whole_turn);
        return narrow(DVec3{across * std::cos(angle), y, across * std::sin(angle)} * radius);
    }

    Quat rotation() { return rotation_by(on_sphere(between(0, std::numbers::pi))); }

    std::mt19937 engine;
};

Hull prism(int sides, double radius, double low, double high) {
    Hull hull;
    for (int i = 0; i < sides; ++i) {
        const double angle = whole_turn * i / sides;
        for (const double y : {low, high})
            hull.points.push_back(narrow({radius * std::cos(angle), y, radius * std::sin(angle)}));
    }
    return hull;
}

/// Each layer is one cube narrower than the one below.
Scene stepped(int layers, bool is_square) {
    Scene scene = on_ground();
    for (int j = 0; j < layers; ++j) {
        for (const double z : centered(is_square ? layers - j : 1, 1)) {
            for (const double x : centered(layers - j, 1)) scene.add({Cube, {x, j + 0.5, z}});
        }
    }
    return scene;
}

/// A thousand bodies of the given shapes fall into a pit.
Scene heap_of(const std::vector<ShapeDef>& shapes, bool turned) {
    Scene scene = in_pit(6.5F, 16);
    scene.steps = 240;
    const std::size_t first_shape = scene.shapes.size(), first_body = scene.bodies.size();
    for (const ShapeDef& shape : shapes) scene.add_shape(shape);
    scene = with_lattice(std::move(scene), {10, 10, 1.25, 1.25, 1, 0, first_shape, shapes.size()});
    Dice dice(6);
    for (std::size_t i = first_body; turned && i < scene.bodies.size(); ++i) scene.bodies[i].rotation = dice.rotation();
    return scene;
}

double swell(double x, double z) { return 0.4 * std::sin(0.1 * whole_turn * x) * std::sin(0.05 * whole_turn * z); }

/// Walls and terraces.
double terraces(double x, double z) {
    const auto column = std::lround(x) + 64, row = std::lround(z) + 64;
    return (column % 16 == 0 && row % 16 > 5 ? 2.5 : 0) + (row / 8 % 2 == 1 ? 0.25 : 0) +
           0.05 * std::sin(x) * std::sin(z);
}

}  // namespace

Scene pyramid() { return stepped(15, true); }

Scene wall(int rows, int steps) {
    Scene scene = stepped(rows, false);
    scene.steps = steps;
    return scene;
}

Scene column() {
    Scene scene = on_ground();
    scene.steps = 3600;
    for (int j = 0; j < 20; ++j) scene.add({Cube, {0, j + 0.5, 0}});
    return scene;
}

Scene pile() {
    Scene scene = with_lattice(in_pit(13, 30), {20, 20});
    scene.steps = 400;
    return scene;
}

Scene room(int index) { return with_lattice(in_pit(3.5F, 8), {.side = 5, .layers = 4, .first_number = 100 * index}); }

Scene heaps(int count) {
    Scene scene = with_lattice(on_ground(300), {static_cast<int>(std::lround(std::sqrt(count / 5.0))), 5});
    scene.steps = 100;
    return scene;
}

Scene cylinders() { return heap_of({Cylinder{0.35F, 0.4F}, Cylinder{0.5F, 0.12F}, Cylinder{0.15F, 0.5F}}, true); }

Scene hulls(int fewest_corners, int most_corners) {
    Dice dice(7);
    std::vector<ShapeDef> stones;
    for (int i = 0; i < 8; ++i) {
        Hull stone;
        for (int n = fewest_corners + (most_corners - fewest_corners) * i / 7; n > 0; --n)
            stone.points.push_back(dice.on_sphere(0.55));
        stones.emplace_back(stone);
    }
    return heap_of(stones, false);
}

Scene furniture() {
    Compound table{{{Box{{0.45F, 0.04F, 0.3F}}, {0, 0.25F, 0}}}};
    for (const DVec3 corner : square(2, 1))
        table.children.push_back({Box{{0.04F, 0.25F, 0.04F}}, narrow({0.8 * corner.x, 0, 0.5 * corner.z})});
    const Compound dumbbell{
        {{Capsule{{0, -0.3F, 0}, {0, 0.3F, 0}, 0.06F}}, {Sphere{0.2F}, {0, -0.35F, 0}}, {Sphere{0.2F}, {0, 0.35F, 0}}}};
    const Compound lamp{
        {{Cylinder{0.25F, 0.04F}, {0, -0.4F, 0}}, {Cylinder{0.04F, 0.35F}}, {prism(8, 0.25, 0.2, 0.45)}}};
    return heap_of({table, dumbbell, lamp}, true);
}

Scene junkyard() {
    Scene scene = in_pit(25, 16);
    scene.steps = 360, scene.sleep = true;
    const std::size_t pillar = scene.add({scene.add_shape(prism(16, 3, 0, 12)), {17, 0, 0}, Role::Kinematic});
    Hull points;
    for (int i = 0; i < 10; ++i) {
        const double z = 1.35 - 0.3 * i, across = std::sqrt(2.25 - z * z);
        points.points.push_back(narrow({across * std::cos(2.4 * i), across * std::sin(2.4 * i), z}));
    }
    const std::size_t rock = scene.add_shape(points);
    for (int j = 0; j < 12; ++j) {
        for (const DVec3 place : square(11, 4)) scene.add({rock, place + DVec3{0, 14.0 + 4 * j, 0}});
    }
    scene.script = [pillar](Engine& engine, int step) {
        engine.set_velocity(pillar, narrow(DVec3{-std::sin(step / 300.0), 0, std::cos(step / 300.0)} * 3.4));
    };
    return scene;
}

Scene sleepers() {
    Scene scene = on_ground(300);
    scene.sleep = true;
    for (int k = 0; k < 200; ++k) {
        for (int i = 0; i < 250; ++i) scene.add({Cube, {2.0 * i - 249, 0.5, 2.0 * k - 199}});
    }
    const std::size_t ball = scene.add_shape(Sphere{0.25F});
    for (int k = 0; k < 20; ++k) {
        for (int i = 0; i < 25; ++i, ++scene.late_bodies) {
            scene.add({.shape = ball,
                       .position = {20.0 * i - 240, 4 + std::sin(1.7 * (i + 25 * k)), 20.0 * k - 190},
                       .restitution = 0.9F});
        }
    }
    return scene;
}

Scene terrain() {
    const auto hills = [](double x, double z) { return 1.5 * std::sin(0.2 * x) * std::sin(0.15 * z); };
    Scene scene = with_lattice(on_hills(128, 1, hills), {20, 5, 3, 1.5, 3});
    scene.steps = 400;
    return scene;
}

Scene convex_vs_mesh() {
    Scene scene = on_hills(100, 3, [](double x, double z) { return 5 * std::sin(x / 6) * std::cos(z / 6); });
    scene.steps = 400, scene.sleep = true;
    const std::array shapes{scene.add_shape(Box{{0.5F, 0.75F, 1}}), std::size_t{Ball},
                            scene.add_shape(Capsule{{0, -0.75F, 0}, {0, 0.75F, 0}, 0.5F}),
                            scene.add_shape(Hull{{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}}})};
    for (DVec3 place : square(21, 7.5)) {
        place.y = 10;
        for (const std::size_t shape : shapes) scene.add({shape, place}), place.y += 2;
    }
    for (SceneBody& body : scene.bodies) body.friction = 0.5F, body.restitution = 0.6F;
    return scene;
}

Scene trees(double cell_size) {
    Scene scene = on_hills(static_cast<std::uint32_t>(std::lround(130 / cell_size)), cell_size, swell);
    scene.steps = 400, scene.sleep = true;
    Compound pieces;
    for (double radius = 0.75, top = 0.25; pieces.children.size() < 22; top += 1.5 + 2 * radius, radius *= 0.95)
        pieces.children.push_back({prism(6, radius, top, top + 1.5 + 2 * radius)});
    const std::size_t trunk = scene.add_shape(pieces);
    float spin = 0.25F;
    for (const double z : centered(30, 3)) {
        // It turns about its foot, which is 13 m below its centre of mass.
        scene.add({.shape = trunk,
                   .position = {0, 1, z},
                   .velocity = {-13 * spin, 0, 0},
                   .spin = {0, 0, spin},
                   .friction = 0.9F});
        spin = -std::copysign(std::abs(spin) + 1.0F / 120, spin);
    }
    return scene;
}

Scene logs() {
    Scene scene = on_hills(64, 1, swell);
    scene.steps = 1200, scene.sleep = true;
    Compound pieces;
    for (int i = 0; i < 4; ++i) pieces.children.push_back({prism(6, 0.2 * std::pow(0.95, i), i - 2, i - 1)});
    const std::size_t log = scene.add_shape(pieces);
    float n = 0;
    for (const double z : centered(8, 3.1)) {
        const Vec3 axis = normalized(Vec3{0.03F * n, 0, 1});
        scene.add({log, {0.7 * n++ - 3, 1.3, z}, Role::Dynamic, rotation_by(axis * (std::numbers::pi_v<float> / 2))});
    }
    return scene;
}

Scene crowd() {
    Scene scene = on_hills(100, 1, terraces);
    scene.steps = 480, scene.sleep = true;
    scene.ground = [](double, double) { return -0.1; };
    std::vector<DVec3> places = square(20, 3);
    std::erase_if(places, [](DVec3 place) { return std::abs(std::remainder(place.x, 16)) <= 1.4; });
    Dice dice(4);
    std::ranges::shuffle(places, dice.engine);
    const std::size_t crate = scene.add_shape(Box{splat(0.4F)});
    const std::size_t person = scene.add_shape(Capsule{{0, 0.3F, 0}, {0, 1.5F, 0}, 0.3F});
    constexpr std::size_t people = 200;
    for (std::size_t i = 0; i < people; ++i) scene.add({person, places[i] + DVec3{0, 0.4, 0}, Role::Character});
    for (std::size_t i = people; i < std::min<std::size_t>(350, places.size()); ++i) {
        for (const double y : {0.75, 1.55})
            scene.add({.shape = crate, .position = places[i] + DVec3{0, y, 0}, .mass = 20});
    }
    // Each takes a new heading every 2 s, and every other time turns back.
    scene.script = [dice, headings = std::vector<Vec3>(people)](Engine& engine, int step) mutable {
        for (std::size_t i = 0; i < people; ++i) {
            const int time = step - static_cast<int>(i % 30);
            if (time < 0 || time % 120 != 0) continue;
            const double speed = dice.between(1.5, 5), angle = dice.between(0, whole_turn);
            headings[i] = time % 240 == 0 ? narrow(DVec3{std::cos(angle), 0, std::sin(angle)} * speed) : -headings[i];
            engine.walk(1 + i, headings[i]);
        }
    };
    return scene;
}

Scene high_speed() {
    Scene scene = in_cell(30, 0.4F, 1);
    scene.steps = 60, scene.sleep = true;
    const Compound elbow{
        {{Capsule{{0, -0.5F, 0}, {0, 0.5F, 0}, 0.125F}, {0, 0.5F, 0}}, {Box{{0.5F, 0.125F, 0.125F}}, {0.5F, 0, 0}}}};
    const std::array shapes{std::size_t{Ball}, scene.add_shape(Box{{0.25F, 0.5F, 0.5F}}), scene.add_shape(elbow)};
    Dice dice(2);
    for (const double y : centered(10, 5.5)) {
        for (const DVec3 place : square(10, 5.5)) {
            scene.add({.shape = shapes[scene.bodies.size() % shapes.size()],
                       .position = place + DVec3{0, y, 0},
                       .rotation = dice.rotation(),
                       .velocity = dice.on_sphere(250),
                       .restitution = static_cast<float>(dice.between(0.9, 1)),
                       .bullet = true});
        }
    }
    return scene;
}

Scene bouncers() {
    Scene scene = in_cell(15, 1, 0);
    scene.steps = 240, scene.weightless = true;
    Dice dice(5);
    std::size_t count = 0;
    for (const double y : centered(13, 2.2)) {
        for (const DVec3 place : square(13, 2.2)) {
            if (count == 2000) return scene;
            scene.add({.shape = count++ % FirstOwnShape,
                       .position = place + DVec3{0, y, 0},
                       .velocity = dice.on_sphere(15),
                       .spin = dice.on_sphere(5),
                       .friction = 0,
                       .restitution = 1});
        }
    }
    return scene;
}

}  // namespace tumble::physics::bench
