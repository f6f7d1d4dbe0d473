#pragma once

namespace tumble::physics {

/// Four lanes are in the baseline of every target, so these need no run-time dispatch.
using Float4 = float __attribute__((vector_size(16)));
using Mask4 = int __attribute__((vector_size(16)));

inline unsigned lane_bits(Mask4 mask) {
#ifdef __SSE__
    return static_cast<unsigned>(__builtin_ia32_movmskps(reinterpret_cast<Float4>(mask)));
#else
    const Mask4 bits = mask & Mask4{1, 2, 4, 8};
    return static_cast<unsigned>(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/// The largest of the four values, copied to every lane.
inline Float4 highest_lane(Float4 v) {
    const Float4 swapped = __builtin_shufflevector(v, v, 1, 0, 3, 2), pairs = v > swapped ? v : swapped;
    const Float4 crossed = __builtin_shufflevector(pairs, pairs, 2, 3, 0, 1);
    return pairs > crossed ? pairs : crossed;
}

}  // namespace tumble::physics
