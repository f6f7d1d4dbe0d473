// The scenes with joints or wheels. Several restate, smaller, a benchmark of Box3D or of Jolt's PerformanceTest.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "server/physics/math/functions.hpp"
#include "tests/bench/physics/engine.hpp"
#include "tests/bench/physics/scenes.hpp"

namespace tumble::physics::bench {
namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;

/// Adds ragdolls of 13 capsules and 12 joints, and about 60 kg.
class RagdollMaker {
public:
    explicit RagdollMaker(Scene& scene) : scene_(scene) {
        const auto ball = [](DVec3 anchor, Vec3 axis, float cone, float twist) {
            return BallJoint{anchor, axis, cone, Range{-twist, twist}};
        };
        const auto hinge = [](DVec3 anchor, Vec3 axis) { return HingeJoint{anchor, axis, Range{-0.1F, 2}}; };
        const Vec3 up{0, 1, 0};
        const std::size_t hips = part({}, {0.07F, 0, 0}, 0.11F, 0, {});
        const std::size_t belly = part({0, 0.18, 0}, {0.06F, 0, 0}, 0.1F, hips, ball({0, 0.09, 0}, up, 0.45F, 0.25F));
        const std::size_t chest = part({0, 0.38, 0}, {0.08F, 0, 0}, 0.12F, belly, ball({0, 0.28, 0}, up, 0.45F, 0.25F));
        const std::size_t neck = part({0, 0.55, 0}, up * 0.02F, 0.05F, chest, ball({0, 0.51, 0}, up, 0.5F, 0.25F));
        part({0, 0.72, 0}, up * 0.02F, 0.1F, neck, ball({0, 0.61, 0}, up, 0.3F, 0.25F));
        for (const float s : {-1.0F, 1.0F}) {
            const std::size_t thigh =
                part({0.1 * s, -0.28, 0}, up * 0.12F, 0.075F, hips, ball({0.1 * s, -0.07, 0}, -up, 0.9F, 0.4F));
            part({0.1 * s, -0.69, 0}, up * 0.16F, 0.06F, thigh, hinge({0.1 * s, -0.47, 0}, {1, 0, 0}));
            const std::size_t arm =
                part({0.37 * s, 0.43, 0}, {0.1F, 0, 0}, 0.05F, chest, ball({0.21 * s, 0.43, 0}, {s, 0, 0}, 1.1F, 0.3F));
            part({0.68 * s, 0.43, 0}, {0.12F, 0, 0}, 0.04F, arm, hinge({0.51 * s, 0.43, 0}, {0, -s, 0}));
        }
    }

    /// `hips` gives the pose and the lifetime.
    void add(const SceneBody& hips) {
        const std::size_t first = scene_.bodies.size();
        for (const Part& own : parts_) {
            SceneBody body = hips;
            body.shape = own.shape, body.position += rotate(hips.rotation, own.center);
            const std::size_t index = scene_.add(body);
            if (index == first) continue;
            SceneJoint joint{own.joint, index, first + own.parent};
            std::visit(
                [&](auto& type) {
                    type.anchor = hips.position + rotate(hips.rotation, type.anchor);
                    type.axis = rotate(hips.rotation, *std::optional<Vec3>(type.axis));
                },
                joint.type);
            scene_.joints.push_back(joint);
        }
    }

private:
    struct Part {
        std::size_t shape;
        DVec3 center;
        std::size_t parent;
        decltype(SceneJoint::type) joint;
    };

    std::size_t part(DVec3 center, Vec3 half, float radius, std::size_t parent, const decltype(Part::joint)& joint) {
        parts_.push_back({scene_.add_shape(Capsule{-half, half, radius}), center, parent, joint});
        return parts_.size() - 1;
    }

    Scene& scene_;
    std::vector<Part> parts_;
};

/// An upright ring around the origin.
Mesh ring() {
    constexpr std::uint32_t count = 16;
    Mesh mesh;
    for (std::uint32_t i = 0; i < count; ++i) {
        for (std::uint32_t j = 0; j < count; ++j) {
            const double around = 2 * std::numbers::pi * i / count, across = 2 * std::numbers::pi * j / count;
            const double radius = 3.75 + std::cos(across);
            mesh.vertices.push_back(narrow({radius * std::cos(around), radius * std::sin(around), std::sin(across)}));
            const auto at = [&](std::uint32_t di, std::uint32_t dj) {
                return (i + di) % count * count + (j + dj) % count;
            };
            mesh.triangles.insert(mesh.triangles.end(),
                                  {{at(0, 0), at(1, 0), at(1, 1)}, {at(0, 0), at(1, 1), at(0, 1)}});
        }
    }
    return mesh;
}

/// Adds cars of seven bodies: a chassis, two steered knuckles, and four wheels of which the rear two are driven.
class JointedCarMaker {
public:
    JointedCarMaker(Scene& scene, const ShapeDef& wheel)
        : scene_(scene),
          chassis_(scene.add_shape(Box{{0.8F, 0.25F, 2}})),
          knuckle_(scene.add_shape(Box{splat(0.15F)})),
          wheel_(scene.add_shape(wheel)) {}

    /// Returns the steering joints.
    std::array<std::size_t, 2> add(DVec3 origin, Vec3 velocity = {}) {
        const std::size_t chassis =
            scene_.add({.shape = chassis_, .position = origin + DVec3{0, 0.2, 0}, .velocity = velocity, .mass = 1200});
        const auto add_wheel = [&](DVec3 hub, std::size_t parent, std::optional<Motor> motor) {
            const std::size_t wheel = scene_.add({.shape = wheel_,
                                                  .position = hub,
                                                  .rotation = rotation_by({0, 0, quarter_turn}),
                                                  .velocity = velocity,
                                                  .mass = 25,
                                                  .friction = 1.2F});
            scene_.joints.push_back({HingeJoint{hub, {1, 0, 0}, {}, motor}, wheel, parent});
        };
        std::array<std::size_t, 2> steering{};
        for (const std::size_t side : {0, 1}) {
            const DVec3 front = origin + DVec3{side == 0 ? -1.2 : 1.2, 0, 1.4};
            const std::size_t knuckle =
                scene_.add({.shape = knuckle_, .position = front, .velocity = velocity, .mass = 20});
            steering[side] = scene_.joints.size();
            scene_.joints.push_back(
                {HingeJoint{front, {0, 1, 0}, Range{-0.3F, 0.3F}, Motor{0, 3000}}, knuckle, chassis});
            add_wheel(front, knuckle, {});
            add_wheel(front - DVec3{0, 0, 2.8}, chassis, Motor{25, 600});
        }
        return steering;
    }

private:
    Scene& scene_;
    std::size_t chassis_, knuckle_, wheel_;
};

}  // namespace

Scene chains() {
    Scene scene;
    scene.ground = nullptr;
    const std::size_t link = scene.add_shape(Capsule{{0, -0.15F, 0}, {0, 0.15F, 0}, 0.1F});
    for (const double z : centered(100, 1)) {
        for (int i = 0; i < 30; ++i) {
            const std::size_t index =
                scene.add({link, {0.25 + 0.5 * i, 20, z}, Role::Dynamic, rotation_by({0, 0, -quarter_turn})});
            scene.joints.push_back(
                {BallJoint{{0.5 * i, 20, z}}, index, i > 0 ? std::optional(index - 1) : std::nullopt});
        }
    }
    return scene;
}

Scene joint_grid() {
    constexpr std::size_t side = 60;
    Scene scene;
    scene.steps = 100, scene.ground = nullptr;
    const std::size_t knot = scene.add_shape(Sphere{0.4F});
    for (std::size_t i = 0; i < side; ++i) {
        for (std::size_t j = 0; j < side; ++j) {
            const DVec3 place{static_cast<double>(i), -static_cast<double>(j), 0};
            const std::size_t index = scene.add(
                {.shape = knot, .position = place, .role = j > 0 ? Role::Dynamic : Role::Static, .collides = false});
            if (j > 0) scene.joints.push_back({BallJoint{place + DVec3{0, 0.5, 0}}, index, index - 1});
            if (j > 0 && i > 0) scene.joints.push_back({BallJoint{place - DVec3{0.5, 0, 0}}, index, index - side});
        }
    }
    return scene;
}

Scene ragdolls(int side, int height) {
    Scene scene = on_hills(60, 1, [](double x, double z) { return 0.6 * std::sin(0.5 * x) * std::cos(0.4 * z); });
    scene.steps = 240, scene.sleep = true;
    RagdollMaker maker(scene);
    for (const DVec3 place : square(side, 4)) {
        for (int j = 0; j < height; ++j) {
            const Quat lying = rotation_by(narrow({std::cos(j), 0, std::sin(j)}) * quarter_turn);
            maker.add({.position = place + DVec3{0, 1.5 + 0.6 * j, 0}, .rotation = lying});
        }
    }
    return scene;
}

Scene rain() {
    constexpr int interval = 48, rows = 5;
    Scene scene;
    scene.steps = 400, scene.sleep = true, scene.half_size = 37;
    const std::size_t tile = scene.add_shape(grid_mesh(8, 15.0 / 8, scene.ground)), hoop = scene.add_shape(ring());
    const std::vector<double> columns = centered(rows, 15);
    for (const double x : columns) {
        for (const double z : centered(6, 15))
            scene.add({tile, {x, 0, z}, Role::Static}), scene.add({hoop, {x, 0, z}, Role::Static});
    }
    RagdollMaker maker(scene);
    for (int drop = 0; drop * interval < scene.steps; ++drop) {
        for (const double z : centered(6, 15)) {
            for (int i = 0; i < 3; ++i) {
                maker.add({.position = {columns[static_cast<std::size_t>(drop % rows)] + 0.75 * i, 21, z},
                           .rotation = rotation_by({0, 1.4F, 0}),
                           .first_step = drop * interval,
                           .last_step = (drop + rows) * interval});
            }
        }
    }
    return scene;
}

Scene cars() {
    Scene scene = on_hills(128, 2, [](double x, double z) { return 0.8 * std::sin(0.1 * x) * std::sin(0.13 * z); });
    scene.steps = 600, scene.sleep = true;
    JointedCarMaker maker(scene, Cylinder{0.4F, 0.12F});
    std::vector<std::array<std::size_t, 2>> steering;
    for (const DVec3 place : square(8, 12))
        steering.push_back(maker.add(place + DVec3{0, scene.ground(place.x, place.z - 30) + 0.7, -30}));
    scene.script = [steering](Engine& engine, int step) {
        const auto car = static_cast<std::size_t>(step % 90);
        if (car >= steering.size()) return;
        const auto speed = static_cast<float>(0.15 * std::sin(step + step % 90));
        for (const std::size_t joint : steering[car]) engine.set_motor(joint, {speed, 3000});
    };
    return scene;
}

Scene car_into_boxes() {
    Scene scene = on_ground();
    scene.steps = 150;
    const std::size_t box = scene.add_shape(Box{splat(0.15F)});
    for (int j = 0; j < 5; ++j) {
        for (const DVec3 place : square(14, 0.3))
            scene.add({.shape = box, .position = place + DVec3{0, 0.15 + 0.3 * j, 0}, .mass = 0.5F});
    }
    JointedCarMaker(scene, Sphere{0.38F}).add({0, 0.4, -8}, {0, 0, 6});
    return scene;
}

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
    Scene scene = on_hills(400, 1, [](double x, double z) { return 0.5 * std::sin(0.2 * x) * std::sin(0.15 * z); });
    scene.steps = 600;
    const std::size_t chassis = scene.add_shape(Box{{0.9F, 0.2F, 2}});
    for (const DVec3 place : square(16, 16)) {
        const double z = place.z - 60;
        scene.add({.shape = chassis,
                   .position = {place.x, scene.ground(place.x, z) + 1, z},
                   .role = Role::Car,
                   .mass = 1500});
    }
    // Each car holds 12 m/s, and weaves to either side of its lane every four seconds.
    scene.script = [count = scene.bodies.size()](Engine& engine, int step) {
        for (std::size_t index = 1; index < count; ++index) {
            const BodyState state = engine.state(index);
            const Vec3 forward = rotate(state.rotation, Vec3{0, 0, 1});
            const double wanted = 0.15 * std::sin(step * std::numbers::pi / 120 + static_cast<double>(index));
            engine.drive(index, static_cast<float>(std::clamp((12 - length(state.velocity)) / 4, 0.0, 0.5)),
                         static_cast<float>(std::clamp(2 * (wanted - forward.x), -1.0, 1.0)));
        }
    };
    return scene;
}

}  // namespace tumble::physics::bench
