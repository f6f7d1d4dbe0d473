#pragma once

#include "server/physics/math/float4.hpp"
#include "server/physics/shapes/convex.hpp"

namespace tumble::physics {

/// The planes through a triangle's three edges, at right angles to it, and then its own plane, one in each SIMD lane.
/// They give a quick lower bound on its distance from a segment.
class TrianglePlanes {
public:
    TrianglePlanes() = default;

    explicit TrianglePlanes(const Convex& triangle) : center_(triangle.center) {
        const auto& [a, b, c] = triangle.axes;
        const Vec3 n = triangle.front, p = cross(b - a, n), q = cross(c - b, n), r = cross(a - c, n);
        x_ = Float4{p.x, q.x, r.x, n.x}, y_ = Float4{p.y, q.y, r.y, n.y}, z_ = Float4{p.z, q.z, r.z, n.z};
        offsets_ = Float4{dot(p, a), dot(q, b), dot(r, c), dot(n, a)};
        inverse_squares_ = 1 / (x_ * x_ + y_ * y_ + z_ * z_);
    }

    /// True only if the core of a capsule stays more than `distance` from the triangle throughout a move.
    [[nodiscard]] bool stay_clear_of(const Convex& capsule, const Vec3& move, float distance) const {
        const Float4 heights = along(capsule.center - center_) - offsets_;
        const Float4 sides = Float4{1, 1, 1, heights[3] < 0 ? -1.0F : 1.0F}, rise = along(move) * sides;
        const Float4 half = along(capsule.half_segment());
        const Float4 least = heights * sides - (half < 0 ? -half : half) + (rise < 0 ? rise : Float4{});
        const Float4 squares = least > 0 ? least * least * inverse_squares_ : Float4{};
        return std::max({squares[0], squares[1], squares[2]}) + squares[3] > distance * distance;
    }

private:
    [[nodiscard]] Float4 along(const Vec3& v) const { return x_ * v.x + y_ * v.y + z_ * v.z; }

    Float4 x_{}, y_{}, z_{}, offsets_{}, inverse_squares_{};
    Vec3 center_;
};

}  // namespace tumble::physics
