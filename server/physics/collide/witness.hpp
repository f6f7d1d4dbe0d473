#pragma once

#include <array>
#include <cstdint>
#include <tuple>

namespace tumble::physics {

/// The corners of two polytopes whose differences span the feature that was nearest when they were last tested. It
/// mostly still is in the next step (Cameron, "Enhancing GJK", 1997).
struct Witness {
    std::uint8_t count = 0;
    std::array<std::uint8_t, 3> a{}, b{};

    /// What the cache holds.
    static auto numbers(auto& v) { return std::tie(v.count, v.a, v.b); }
};

}  // namespace tumble::physics
