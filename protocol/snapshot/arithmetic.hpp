#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

/// The arithmetic that both versions of the packed encoding use.
namespace tumble::packed {

using Quaternion = std::array<std::int64_t, 4>;

/// Rounds and clamps. NaN becomes 0.
inline std::int32_t nearest_step(double value, std::int32_t limit) {
    if (std::isnan(value)) return 0;
    return static_cast<std::int32_t>(std::clamp<double>(value, -limit, limit) + std::copysign(0.5, value));
}

/// Divides by 2^bits, to the nearest, with halves going up.
constexpr std::int64_t rounded(std::int64_t value, int bits) {
    return (value + (std::int64_t{1} << (bits - 1))) >> bits;
}

/// One step of a state's checksum.
constexpr std::uint32_t mixed(std::uint32_t hash, std::uint32_t value) {
    return (std::rotl(hash, 13) ^ value) * 0x9E3779B1U;
}

/// Where the i-th of the three smaller components lies in a quaternion.
constexpr std::size_t place_of(std::size_t i, std::size_t largest) { return i < largest ? i : i + 1; }

/// The index of the component with the greatest magnitude, or the lowest index of equals.
template <class Number>
std::uint8_t largest_of(const std::array<Number, 4>& q) {
    const auto found = std::ranges::max_element(q, {}, [](Number component) { return std::abs(component); });
    return static_cast<std::uint8_t>(found - q.begin());
}

template <class Number = std::int64_t>
constexpr std::array<Number, 4> product(const std::array<Number, 4>& a, const std::array<Number, 4>& b) {
    return {
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1], a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3], a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

}  // namespace tumble::packed
