#pragma once

#include <cstdint>
#include <numbers>
#include <random>

#include "server/physics/math/functions.hpp"

namespace tumble::physics {

/// A seeded random generator. It avoids the standard distributions, whose output differs between libraries.
class Rng {
public:
    explicit Rng(std::uint32_t seed) : engine_(seed) {}

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) / (1 << 24); }
    float magnitude(float low, float high) {
        return static_cast<float>(exponential(between(low, high) * std::numbers::ln10));
    }
    bool one_in(std::uint32_t count) { return engine_() % count == 0; }
    Vec3 vector(float size) { return {between(-size, size), between(-size, size), between(-size, size)}; }
    Quat rotation() { return rotation_by(vector(3)); }

    template <class List>
    auto pick(const List& list) {
        return list[engine_() % list.size()];
    }

private:
    std::mt19937 engine_;
};

}  // namespace tumble::physics
