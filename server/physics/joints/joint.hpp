#pragma once

#include <array>
#include <cstdint>
#include <tuple>

#include "server/physics/solver/joint_constraint.hpp"
#include "server/physics/support/pool.hpp"

namespace tumble::physics {

struct Joint {
    /// Where the joint attaches to a body, in the body's axes and relative to its centre of mass. For the world it is
    /// in world space.
    struct End {
        Index body = no_index;
        Index next = no_index;  ///< In the body's list of joints.
        DVec3 anchor;
        Quat frame;
    };

    End a, b;
    float break_force = 0, break_torque = 0;
    std::uint32_t generation = 0;
    std::uint64_t measured_in = ~std::uint64_t{0};  ///< The tick that `constraint.transmitted_impulse` belongs to.
    bool alive = false;
    bool acts = true;      ///< Both its bodies are enabled, and it can move one of them.
    bool collide = false;  ///< It lets its bodies collide.
    DVec3 place;           ///< Where a's anchor was when the last solve of the intact joint began.
    JointConstraint constraint;

    /// What the cache holds.
    static auto numbers(auto& v) {
        auto& c = v.constraint;
        return std::tie(c.lock_forces, c.freedoms, c.extension, c.transmitted_impulse, c.transmitted_angular_impulse);
    }

    [[nodiscard]] const End& end_on(Index body) const { return a.body == body ? a : b; }
    End& end_on(Index body) { return a.body == body ? a : b; }
    /// The joint's other body, or `no_index` for the world.
    [[nodiscard]] Index other(Index body) const { return a.body == body ? b.body : a.body; }
};

}  // namespace tumble::physics
