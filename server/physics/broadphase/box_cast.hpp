#pragma once

#include <array>

#include "tumble/physics/math/bounds.hpp"
#include "tumble/physics/math/float4.hpp"

namespace tumble::physics {

/// A box that moves along a segment, t from 0 to `end`. A ray is a box of no size.
struct BoxCast {
    BoxCast(const Bounds& start, Vec3 move) {
        // Covers the rounding of the start and of the slab arithmetic, so that no true hit is culled.
        const float rounding = 1e-6F * (max_component(max(abs(start.low), abs(start.high))) + max_component(abs(move)));
        box = grown(start, rounding + 1e-6F);
        for (int axis = 0; axis < 3; ++axis) {
            inverse_move[axis] = std::abs(move[axis]) > 1e-20F ? 1 / move[axis] : 1e20F;
        }
    }

    [[nodiscard]] bool crosses(const Bounds& other) const {
        const Vec3 a = scale(other.low - box.high, inverse_move), b = scale(other.high - box.low, inverse_move);
        return std::max(max_component(min(a, b)), 0.0F) <= std::min(min_component(max(a, b)), end);
    }

    /// Rounded up, so that what is hit at exactly `t` is still visited.
    void shorten_to(double t) { end = static_cast<float>(t) * 1.000001F; }

    Bounds box;
    Vec3 inverse_move;
    float end = 1;
};

/// Tests return one bit a lane. Empty lanes never pass.
class FourBoxes {
public:
    FourBoxes() {
        for (int lane = 0; lane < 4; ++lane) set(lane, {});
    }

    void set(int lane, const Bounds& box) {
        low_[0][lane] = box.low.x, low_[1][lane] = box.low.y, low_[2][lane] = box.low.z;
        high_[0][lane] = box.high.x, high_[1][lane] = box.high.y, high_[2][lane] = box.high.z;
    }

    Bounds operator[](int lane) const {
        return {{low_[0][lane], low_[1][lane], low_[2][lane]}, {high_[0][lane], high_[1][lane], high_[2][lane]}};
    }

    [[nodiscard]] Bounds all() const {
        return {-Vec3{highest_lane(-low_[0])[0], highest_lane(-low_[1])[0], highest_lane(-low_[2])[0]},
                {highest_lane(high_[0])[0], highest_lane(high_[1])[0], highest_lane(high_[2])[0]}};
    }

    [[nodiscard]] unsigned overlapping(const Bounds& box) const {
        return lane_bits((low_[0] <= box.high.x) & (low_[1] <= box.high.y) & (low_[2] <= box.high.z) &
                         (high_[0] >= box.low.x) & (high_[1] >= box.low.y) & (high_[2] >= box.low.z));
    }

    unsigned crossed_by(const BoxCast& path, Float4& entry) const {
        entry = Float4{};
        Float4 exit = entry + path.end;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const float inverse = path.inverse_move[axis];
            const Float4 to_low = (low_[axis] - path.box.high[axis]) * inverse;
            const Float4 to_high = (high_[axis] - path.box.low[axis]) * inverse;
            const Float4 near = inverse < 0 ? to_high : to_low, far = inverse < 0 ? to_low : to_high;
            entry = near > entry ? near : entry;
            exit = far < exit ? far : exit;
        }
        return lane_bits(entry <= exit);
    }

private:
    Float4 low_[3];
    Float4 high_[3];
};

}  // namespace tumble::physics
