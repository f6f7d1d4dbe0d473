#include "protocol/snapshot/v2/spaces.hpp"

namespace tumble::packed::v2 {
namespace {

// In 2^-24.
constexpr std::int64_t tan_of_eighth_pi = 6'949'350;
constexpr std::int64_t half_pi = 26'353'589;

constexpr std::int64_t max_turn = 1 << 25;

Quaternion widened(const Rotations::Point& q) { return {q[0], q[1], q[2], q[3]}; }

}  // namespace

Fine Rotations::coordinates(const Point& point, std::uint8_t largest) const {
    const std::int64_t per_unit = (std::int64_t{limit_} << 32) / tan_of_eighth_pi;
    const std::int64_t scale = (per_unit << 24) / (unit + std::abs(point[largest]));
    const std::int64_t signed_scale = point[largest] < 0 ? -scale : scale;
    return by_axis([&](std::size_t i) { return rounded(point[place_of(i, largest)] * signed_scale, 24); });
}

Rotations::Point Rotations::point(const GridPoint& grid) const {
    const Fine p = by_axis([&](std::size_t i) { return grid.steps[i] * tan_of_eighth_pi / limit_; });
    const std::int64_t scale = 2 * unit * unit / (unit + ((p[0] * p[0] + p[1] * p[1] + p[2] * p[2]) >> 24));
    Point q{};
    for (std::size_t i = 0; i < 3; ++i)
        q[place_of(i, grid.largest)] = static_cast<std::int32_t>(rounded(p[i] * scale, 24));
    q[grid.largest] = static_cast<std::int32_t>(scale - unit);
    return q;
}

Rotations::Point Rotations::moved(const Point& from, const Fine& by) const {
    const Fine d = by_axis([&](std::size_t i) { return clamped(by[i], max_turn); });
    // Below 2^52 this is exactly the integer square root.
    const auto length =
        static_cast<std::int64_t>(std::sqrt(static_cast<double>(d[0] * d[0] + d[1] * d[1] + d[2] * d[2])));
    if (length == 0) return from;
    // A quaternion and its negative are one rotation, so the half angle repeats after pi.
    const std::int64_t angle = ((length << (18 - bits_)) + half_pi) % (2 * half_pi) - half_pi;
    const std::int64_t square = angle * angle >> 24;
    const auto term = [&](std::int64_t inner, int divisor) { return unit - (square * inner >> 24) / divisor; };
    const std::int64_t sine = angle * term(term(term(term(unit, 72), 42), 20), 6) / length;
    const std::int64_t cosine = term(term(term(term(unit, 56), 30), 12), 2);
    const Quaternion q =
        product({rounded(d[0] * sine, 24), rounded(d[1] * sine, 24), rounded(d[2] * sine, 24), cosine}, widened(from));
    const auto component = [&](std::size_t i) { return static_cast<std::int32_t>(rounded(q[i], 24)); };
    return {component(0), component(1), component(2), component(3)};
}

Fine Rotations::between(const Point& from, const Point& to) const {
    const Quaternion turn = product(widened(to), {-from[0], -from[1], -from[2], from[3]});
    const std::int64_t w = std::abs(turn[3]) >> 24;
    // A Pade approximant of acos(w) / sqrt(1 - w^2).
    const std::int64_t scale = (19 * unit + 11 * w) * unit / (3 * ((unit + w) * (4 * unit + w) >> 24));
    const std::int64_t signed_scale = turn[3] < 0 ? -scale : scale;
    return by_axis([&](std::size_t i) { return rounded(rounded(turn[i], 24) * signed_scale, 42 - bits_); });
}

GridPoint Rotations::nearest(const std::array<float, 4>& rotation) const {
    const std::uint8_t left_out = largest_of(rotation);
    const double w = rotation[left_out];
    const double scale = std::copysign(static_cast<double>(limit_ * unit) / tan_of_eighth_pi / (1 + std::abs(w)), w);
    return {by_axis([&](std::size_t i) { return nearest_step(rotation[place_of(i, left_out)] * scale, limit_); }),
            left_out};
}

}  // namespace tumble::packed::v2
