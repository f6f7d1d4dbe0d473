#pragma once

#include "protocol/snapshot/arithmetic.hpp"
#include "protocol/snapshot/packed_state.hpp"

/// Version 2 of the packed encoding. docs/packed.md specifies it. No integer here needs more than 53 bits.
namespace tumble::packed::v2 {

/// Three numbers in 256ths of a step.
using Fine = std::array<std::int64_t, 3>;
inline constexpr int fine_bits = 8;

constexpr std::int64_t clamped(std::int64_t value, std::int64_t limit) { return std::clamp(value, -limit, limit); }

/// The array of what `component` gives for each axis.
constexpr auto by_axis(auto component) {
    return std::array{component(std::size_t{0}), component(std::size_t{1}), component(std::size_t{2})};
}

/// A position or a rotation in whole steps.
struct GridPoint {
    Triple steps{};
    std::uint8_t largest = 3;  ///< Of a rotation: the quaternion's component that is left out.
    bool operator==(const GridPoint&) const = default;
};

// A body moves in two spaces, which are coded in the same way. In each, a displacement is a Fine.

struct Positions {
    using Point = Fine;
    static constexpr std::size_t index = 0;
    static constexpr int rate_shift = 5;  ///< The unit of a position's Track::rate is 2^5 fine units a tick.

    [[nodiscard]] static std::int32_t limit() { return max_position; }
    [[nodiscard]] static Fine coordinates(const Point& point, std::uint8_t /*largest*/) { return point; }

    [[nodiscard]] static Point point(const GridPoint& grid) {
        return by_axis([&](std::size_t i) { return std::int64_t{grid.steps[i]} << fine_bits; });
    }

    [[nodiscard]] static Point moved(const Point& from, const Fine& by) {
        return by_axis(
            [&](std::size_t i) { return clamped(from[i] + by[i], std::int64_t{max_position} << fine_bits); });
    }

    [[nodiscard]] static Fine between(const Point& from, const Point& to) {
        return by_axis([&](std::size_t i) { return clamped(to[i] - from[i], 1 << 29); });
    }
};

/// The grid is of modified Rodrigues parameters. Its cells are cubes of nearly one size, so fewer of them keep to a
/// given error than of a quaternion's own components. A displacement is a rotation vector, in steps of 2^(3 - bits)
/// radians.
class Rotations {
public:
    using Point = std::array<std::int32_t, 4>;  ///< A quaternion, in which `unit` stands for 1.
    static constexpr std::size_t index = 1;
    static constexpr int rate_shift = 2;  ///< The unit of a rotation's Track::rate is 2^2 fine units a tick.
    static constexpr std::int64_t unit = 1 << 24;

    explicit Rotations(const Format& format)
        : bits_(format.component_bits), limit_(577 * format.max_component() / 1024 + 1) {}

    /// How many steps make a quarter turn.
    [[nodiscard]] std::int32_t limit() const { return limit_; }

    /// Where a rotation lies on the grid that leaves out the quaternion's component `largest`.
    [[nodiscard]] Fine coordinates(const Point& point, std::uint8_t largest) const;
    [[nodiscard]] Point point(const GridPoint& grid) const;
    [[nodiscard]] Point moved(const Point& from, const Fine& by) const;
    [[nodiscard]] Fine between(const Point& from, const Point& to) const;

    /// The nearest to a unit quaternion. NaN counts as 0.
    [[nodiscard]] GridPoint nearest(const std::array<float, 4>& rotation) const;

private:
    int bits_;
    std::int32_t limit_;
};

}  // namespace tumble::packed::v2
