#pragma once

#include "server/physics/math/rotation.hpp"

namespace tumble::physics {

/// Stands in for infinity where sums and products must stay finite.
constexpr float far_away = 1e9F;

/// An axis-aligned box. The default one is empty.
struct Bounds {
    Vec3 low = splat(4 * far_away);
    Vec3 high = splat(-4 * far_away);

    [[nodiscard]] constexpr Vec3 center() const { return (low + high) * 0.5F; }
    [[nodiscard]] constexpr Vec3 half_size() const { return (high - low) * 0.5F; }
    constexpr bool operator==(const Bounds&) const = default;
};

constexpr Bounds bounds_around(Vec3 center, Vec3 half_size) { return {center - half_size, center + half_size}; }
constexpr Bounds merged(const Bounds& a, const Bounds& b) { return {min(a.low, b.low), max(a.high, b.high)}; }
constexpr Bounds merged(const Bounds& a, Vec3 point) { return {min(a.low, point), max(a.high, point)}; }
constexpr Bounds grown(const Bounds& b, float margin) { return {b.low - splat(margin), b.high + splat(margin)}; }
constexpr Bounds swept(const Bounds& b, Vec3 move) { return {b.low + min(move, {}), b.high + max(move, {})}; }

/// Touching counts.
constexpr bool overlaps(const Bounds& a, const Bounds& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

constexpr bool encloses(const Bounds& outer, const Bounds& inner) {
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           inner.high.x <= outer.high.x && inner.high.y <= outer.high.y && inner.high.z <= outer.high.z;
}

/// Half of the surface area, which is proportional to the chance that a query meets the box.
constexpr float half_area(const Bounds& b) {
    const Vec3 size = b.high - b.low;
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// The half size of the bounds of a box with these axes.
inline Vec3 turned_half_size(const Mat3& axes, Vec3 half_size) {
    return abs(axes.x) * half_size.x + abs(axes.y) * half_size.y + abs(axes.z) * half_size.z;
}

/// The bounds of a rotated box, rounded outward.
inline Bounds turned(const Bounds& b, const Mat3& axes) {
    const float rounding = 1e-6F * max_component(max(abs(b.low), abs(b.high)));
    return bounds_around(axes * b.center(), turned_half_size(axes, b.half_size()) + splat(rounding));
}

/// Rounded outward, so the result encloses the exact box.
inline Bounds moved(const Bounds& b, DVec3 offset) {
    constexpr double rounding = 2.5e-7;
    const DVec3 low = widen(b.low) + offset, high = widen(b.high) + offset;
    return {narrow(low - abs(low) * rounding), narrow(high + abs(high) * rounding)};
}

}  // namespace tumble::physics
