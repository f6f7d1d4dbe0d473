#pragma once

#include <numbers>
#include <ostream>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include "server/physics/geometry.hpp"
#include "server/physics/math/functions.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {

template <class T>
std::ostream& operator<<(std::ostream& out, Vector3<T> v) {
    return out << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

MATCHER_P4(is_at, x, y, z, tolerance, "") { return length(DVec3{arg.x - x, arg.y - y, arg.z - z}) <= tolerance; }

constexpr float degree = std::numbers::pi_v<float> / 180;

inline ShapeRef shape_of(const ShapeDef& def) { return make_shape(def).value(); }

inline BodyId add_static(World& world, const ShapeDef& def, DVec3 position = {}, Quat rotation = {}) {
    return world
        .add_body({.shape = shape_of(def), .motion = Motion::Static, .position = position, .rotation = rotation})
        .value();
}

inline std::vector<Vec3> corners_of(Vec3 half) {
    std::vector<Vec3> corners;
    corners.reserve(8);
    for (int i = 0; i < 8; ++i) corners.push_back(scale(half, {i & 1 ? 1.F : -1, i & 2 ? 1.F : -1, i & 4 ? 1.F : -1}));
    return corners;
}

/// The surface swept by an outline in XY along Z from -4 to 4, in strips 0.5 m wide.
inline Mesh extruded(const std::vector<Vec3>& outline) {
    constexpr std::uint32_t across = 17;
    Mesh mesh;
    for (const Vec3 point : outline) {
        for (std::uint32_t k = 0; k < across; ++k) {
            const auto i = static_cast<std::uint32_t>(mesh.vertices.size());
            mesh.vertices.push_back({point.x, point.y, static_cast<float>(k) / 2 - 4});
            if (k == 0 || i < across) continue;
            mesh.triangles.push_back({i, i - 1, i - across});
            mesh.triangles.push_back({i - 1, i - across - 1, i - across});
        }
    }
    return mesh;
}

/// A seeded random generator that gives the same numbers with every standard library.
class Rng {
public:
    explicit Rng(std::uint32_t seed) : engine_(seed) {}

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) / (1 << 24); }
    std::uint32_t below(std::size_t count) { return engine_() % count; }
    Vec3 within(float half) { return {between(-half, half), between(-half, half), between(-half, half)}; }
    Vec3 direction() { return normalized(within(1)); }

    /// One in four is along the axes, where edges and faces are exactly parallel.
    Quat rotation() {
        if (below(4) != 0) return rotation_by(within(3));
        Vec3 turn;
        turn[static_cast<int>(below(3))] = 90 * degree;
        return rotation_by(turn * static_cast<float>(below(2)));
    }

    static constexpr int convex_kinds = 5;

    /// Kinds 0 to 4 are convex shapes with a bounding radius of about `size`. Kind 5 is a compound.
    ShapeDef solid(int kind, float size) {
        const Vec3 half = Vec3{between(0.3F, 1), between(0.3F, 1), between(0.3F, 1)} * size;
        switch (kind) {
            case 0: return Sphere{half.x};
            case 1: return Capsule{{0, -half.y, 0}, {0, half.y, 0}, half.x / 2};
            case 2: return Box{half};
            case 3: return Cylinder{half.x, half.y};
            case 4: {
                Hull hull{corners_of(half / 2)};
                for (int i = 0; i < 6; ++i) hull.points.push_back(within(size));
                return hull;
            }
            default:
                return Compound{
                    {{solid(2, size / 2), half / 2, rotation()}, {solid(1, size / 2), -half / 2, rotation()}}};
        }
    }

private:
    std::mt19937 engine_;
};

}  // namespace tumble::physics
