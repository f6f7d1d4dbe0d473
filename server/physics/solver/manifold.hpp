#pragma once

#include <array>
#include <tuple>

#include "server/physics/math/vector.hpp"
#include "server/physics/support/pool.hpp"

namespace tumble::physics {

/// Up to four contact points that share a normal, with the forces they bore in the last step.
/// It has the world's axes. The solver reads and writes it four floats at a time, in the groups shown.
struct Manifold {
    static constexpr std::size_t max_points = 4;

    Vec3 normal;  ///< From a to b.
    float friction = 0;

    Vec3 center_a;  ///< The centre of mass, in the frame of the points.
    float restitution = 0;

    Vec3 center_b;
    float point_count = 0;

    std::array<Vec3, 4> points;

    std::array<float, 4> separations{};  ///< In metres. The solver updates them at the end of its step.

    std::array<float, 4> forces{};  ///< Along the normal, N.

    Vec3 friction_force;
    float twist_torque = 0;

    float impulse = 0;         ///< Along the normal in the last step, N s.
    float min_separation = 0;  ///< The smallest of `separations`.
    float load = 0;            ///< The sum of `forces`.
    float approach = 0;        ///< The speed of an impact in this step, m/s.

    float curvature = 0;           ///< How far the normal recently rotated per distance that the pair moved, rad/m.
    Index next = no_index;         ///< The contact's next manifold.
    bool speculative = false;      ///< The bodies do not touch yet, but are about to collide.
    bool had_hard_impact = false;  ///< Its forces may come from a hard impact, and must not be used as a warm start.
    bool special_surface = false;  ///< The members below are in use.

    Vec3 belt_velocity;     ///< How b's surface moves relative to a's, besides with the bodies.
    float rolling_arm = 0;  ///< The largest torque against rolling for each newton of load, m.

    Vec3 rolling_torque;
    float unused = 0;

    /// What the cache holds.
    static auto numbers(auto& v) {
        return std::tie(v.normal, v.friction, v.center_a, v.restitution, v.center_b, v.point_count, v.points,
                        v.separations, v.forces, v.friction_force, v.twist_torque, v.impulse, v.min_separation, v.load,
                        v.approach, v.curvature, v.speculative, v.had_hard_impact, v.special_surface, v.belt_velocity,
                        v.rolling_arm, v.rolling_torque);
    }

    [[nodiscard]] std::size_t size() const { return static_cast<unsigned>(point_count); }

    /// How many points it has fewer than the maximum. Manifolds of one kind fill SIMD batches best.
    [[nodiscard]] std::uint8_t kind() const { return static_cast<std::uint8_t>(max_points - size()); }

    void forget_forces() {
        separations = forces = {};
        friction_force = rolling_torque = {};
        twist_torque = impulse = min_separation = load = 0;
    }
};

}  // namespace tumble::physics
