#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "server/physics/math/functions.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {

constexpr double gravity = 9.81;
constexpr float pi = std::numbers::pi_v<float>;
constexpr WorldSettings weightless{.gravity = {}};
constexpr WorldSettings sleepless{.sleep = false};

template <class T>
std::ostream& operator<<(std::ostream& out, Vector3<T> v) {
    return out << "(" << v.x << ", " << v.y << ", " << v.z << ")";
}

template <class T>
testing::AssertionResult near(Vector3<T> got, DVec3 want, double within) {
    if (length(DVec3{got.x, got.y, got.z} - want) <= within) return testing::AssertionSuccess();
    return testing::AssertionFailure() << got << " is not within " << within << " of " << want;
}

template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().field + ": " + result.error().problem);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

inline ShapeRef shape(const ShapeDef& def) { return must(make_shape(def)); }
inline ShapeRef ball(float radius) { return shape(Sphere{radius}); }
inline ShapeRef block(float x, float y, float z) { return shape(Box{{x, y, z}}); }
inline ShapeRef cube(float half) { return block(half, half, half); }

inline std::vector<Vec3> corners_of(Vec3 half) {
    std::vector<Vec3> corners;
    corners.reserve(8);
    for (int i = 0; i < 8; ++i)
        corners.push_back(scale(half, Vec3{i & 1 ? 1.0F : -1, i & 2 ? 1.0F : -1, i & 4 ? 1.0F : -1}));
    return corners;
}

struct NamedShape {
    std::string name;
    ShapeRef shape;
};

/// One of each kind of solid, all centred and 2 x `half` tall.
inline std::vector<NamedShape> solids(float half = 0.5F) {
    const Box side{{half / 2, half, half}};
    return {{"sphere", ball(half)},
            {"aabb", shape(Aabb{splat(half)})},
            {"box", cube(half)},
            {"capsule", shape(Capsule{{-0.6F * half, 0, 0}, {0.6F * half, 0, 0}, half})},
            {"cylinder", shape(Cylinder{half, half})},
            {"hull", shape(Hull{corners_of(splat(half))})},
            {"compound", shape(Compound{{{side, {-half / 2, 0, 0}}, {side, {half / 2, 0, 0}}}})}};
}

/// A square of cells around the origin, facing up.
template <class Height>
ShapeRef grid(std::uint32_t cells, float size, const Height& height) {
    Mesh mesh;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const float middle = static_cast<float>(cells) / 2;
            const float x = (static_cast<float>(column) - middle) * size, z = (static_cast<float>(row) - middle) * size;
            mesh.vertices.push_back({x, height(x, z), z});
            const std::uint32_t at = row * (cells + 1) + column, below = at + cells + 1;
            if (row < cells && column < cells)
                mesh.triangles.insert(mesh.triangles.end(), {{at, below, at + 1}, {at + 1, below, below + 1}});
        }
    }
    return shape(mesh);
}

inline ShapeRef flat_grid(std::uint32_t cells, float size) {
    return grid(cells, size, [](float, float) { return 0.0F; });
}

/// A world that keeps all its events.
class TestScene {
public:
    struct TimedEvent : Event {
        std::uint64_t tick;
    };

    explicit TestScene(const WorldSettings& settings = {}) : world(must(World::create(settings))) {}

    BodyId add(const BodyDef& def) { return must(world.add_body(def)); }
    JointId join(const JointDef& def) { return must(world.add_joint(def)); }

    BodyId fix(const ShapeRef& fixed, DVec3 position = {}, float friction = 0.6F) {
        return add({.shape = fixed, .motion = Motion::Static, .position = position, .friction = friction});
    }

    /// A slab whose top is y = 0.
    BodyId add_floor(float friction = 0.6F) { return fix(block(100, 1, 100), {0, -1, 0}, friction); }

    template <class Watch>
    void run(int ticks, const Watch& after_each) {
        for (int i = 0; i < ticks; ++i) {
            world.step();
            for (const Event& event : world.events()) events.push_back({event, world.tick()});
            after_each();
        }
    }

    void run(int ticks) {
        run(ticks, [] {});
    }

    BodyState operator[](BodyId body) const { return world.state(body); }

    [[nodiscard]] std::vector<TimedEvent> all(EventKind kind) const {
        std::vector<TimedEvent> found;
        std::ranges::copy_if(events, std::back_inserter(found), [&](const Event& event) { return event.kind == kind; });
        return found;
    }

    [[nodiscard]] std::vector<EventKind> kinds() const {
        std::vector<EventKind> found;
        std::ranges::transform(events, std::back_inserter(found), &Event::kind);
        return found;
    }

    World world;
    std::vector<TimedEvent> events;
};

}  // namespace tumble::physics
