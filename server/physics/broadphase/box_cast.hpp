#pragma once

#include <array>

#include "server/physics/math/bounds.hpp"
#include "server/physics/math/float4.hpp"

namespace tumble::physics {

/// A box that moves along a segment, for t from 0 to `end`. A ray is a box of zero size.
struct BoxCast {
    BoxCast(const Bounds& start, Vec3 move) {
        // Covers the rounding of the start and of the slab arithmetic, so that no true hit is culled.
        const float rounding = 1e-6F * (max_component(max(abs(start.low), abs(start.high))) + max_component(abs(move)));
        box = grown(start, rounding + 1e-6F);
        for (int axis = 0; axis < 3; ++axis) {
            inverse_move[axis] = std::abs(move[axis]) > 1e-20F ? 1 / move[axis] : 1e20F;
            const bool falls = inverse_move[axis] < 0;
            slabs[axis] = {Float4{} + (falls ? box.low : box.high)[axis], Float4{} + (falls ? box.high : box.low)[axis],
                           Float4{} + inverse_move[axis], falls ? 1U : 0U};
        }
    }

    [[nodiscard]] bool crosses(const Bounds& other) const {
        const Vec3 a = scale(other.low - box.high, inverse_move), b = scale(other.high - box.low, inverse_move);
        return std::max(max_component(min(a, b)), 0.0F) <= std::min(min_component(max(a, b)), end);
    }

    /// Ends the cast at `t`, rounded up so that an item hit at exactly `t` is still visited.
    void shorten_to(double t) { end = static_cast<float>(t) * 1.000001F; }

    /// The cast's data for the slab test along one axis, copied to every lane.
    struct Slab {
        Float4 front, back, inverse_move;
        std::size_t near_side;  ///< Which side of another box the cast meets first: 0 for low, 1 for high.
    };

    std::array<Slab, 3> slabs;
    Bounds box;
    Vec3 inverse_move;
    float end = 1;
};

/// The intersection of a box and a sphere. The sphere culls the many triangles in the corners of a body's bounding box.
struct SearchRegion {
    Bounds box;
    Vec3 center;
    float radius = 4 * far_away;
};

/// Four boxes in SIMD lanes. An empty lane fails every test.
class FourBoxes {
public:
    FourBoxes() {
        for (int lane = 0; lane < 4; ++lane) set(lane, {});
    }

    void set(int lane, const Bounds& box) {
        sides_[0][0][lane] = box.low.x, sides_[0][1][lane] = box.low.y, sides_[0][2][lane] = box.low.z;
        sides_[1][0][lane] = box.high.x, sides_[1][1][lane] = box.high.y, sides_[1][2][lane] = box.high.z;
    }

    Bounds operator[](int lane) const {
        return {{sides_[0][0][lane], sides_[0][1][lane], sides_[0][2][lane]},
                {sides_[1][0][lane], sides_[1][1][lane], sides_[1][2][lane]}};
    }

    [[nodiscard]] Bounds all() const { return all_but(-1); }

    [[nodiscard, gnu::always_inline]] Bounds all_but(int lane) const {
        const Mask4 counts = Mask4{0, 1, 2, 3} != lane;
        const auto most = [&](Float4 side) { return highest_lane(counts ? side : Float4{} + Bounds().high.x)[0]; };
        return {-Vec3{most(-sides_[0][0]), most(-sides_[0][1]), most(-sides_[0][2])},
                {most(sides_[1][0]), most(sides_[1][1]), most(sides_[1][2])}};
    }

    [[nodiscard]] unsigned overlapping(const Bounds& box) const {
        return lane_bits((sides_[0][0] <= box.high.x) & (sides_[0][1] <= box.high.y) & (sides_[0][2] <= box.high.z) &
                         (sides_[1][0] >= box.low.x) & (sides_[1][1] >= box.low.y) & (sides_[1][2] >= box.low.z));
    }

    [[nodiscard]] unsigned overlapping(const SearchRegion& near) const {
        Float4 squared{};
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const Float4 below = sides_[0][axis] - near.center[axis], above = near.center[axis] - sides_[1][axis];
            const Float4 beyond = below > above ? below : above, outside = beyond > 0 ? beyond : Float4{};
            squared += outside * outside;
        }
        return overlapping(near.box) & lane_bits(squared <= near.radius * near.radius);
    }

    Mask4 crossed_by(const BoxCast& path, Float4& entry) const {
        entry = Float4{};
        Float4 exit = entry + path.end;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const BoxCast::Slab& slab = path.slabs[axis];
            const Float4 near = (sides_[slab.near_side][axis] - slab.front) * slab.inverse_move;
            const Float4 far = (sides_[1 - slab.near_side][axis] - slab.back) * slab.inverse_move;
            entry = near > entry ? near : entry;
            exit = far < exit ? far : exit;
        }
        return entry <= exit;
    }

private:
    Float4 sides_[2][3];  ///< Indexed by side (low or high), and then by axis.
};

}  // namespace tumble::physics
