#include "tests/bench/physics/quality.hpp"

#include <algorithm>

#include "server/physics/geometry.hpp"

namespace tumble::physics::bench {
namespace {

template <class Test>
double count_dynamic(const Scene& scene, const Engine& engine, const Test& test) {
    double count = 0;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        if (!scene.bodies[i].fixed && test(scene.bodies[i], engine.state(i).position)) ++count;
    }
    return count;
}

}  // namespace

void judge_stack(const Scene& scene, const Engine& engine, Figures& figures) {
    const DVec3 moved = engine.state(scene.bodies.size() - 1).position - scene.bodies.back().position;
    figures["drift"] = 1000 * std::hypot(moved.x, moved.z);
    figures["sink"] = -1000 * moved.y;
    figures["fallen"] =
        count_dynamic(scene, engine, [](const SceneBody& body, DVec3 at) { return length(at - body.position) > 0.5; });
}

void judge_pit(const Scene& scene, const Engine& engine, double half_size, Figures& figures) {
    figures["escaped"] += count_dynamic(scene, engine, [&](const SceneBody&, DVec3 at) {
        return std::abs(at.x) >= half_size || std::abs(at.z) >= half_size || at.y <= 0;
    });
}

void judge_terrain(const Scene& scene, const Engine& engine, Figures& figures) {
    figures["through"] = count_dynamic(scene, engine, [](const SceneBody&, DVec3 at) {
        return std::abs(at.x) <= 64 && std::abs(at.z) <= 64 && at.y < terrain_height(at.x, at.z);
    });
}

void judge_cars(const Scene& scene, const Engine& engine, Figures& figures) {
    double cars = 0, driven = 0, crashed = 0;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        if (!scene.bodies[i].is_car) continue;
        const BodyState state = engine.state(i);
        const double clearance = state.position.y - road_height(state.position.x, state.position.z);
        const bool upright = rotate(state.rotation, Vec3{0, 1, 0}).y > 0.9F;
        cars += 1, driven += state.position.z - scene.bodies[i].position.z;
        crashed += upright && clearance > 0.5 && clearance < 1.1 ? 0 : 1;
    }
    figures["crashed"] = crashed;
    figures["driven_metres"] = driven / cars;
}

void judge_overlap(const Scene& scene, const Engine& engine, Figures& figures) {
    constexpr double max_touch_distance = 1.74;  // No two mixed shapes touch from further apart.
    struct Placed {
        ShapeRef shape;
        Pose pose;
    };
    std::vector<ShapeRef> shapes;
    for (const ShapeDef& def : std::span(scene.shapes).first(FirstOwnShape)) shapes.push_back(make_shape(def).value());
    std::vector<Placed> bodies;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        const BodyState state = engine.state(i);
        if (!scene.bodies[i].fixed) bodies.push_back({shapes[scene.bodies[i].shape], {state.position, state.rotation}});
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

void judge_pins(const Scene& scene, const Engine& engine, Figures& figures) {
    const auto anchor_on = [&](std::size_t body, DVec3 anchor) {
        const SceneBody& start = scene.bodies[body];
        const BodyState now = engine.state(body);
        return now.position + rotate(now.rotation, unrotate(start.rotation, anchor - start.position));
    };
    double& largest = figures["joint_separation"];
    for (const Pin& pin : scene.pins) {
        const DVec3 other = pin.b ? anchor_on(*pin.b, pin.anchor) : pin.anchor;
        largest = std::max(largest, 1000 * length(anchor_on(pin.a, pin.anchor) - other));
    }
}

std::size_t count_awake(const Scene& scene, const Engine& engine, std::size_t bodies) {
    std::size_t awake = 0;
    for (std::size_t i = 0; i < bodies; ++i) awake += !scene.bodies[i].fixed && !engine.state(i).asleep ? 1 : 0;
    return awake;
}

}  // namespace tumble::physics::bench
