#pragma once

#include <cmath>

#include "tests/host/rig.hpp"

namespace tumble::test {

inline constexpr LinkConditions lossy_link{.round_trip = 150ms, .loss = 0.05};

/// 1.8 m tall, with its origin at its feet.
inline BodyDef walker(std::string name, Vec3 position = {}) {
    return {.name = std::move(name),
            .shape = Capsule{{0, 0.3, 0}, {0, 1.5, 0}, 0.3},
            .position = position,
            .character = Character{}};
}

inline double apart(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

}  // namespace tumble::test
