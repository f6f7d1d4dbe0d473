#include "tests/bench/physics/quality.hpp"

#include <algorithm>

#include "server/physics/geometry.hpp"
#include "server/physics/shapes/shape.hpp"

namespace tumble::physics::bench {
namespace {

bool is_judged(const Scene& scene, const SceneBody& body) {
    return body.role != Role::Static && body.role != Role::Kinematic && body.exists_in(scene.steps - 1);
}

template <class Test>
double count_dynamic(const Scene& scene, const Engine& engine, const Test& test) {
    double count = 0;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        if (is_judged(scene, scene.bodies[i]) && test(scene.bodies[i], engine.state(i))) ++count;
    }
    return count;
}

std::vector<ShapeRef> shapes_of(const Scene& scene) {
    std::vector<ShapeRef> shapes;
    shapes.reserve(scene.shapes.size());
    for (const ShapeDef& def : scene.shapes) shapes.push_back(make_shape(def).value());
    return shapes;
}

}  // namespace

void judge_stack(const Scene& scene, const Engine& engine, Figures& figures) {
    const DVec3 moved = engine.state(scene.bodies.size() - 1).position - scene.bodies.back().position;
    figures["drift"] = 1000 * std::hypot(moved.x, moved.z);
    figures["sink"] = -1000 * moved.y;
    figures["fallen"] = count_dynamic(scene, engine, [](const SceneBody& body, const BodyState& now) {
        return length(now.position - body.position) > 0.5;
    });
}

void judge_escapes(const Scene& scene, const Engine& engine, Figures& figures) {
    const std::vector<ShapeRef> shapes = shapes_of(scene);
    figures["escaped"] += count_dynamic(scene, engine, [&](const SceneBody& body, const BodyState& now) {
        const DVec3 at = now.position + widen(rotate(now.rotation, shapes[body.shape]->center));
        const double height = scene.ground == nullptr ? std::abs(at.y) : 0;
        if (std::max({std::abs(at.x), std::abs(at.z), height}) >= scene.half_size) return scene.has_walls;
        return scene.ground != nullptr && at.y < scene.ground(at.x, at.z) - 0.1;
    });
}

void judge_energy(const Scene& scene, const Engine& engine, Figures& figures) {
    const std::vector<ShapeRef> shapes = shapes_of(scene);
    double before = 0, after = 0;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        const SceneBody& body = scene.bodies[i];
        const Shape& shape = *shapes[body.shape];
        const auto energy = [&](Quat rotation, DVec3 velocity, Vec3 spin) {
            const Vec3 own = unrotate(rotation * shape.principal_axes, spin);
            return shape.volume * (length_squared(velocity) + dot(scale(own, own), shape.moments));
        };
        const BodyState now = engine.state(i);
        before += energy(body.rotation, widen(body.velocity), body.spin);
        after += energy(now.rotation, now.velocity, now.angular_velocity);
    }
    figures["energy_percent"] = 100 * after / before;
}

void judge_cars(const Scene& scene, const Engine& engine, Figures& figures) {
    double cars = 0, driven = 0, crashed = 0;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        if (scene.bodies[i].role != Role::Car) continue;
        const BodyState state = engine.state(i);
        const double clearance = state.position.y - scene.ground(state.position.x, state.position.z);
        const bool upright = rotate(state.rotation, Vec3{0, 1, 0}).y > 0.9F;
        cars += 1, driven += state.position.z - scene.bodies[i].position.z;
        crashed += upright && clearance > 0.5 && clearance < 1.1 ? 0 : 1;
    }
    figures["crashed"] = crashed;
    figures["driven_metres"] = driven / cars;
}

void judge_overlap(const Scene& scene, const Engine& engine, Figures& figures) {
    constexpr double max_touch_distance = 1.74;  // No two shapes of about a metre touch from further apart.
    struct Placed {
        ShapeRef shape;
        Pose pose;
    };
    const std::vector<ShapeRef> shapes = shapes_of(scene);
    std::vector<Placed> bodies;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        const BodyState state = engine.state(i);
        if (is_judged(scene, scene.bodies[i]))
            bodies.push_back({shapes[scene.bodies[i].shape], {state.position, state.rotation}});
    }
    std::ranges::sort(bodies, {}, [](const Placed& body) { return body.pose.position.x; });

    double deepest = 0, sum = 0, count = 0;
    for (auto a = bodies.begin(); a != bodies.end(); ++a) {
        for (auto b = a + 1; b != bodies.end() && b->pose.position.x < a->pose.position.x + max_touch_distance; ++b) {
            if (length(b->pose.position - a->pose.position) > max_touch_distance) continue;
            const double depth = -closest_points(*a->shape, a->pose, *b->shape, b->pose)->distance;
            if (depth > 0) deepest = std::max(deepest, depth), sum += depth, ++count;
        }
    }
    figures["deepest"] = 1000 * deepest;
    figures["mean_overlap"] = 1000 * sum / std::max(count, 1.0);
}

double widest_joint_gap(const Scene& scene, const Engine& engine, int step) {
    const auto anchor_on = [&](std::size_t body, DVec3 anchor) {
        const SceneBody& start = scene.bodies[body];
        const BodyState now = engine.state(body);
        return now.position + rotate(now.rotation, unrotate(start.rotation, anchor - start.position));
    };
    double widest = 0;
    for (const SceneJoint& joint : scene.joints) {
        if (!scene.bodies[joint.a].exists_in(step)) continue;
        const DVec3 other = joint.b ? anchor_on(*joint.b, joint.anchor()) : joint.anchor();
        widest = std::max(widest, 1000 * length(anchor_on(joint.a, joint.anchor()) - other));
    }
    return widest;
}

std::size_t count_awake(const Scene& scene, const Engine& engine, std::size_t bodies) {
    std::size_t awake = 0;
    for (std::size_t i = 0; i < bodies; ++i)
        awake += is_judged(scene, scene.bodies[i]) && !engine.state(i).asleep ? 1 : 0;
    return awake;
}

}  // namespace tumble::physics::bench
