#pragma once

#include <array>
#include <cstdint>

#include "server/physics/solver/linkage.hpp"
#include "server/physics/support/pool.hpp"

namespace tumble::physics {

struct Joint {
    /// Where the joint sits on a body, from its centre of mass and in its axes. For the world, in world space.
    struct End {
        Index body = no_index;
        Index next = no_index;  ///< In the body's list of joints.
        DVec3 anchor;
        Quat frame;
    };

    End a, b;
    float break_force = 0;
    std::uint32_t generation = 0;
    std::uint64_t measured_in = ~std::uint64_t{0};  ///< The tick that its linkage's `passed_on` is for.
    bool alive = false;
    Linkage linkage;

    [[nodiscard]] const End& end_on(Index body) const { return a.body == body ? a : b; }
    End& end_on(Index body) { return a.body == body ? a : b; }
    /// None for the world.
    [[nodiscard]] Index other(Index body) const { return a.body == body ? b.body : a.body; }
};

}  // namespace tumble::physics
