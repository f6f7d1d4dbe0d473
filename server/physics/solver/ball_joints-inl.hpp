// The ball joints of one batch. Chains and ropes have thousands, and their rows lie along the world's axes, which makes
// them half the work of the same rows in JointBatch.
#if defined(TUMBLE_BALL_JOINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_BALL_JOINTS_INL
#undef TUMBLE_BALL_JOINTS_INL
#else
#define TUMBLE_BALL_JOINTS_INL
#endif

#include "tumble/physics/solver/joints-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

struct BallBlock {
    Lanes3x3 levers_a, levers_b;  ///< The angular impulse of a unit impulse along each axis.
    Lanes3x3 mass;                ///< From the anchors' relative velocity to the impulse that would give it.
    Lanes3 error, impulse;
};

template <>
constexpr Index units_of<JointForm::Ball> = (sizeof(BallBlock) - 1) / sizeof(JointUnit) + 1;

template <>
class JointBatch<JointForm::Ball> : JointBatchBase<BallBlock> {
public:
    HWY_INLINE JointBatch(const Problem& problem, std::size_t index) : JointBatchBase(problem, index) {}

    HWY_INLINE void prepare() {
        const Linkages linkages(problem_.joints.links, batch_);
        prepare_head(linkages);
        block_.impulse = linkages.read(offsetof(Linkage, lock_forces)).xyz * all(problem_.substep);
        linearize();
    }

    HWY_INLINE void warm_start() {
        LaneTwist a = head_.a.read(problem_.velocity), b = head_.b.read(problem_.velocity);
        apply(a, b, block_.impulse);
    }

    template <Pass pass>
    HWY_INLINE void solve() {
        LaneTwist a = head_.a.read(problem_.velocity), b = head_.b.read(problem_.velocity);
        if constexpr (pass == Pass::Relax) {
            // The bodies carry the old levers' impulses on to the next substep, so swap them for the new levers'.
            const Lanes3 old_a = block_.levers_a * block_.impulse, old_b = block_.levers_b * block_.impulse;
            linearize();
            a.angular = a.angular + (block_.levers_a * block_.impulse - old_a) * head_.a.yields;
            b.angular = b.angular - (block_.levers_b * block_.impulse - old_b) * head_.b.yields;
        }
        const Lanes3 velocity = a.linear - b.linear + transpose_times(block_.levers_a, a.angular) -
                                transpose_times(block_.levers_b, b.angular);
        Lanes3 added;
        if constexpr (pass == Pass::Push) {
            const Softness soft = problem_.joint_softness;
            added = block_.mass * (velocity + block_.error * all(soft.bias_rate)) * all(-soft.mass_scale) -
                    block_.impulse * all(soft.impulse_scale);
        } else {
            added = block_.mass * velocity * all(-1);
        }
        block_.impulse = block_.impulse + added;
        if constexpr (pass == Pass::Relax) head_.total = head_.total + block_.impulse;
        apply(a, b, added);
    }

    HWY_INLINE void store() {
        const Linkages linkages(problem_.joints.links, batch_);
        linkages.write(offsetof(Linkage, lock_forces), {block_.impulse * all(1 / problem_.substep), zero()});
        store_load(linkages);
    }

private:
    HWY_INLINE void apply(const LaneTwist& a, const LaneTwist& b, const Lanes3& impulse) {
        head_.a.write(problem_.velocity, {a.linear + impulse * head_.a.inverse_mass,
                                          a.angular + block_.levers_a * impulse * head_.a.yields});
        head_.b.write(problem_.velocity, {b.linear - impulse * head_.b.inverse_mass,
                                          b.angular - block_.levers_b * impulse * head_.b.yields});
    }

    static HWY_INLINE Lanes3x3 levers_of(const Lanes3x3& turn, const Lanes3& arm) {
        return {turn.y * arm.z - turn.z * arm.y, turn.z * arm.x - turn.x * arm.z, turn.x * arm.y - turn.y * arm.x};
    }

    HWY_INLINE void linearize() {
        const JointPose pose = present_pose();
        block_.error = pose.offset;
        const Lanes3x3 a = block_.levers_a = levers_of(head_.turn_a, pose.arm_a);
        const Lanes3x3 b = block_.levers_b = levers_of(head_.turn_b, pose.arm_b);
        const auto response = [&](Lanes3 Lanes3x3::* i, Lanes3 Lanes3x3::* j) HWY_ATTR {
            return dot(a.*i, a.*j) * head_.a.yields + dot(b.*i, b.*j) * head_.b.yields;
        };
        constexpr auto x = &Lanes3x3::x, y = &Lanes3x3::y, z = &Lanes3x3::z;
        const Lanes own = head_.a.inverse_mass + head_.b.inverse_mass;
        block_.mass = invert({own + response(x, x), own + response(y, y), own + response(z, z)},
                             {response(y, z), response(x, z), response(x, y)});
    }

    /// Of a symmetric matrix, through L D L^T. `off` holds the entries yz, xz and xy. Idle lanes give zeros.
    static HWY_INLINE Lanes3x3 invert(const Lanes3& diagonal, const Lanes3& off) {
        const auto pivot = [](Lanes left, Lanes whole)
                               HWY_ATTR { return choose(left > whole * all(1e-6F), all(1) / left, zero()); };
        const Lanes first = inverse_or_zero(diagonal.x), yx = off.z * first, zx = off.y * first;
        const Lanes second = pivot(diagonal.y - yx * off.z, diagonal.y);
        const Lanes shared = off.x - zx * off.z, zy = shared * second;
        const Lanes third = pivot(diagonal.z - zx * off.y - zy * shared, diagonal.z);
        const Lanes3 last_row{yx * zy - zx, hn::Neg(zy), all(1)}, last = last_row * third;
        const Lanes xy = last.x * last_row.y - yx * second;
        return {{first + yx * yx * second + last.x * last_row.x, xy, last.x},
                {xy, second + last.y * last_row.y, last.y},
                last};
    }
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
