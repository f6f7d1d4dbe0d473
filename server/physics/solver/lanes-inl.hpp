// Vectors of SIMD lanes, and moving them to and from arrays of structs.
// Highway includes this file once for each target, which is what the toggled guard is for.
#if defined(TUMBLE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_LANES_INL
#undef TUMBLE_LANES_INL
#else
#define TUMBLE_LANES_INL
#endif

#include <array>
#include <optional>

#include <hwy/highway.h>

#include "server/physics/solver/problem.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using LaneTag = hn::CappedTag<float, 16>;
using Lanes = hn::Vec<LaneTag>;
using LaneMask = hn::Mask<LaneTag>;
constexpr std::size_t lane_count = hn::MaxLanes(LaneTag());

HWY_INLINE Lanes all(float value) { return hn::Set(LaneTag(), value); }
HWY_INLINE Lanes zero() { return hn::Zero(LaneTag()); }
HWY_INLINE Lanes choose(LaneMask mask, Lanes yes, Lanes no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE Lanes clamp(Lanes value, Lanes low, Lanes high) { return hn::Min(hn::Max(value, low), high); }
HWY_INLINE LaneMask no_lanes() { return hn::FirstN(LaneTag(), 0); }
HWY_INLINE bool any(LaneMask mask) { return !hn::AllFalse(LaneTag(), mask); }
/// 0 where `value` is not positive.
HWY_INLINE Lanes inverse_or_zero(Lanes value) { return choose(value > all(1e-30F), all(1) / value, zero()); }

struct Lanes3 {
    Lanes x, y, z;
};

HWY_INLINE Lanes3 operator+(const Lanes3& a, const Lanes3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Lanes3 operator-(const Lanes3& a, const Lanes3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Lanes3 operator*(const Lanes3& a, Lanes s) { return {a.x * s, a.y * s, a.z * s}; }
HWY_INLINE Lanes dot(const Lanes3& a, const Lanes3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Lanes3 cross(const Lanes3& a, const Lanes3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Lanes3 operator-(const Lanes3& a) { return {hn::Neg(a.x), hn::Neg(a.y), hn::Neg(a.z)}; }
/// Component by component.
HWY_INLINE Lanes3 scale(const Lanes3& a, const Lanes3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE Lanes3 inverse_or_zero(const Lanes3& v) {
    return {inverse_or_zero(v.x), inverse_or_zero(v.y), inverse_or_zero(v.z)};
}
HWY_INLINE Lanes length(const Lanes3& v) { return hn::Sqrt(dot(v, v)); }
HWY_INLINE Lanes3 zero3() { return {zero(), zero(), zero()}; }
HWY_INLINE Lanes3 choose3(LaneMask mask, const Lanes3& yes, const Lanes3& no) {
    return {choose(mask, yes.x, no.x), choose(mask, yes.y, no.y), choose(mask, yes.z, no.z)};
}

/// A matrix in each lane, by columns.
struct Lanes3x3 {
    Lanes3 x, y, z;
};

HWY_INLINE Lanes3 operator*(const Lanes3x3& m, const Lanes3& v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
HWY_INLINE Lanes3 transpose_times(const Lanes3x3& m, const Lanes3& v) {
    return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}

/// Four floats that lie together in each lane's struct.
struct Quad {
    Lanes3 xyz;
    Lanes w;
};

/// Rotates `v` by the quaternion `q`.
HWY_INLINE Lanes3 rotate(const Quad& q, const Lanes3& v) {
    const Lanes3 twice = cross(q.xyz, v) * all(2);
    return v + twice * q.w + cross(q.xyz, twice);
}

/// The quaternion product, which applies `second` and then `first`.
HWY_INLINE Quad compose(const Quad& first, const Quad& second) {
    return {second.xyz * first.w + first.xyz * second.w + cross(first.xyz, second.xyz),
            first.w * second.w - dot(first.xyz, second.xyz)};
}

HWY_INLINE Quad inverse(const Quad& q) { return {{hn::Neg(q.xyz.x), hn::Neg(q.xyz.y), hn::Neg(q.xyz.z)}, q.w}; }

HWY_INLINE Lanes3x3 to_matrix(const Quad& q) {
    const auto& [x, y, z] = q.xyz;
    const Lanes3 twice = q.xyz + q.xyz, w = twice * q.w;
    const Lanes xx = twice.x * x, yy = twice.y * y, zz = twice.z * z;
    const Lanes xy = twice.x * y, xz = twice.x * z, yz = twice.y * z;
    return {{all(1) - (yy + zz), xy + w.z, xz - w.y},
            {xy - w.z, all(1) - (xx + zz), yz + w.x},
            {xz + w.y, yz - w.x, all(1) - (xx + yy)}};
}

/// Transposes each 4 x 4 block of four lanes by four vectors.
HWY_INLINE Quad transpose_blocks(Lanes a, Lanes b, Lanes c, Lanes d) {
#if HWY_TARGET == HWY_SCALAR
    return {{a, b, c}, d};
#else
    const LaneTag tag;
    const Lanes ac_low = hn::InterleaveLower(tag, a, c), ac_high = hn::InterleaveUpper(tag, a, c);
    const Lanes bd_low = hn::InterleaveLower(tag, b, d), bd_high = hn::InterleaveUpper(tag, b, d);
    return {{hn::InterleaveLower(tag, ac_low, bd_low), hn::InterleaveUpper(tag, ac_low, bd_low),
             hn::InterleaveLower(tag, ac_high, bd_high)},
            hn::InterleaveUpper(tag, ac_high, bd_high)};
#endif
}

/// Block k gets the four floats of lane `first + 4 k`. With a single lane it gets that lane's float `first`.
template <class Tag, class Address>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const Address& address, std::size_t first) {
    if constexpr (hn::MaxLanes(Tag()) == 1) {
        return hn::LoadU(tag, address(0) + first);
    } else if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::LoadU(tag, address(first));
    } else {
        const hn::Half<Tag> half;
        return Combine(tag, load_blocks(half, address, first + hn::MaxLanes(half)), load_blocks(half, address, first));
    }
}

template <class Tag, class Address>
HWY_INLINE void store_blocks(Tag tag, hn::Vec<Tag> blocks, const Address& address, std::size_t first) {
    if constexpr (hn::MaxLanes(Tag()) == 1) {
        hn::StoreU(blocks, tag, address(0) + first);
    } else if constexpr (hn::MaxLanes(Tag()) == 4) {
        hn::StoreU(blocks, tag, address(first));
    } else {
        const hn::Half<Tag> half;
        store_blocks(half, LowerHalf(half, blocks), address, first);
        store_blocks(half, UpperHalf(half, blocks), address, first + hn::MaxLanes(half));
    }
}

/// `address(lane)` points to the lane's four floats.
template <class Address>
HWY_INLINE Quad gather(const Address& address) {
    const LaneTag tag;
    return transpose_blocks(load_blocks(tag, address, 0), load_blocks(tag, address, 1), load_blocks(tag, address, 2),
                            load_blocks(tag, address, 3));
}

template <class Address>
HWY_INLINE void scatter(const Quad& quad, const Address& address) {
    const LaneTag tag;
    const Quad blocks = transpose_blocks(quad.xyz.x, quad.xyz.y, quad.xyz.z, quad.w);
    store_blocks(tag, blocks.xyz.x, address, 0);
    store_blocks(tag, blocks.xyz.y, address, 1);
    store_blocks(tag, blocks.xyz.z, address, 2);
    store_blocks(tag, blocks.w, address, 3);
}

using LaneIndices = std::array<Index, lane_count>;

/// A group of four floats in the items that the lanes pick from an array.
template <class Item>
struct Picked {
    Item* items;
    const LaneIndices& indices;
    std::size_t offset;

    HWY_INLINE auto* operator()(std::size_t lane) const {
        using Float = std::conditional_t<std::is_const_v<Item>, const float, float>;
        return reinterpret_cast<Float*>(items + indices[lane]) + offset / sizeof(float);
    }
};

template <class Item>
HWY_INLINE Picked<Item> picked(Item* items, const LaneIndices& indices, std::size_t offset) {
    return {items, indices, offset};
}

struct LaneTwist {
    Lanes3 linear, angular;
};

/// One side of a batch: which bodies it reads, and where it writes them back.
struct LaneBodies {
    LaneIndices sources, targets;
    Lanes inverse_mass, movable;

    [[nodiscard]] HWY_INLINE LaneTwist read(const Twist* twists) const {
        return {gather(picked(twists, sources, offsetof(Twist, linear))).xyz,
                gather(picked(twists, sources, offsetof(Twist, angular))).xyz};
    }

    HWY_INLINE void write(Twist* twists, const LaneTwist& twist) const {
        scatter({twist.linear, zero()}, picked(twists, targets, offsetof(Twist, linear)));
        scatter({twist.angular, zero()}, picked(twists, targets, offsetof(Twist, angular)));
    }

    /// Call once the bodies are chosen. Returns their matrices S.
    HWY_INLINE Lanes3x3 load_mobility(const Problem& problem) {
        const Quad x = gather(picked(problem.mobility, sources, offsetof(Mobility, x)));
        const Quad y = gather(picked(problem.mobility, sources, offsetof(Mobility, y)));
        inverse_mass = x.w, movable = y.w;
        return {x.xyz, y.xyz, gather(picked(problem.mobility, sources, offsetof(Mobility, z))).xyz};
    }
};

/// Each lane's Mobility::position_locks.
HWY_INLINE Lanes position_locks_of(const LaneBodies& bodies, const Mobility* mobility) {
    return gather(picked(mobility, bodies.sources, offsetof(Mobility, z))).w;
}

/// Zeroes the components along which each lane's body cannot move.
HWY_INLINE Lanes3 along_free_axes(const Lanes3& v, const LaneBodies& bodies, const Mobility* mobility) {
    Lanes locks = position_locks_of(bodies, mobility);
    const auto unless_locked = [&](Lanes component, float bit) HWY_ATTR {
        const LaneMask locked = locks >= all(bit);
        locks = choose(locked, locks - all(bit), locks);
        return choose(locked, zero(), component);
    };
    const Lanes z = unless_locked(v.z, 4), y = unless_locked(v.y, 2);
    return {unless_locked(v.x, 1), y, z};
}

/// What a pass over the constraints solves for. See Stages.
enum class Pass { Push, Relax, Settle, Bounce };

/// A group of four floats in each lane's own constraint. Idle lanes use `spare`.
template <class Constraint>
class LaneConstraints {
public:
    /// `constraint_of(lane)` gives those of the first `count` lanes.
    template <class ConstraintOf>
    HWY_INLINE LaneConstraints(std::size_t count, const ConstraintOf& constraint_of) {
        Constraint* const spare = count < lane_count ? &spare_.emplace() : nullptr;
        for (std::size_t lane = 0; lane < lane_count; ++lane)
            constraints_[lane] = lane < count ? constraint_of(lane) : spare;
    }

    [[nodiscard]] HWY_INLINE Quad read(std::size_t offset) const { return gather(Address{this, offset}); }
    HWY_INLINE void write(std::size_t offset, const Quad& quad) const { scatter(quad, Address{this, offset}); }

private:
    struct Address {
        const LaneConstraints* owner;
        std::size_t offset;
        HWY_INLINE float* operator()(std::size_t lane) const {
            return reinterpret_cast<float*>(owner->constraints_[lane]) + offset / sizeof(float);
        }
    };

    std::array<Constraint*, lane_count> constraints_;
    std::optional<Constraint> spare_;
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
