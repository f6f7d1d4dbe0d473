// The joints of one batch. Each form is some locked rows, solved together exactly, and up to two rows with freedom.
// Unlike contacts, the rows are made anew in each substep, as the bodies turn.
#if defined(TUMBLE_JOINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_JOINTS_INL
#undef TUMBLE_JOINTS_INL
#else
#define TUMBLE_JOINTS_INL
#endif

#include "tumble/physics/solver/joint_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// What does not depend on the joint's form.
struct JointHead {
    LaneBodies a, b;
    Lanes3x3 turn_a, turn_b;
    JointPose start;
    Lanes3 across;
    Lanes3 total;  ///< The linear impulse so far in this step.
};

struct FreeRow {
    JointRow row;
    Lanes low, high, start, value;
    Lanes speed, max_impulse;
    Lanes pull, give, rest;  ///< A spring's speed per metre of stretch, and its compliance.
    Lanes response;          ///< Speed per unit impulse, with the locked rows holding.
    Lanes limit_impulse, drive_impulse;
    Lanes coupling[5];  ///< The impulses that the locked rows answer a unit impulse with.
};

template <std::size_t locked, std::size_t free>
struct JointBlock {
    std::array<JointRow, locked> rows;
    std::array<Lanes, locked> errors, impulses;
    std::array<Lanes, locked> inverse_pivots;  ///< With `lower`, the L D L^T factors of the rows' responses.
    std::array<Lanes, locked*(locked - 1) / 2> lower;
    std::array<FreeRow, free> frees;
};

/// The solver sets aside memory for each batch in units of this size.
using JointUnit = std::array<Lanes, 16>;

template <JointForm form>
using BlockOf = JointBlock<locked_rows(form), free_rows(form)>;

template <JointForm form>
constexpr Index units_of = (sizeof(BlockOf<form>) - 1) / sizeof(JointUnit) + 1;

using Linkages = LaneConstraints<Linkage>;

/// What all forms do alike.
template <class Block>
class JointBatchBase {
public:
    HWY_INLINE JointBatchBase(const Problem& problem, std::size_t index)
        : problem_(problem),
          index_(index),
          batch_(problem.joints.batches[index]),
          head_(reinterpret_cast<JointHead*>(problem.joints.heads)[index]),
          block_(*reinterpret_cast<Block*>(reinterpret_cast<JointUnit*>(problem.joints.rows) + batch_.first_row)) {}

protected:
    HWY_INLINE void prepare_head(const Linkages& linkages) {
        choose_bodies(problem_, problem_.joints, index_, head_.a, head_.b);
        head_.turn_a = head_.a.load_mobility(problem_), head_.turn_b = head_.b.load_mobility(problem_);
        head_.start = {linkages.read(offsetof(Linkage, arm_a)).xyz, linkages.read(offsetof(Linkage, arm_b)).xyz,
                       linkages.read(offsetof(Linkage, offset)).xyz, linkages.read(offsetof(Linkage, frame_a)),
                       linkages.read(offsetof(Linkage, frame_b))};
        head_.across = linkages.read(offsetof(Linkage, across)).xyz;
        head_.total = {zero(), zero(), zero()};
    }

    [[nodiscard]] HWY_INLINE JointPose present_pose() const {
        return moved_pose(
            head_.start, head_.a.read(problem_.displacement).linear - head_.b.read(problem_.displacement).linear,
            gather(picked(problem_.turn, head_.a.sources, 0)), gather(picked(problem_.turn, head_.b.sources, 0)));
    }

    HWY_INLINE void store_load(const Linkages& linkages) const {
        const Lanes3 mean = head_.total * all(1 / problem_.duration);
        linkages.write(offsetof(Linkage, across), {head_.across, hn::Sqrt(dot(mean, mean))});
    }

    const Problem& problem_;
    std::size_t index_;
    const Batch& batch_;
    JointHead& head_;
    Block& block_;
};

template <JointForm form>
class JointBatch : JointBatchBase<BlockOf<form>> {
    using Base = JointBatchBase<BlockOf<form>>;
    using Base::problem_, Base::batch_, Base::head_, Base::block_;

public:
    HWY_INLINE JointBatch(const Problem& problem, std::size_t index) : Base(problem, index) {}

    HWY_INLINE void prepare() {
        const Linkages linkages(problem_.joints.links, batch_);
        this->prepare_head(linkages);
        const Lanes substep = all(problem_.substep);
        const Quad first = linkages.read(offsetof(Linkage, lock_forces));
        const Quad second = linkages.read(offsetof(Linkage, lock_forces) + 4 * sizeof(float));
        const Lanes forces[] = {first.xyz.x, first.xyz.y, first.xyz.z, first.w, second.xyz.x, second.xyz.y};
        for (std::size_t i = 0; i != locked; ++i) block_.impulses[i] = forces[i] * substep;
        for (std::size_t i = 0; i != free; ++i) prepare_freedom(linkages, i, substep);
        linearize();
    }

    HWY_INLINE void warm_start() {
        Velocities velocities(head_, problem_.velocity);
        velocities.apply(sum_of_impulses(), all(1));
        velocities.write(problem_.velocity);
    }

    template <Pass pass>
    HWY_INLINE void solve() {
        Velocities velocities(head_, problem_.velocity);
        if constexpr (pass == Pass::Relax) {
            // The bodies carry the old rows' impulses on to the next substep, so swap them for the new rows'.
            velocities.apply(sum_of_impulses(), all(-1));
            linearize();
            velocities.apply(sum_of_impulses(), all(1));
        }
        solve_locked<pass>(velocities);
        for (FreeRow& row : block_.frees) solve_free<pass>(velocities, row);
        if constexpr (pass == Pass::Relax) head_.total = head_.total + sum_of_impulses().linear;
        velocities.write(problem_.velocity);
    }

    HWY_INLINE void store() {
        const Linkages linkages(problem_.joints.links, batch_);
        const Lanes per_substep = all(1 / problem_.substep);
        Lanes forces[6] = {zero(), zero(), zero(), zero(), zero(), zero()};
        for (std::size_t i = 0; i != locked; ++i) forces[i] = block_.impulses[i] * per_substep;
        linkages.write(offsetof(Linkage, lock_forces), {{forces[0], forces[1], forces[2]}, forces[3]});
        linkages.write(offsetof(Linkage, lock_forces) + 4 * sizeof(float), {{forces[4], forces[5], zero()}, zero()});
        this->store_load(linkages);
        for (std::size_t i = 0; i != free; ++i) {
            const FreeRow& row = block_.frees[i];
            linkages.write(freedom_offset(i) + offsetof(Linkage::Freedom, value),
                           {{row.value, row.limit_impulse * per_substep, row.drive_impulse * per_substep}, zero()});
        }
    }

private:
    static constexpr std::size_t locked = locked_rows(form), free = free_rows(form);
    using Column = std::array<Lanes, locked>;

    class Velocities {
    public:
        HWY_INLINE Velocities(const JointHead& head, const Twist* twists)
            : head_(head), a_(head.a.read(twists)), b_(head.b.read(twists)) {}

        HWY_INLINE void write(Twist* twists) const { head_.a.write(twists, a_), head_.b.write(twists, b_); }

        [[nodiscard]] HWY_INLINE Lanes3 linear() const { return a_.linear - b_.linear; }
        [[nodiscard]] HWY_INLINE Lanes along(const JointRow& row) const {
            return dot(linear(), row.linear) + dot(a_.angular, row.a) - dot(b_.angular, row.b);
        }

        HWY_INLINE void apply(const JointRow& row, Lanes impulse) {
            a_.linear = a_.linear + row.linear * (impulse * head_.a.inverse_mass);
            b_.linear = b_.linear - row.linear * (impulse * head_.b.inverse_mass);
            a_.angular = a_.angular + row.a * (impulse * head_.a.yields);
            b_.angular = b_.angular - row.b * (impulse * head_.b.yields);
        }

    private:
        const JointHead& head_;
        LaneTwist a_, b_;
    };

    static constexpr std::size_t freedom_offset(std::size_t i) {
        return offsetof(Linkage, freedoms) + i * sizeof(Linkage::Freedom);
    }
    static constexpr std::size_t below(std::size_t row, std::size_t column) { return row * (row - 1) / 2 + column; }

    HWY_INLINE void prepare_freedom(const Linkages& linkages, std::size_t i, Lanes substep) {
        const Quad bounds = linkages.read(freedom_offset(i) + offsetof(Linkage::Freedom, low));
        const Lanes3 spring = linkages.read(freedom_offset(i) + offsetof(Linkage::Freedom, stiffness)).xyz;
        const Lanes3 state = linkages.read(freedom_offset(i) + offsetof(Linkage::Freedom, value)).xyz;
        FreeRow& row = block_.frees[i];
        row.low = bounds.xyz.x, row.high = bounds.xyz.y, row.speed = bounds.xyz.z, row.max_impulse = bounds.w * substep;
        // Implicit Euler: the force is that of the stretch and the speed at the end of the substep.
        const Lanes inverse = inverse_or_zero(spring.y + spring.x * substep);
        row.pull = spring.x * inverse, row.give = inverse / substep, row.rest = spring.z;
        row.start = state.x, row.limit_impulse = state.y * substep, row.drive_impulse = state.z * substep;
    }

    [[nodiscard]] HWY_INLINE Lanes response(const JointRow& first, const JointRow& second) const {
        return dot(first.linear, second.linear) * (head_.a.inverse_mass + head_.b.inverse_mass) +
               dot(first.a, second.a) * head_.a.yields + dot(first.b, second.b) * head_.b.yields;
    }

    [[nodiscard]] HWY_INLINE JointRow sum_of_impulses() const {
        JointRow sum{{zero(), zero(), zero()}, {zero(), zero(), zero()}, {zero(), zero(), zero()}};
        const auto add = [&sum](const JointRow& row, Lanes impulse) HWY_ATTR {
            sum = {sum.linear + row.linear * impulse, sum.a + row.a * impulse, sum.b + row.b * impulse};
        };
        for (std::size_t i = 0; i != locked; ++i) add(block_.rows[i], block_.impulses[i]);
        for (const FreeRow& row : block_.frees) add(row.row, row.limit_impulse + row.drive_impulse);
        return sum;
    }

    HWY_INLINE void linearize() {
        const Velocities moves(head_, problem_.displacement);
        const JointRows<form> made = make_rows<form>(this->present_pose(), head_.across);
        const auto balanced = [this](const JointRow& row)
                                  HWY_ATTR { return JointRow{row.linear, head_.turn_a * row.a, head_.turn_b * row.b}; };
        for (std::size_t i = 0; i != locked; ++i) {
            block_.rows[i] = balanced(made.rows[i]);
            block_.errors[i] = made.values[i];
        }
        factor();
        for (std::size_t i = 0; i != free; ++i) {
            FreeRow& row = block_.frees[i];
            row.row = balanced(made.rows[locked + i]);
            row.value = measures_angles(form) ? row.start + moves.along(row.row) : made.values[locked + i];
            couple(row);
        }
    }

    /// A row that adds nothing to those before it, as in a flat world, is left out.
    HWY_INLINE void factor() {
        Column pivots;
        for (std::size_t i = 0; i != locked; ++i) {
            const Lanes own = response(block_.rows[i], block_.rows[i]);
            pivots[i] = own;
            for (std::size_t j = 0; j != i; ++j) {
                Lanes entry = response(block_.rows[i], block_.rows[j]);
                for (std::size_t k = 0; k != j; ++k)
                    entry -= block_.lower[below(i, k)] * block_.lower[below(j, k)] * pivots[k];
                block_.lower[below(i, j)] = entry * block_.inverse_pivots[j];
                pivots[i] -= block_.lower[below(i, j)] * entry;
            }
            block_.inverse_pivots[i] = choose(pivots[i] > own * all(1e-6F), inverse_or_zero(pivots[i]), zero());
        }
    }

    /// From speeds along the locked rows to the impulses that would give them.
    [[nodiscard]] HWY_INLINE Column impulses_for(Column values) const {
        for (std::size_t i = 0; i != locked; ++i) {
            for (std::size_t j = 0; j != i; ++j) values[i] -= block_.lower[below(i, j)] * values[j];
        }
        for (std::size_t i = locked; i-- != 0;) {
            values[i] *= block_.inverse_pivots[i];
            for (std::size_t j = i + 1; j != locked; ++j) values[i] -= block_.lower[below(j, i)] * values[j];
        }
        return values;
    }

    HWY_INLINE void couple(FreeRow& row) const {
        Column shared;
        for (std::size_t i = 0; i != locked; ++i) shared[i] = response(block_.rows[i], row.row);
        const Column answer = impulses_for(shared);
        const Lanes own = response(row.row, row.row);
        row.response = own;
        for (std::size_t i = 0; i != locked; ++i) {
            row.coupling[i] = answer[i];
            row.response -= answer[i] * shared[i];
        }
        row.response = hn::Max(row.response, own * all(1e-6F));
    }

    template <Pass pass>
    HWY_INLINE void solve_locked(Velocities& velocities) {
        const Softness soft = pass == Pass::Push ? problem_.joint_softness : Softness{};
        Column speeds;
        for (std::size_t i = 0; i != locked; ++i) {
            speeds[i] = velocities.along(block_.rows[i]) + block_.errors[i] * all(soft.bias_rate);
        }
        const Column rigid = impulses_for(speeds);
        for (std::size_t i = 0; i != locked; ++i) {
            add_locked(velocities, i,
                       hn::Neg(rigid[i] * all(soft.mass_scale) + block_.impulses[i] * all(soft.impulse_scale)));
        }
    }

    HWY_INLINE void add_locked(Velocities& velocities, std::size_t i, Lanes impulse) {
        block_.impulses[i] += impulse;
        velocities.apply(block_.rows[i], impulse);
    }

    HWY_INLINE void set_free(Velocities& velocities, const FreeRow& row, Lanes& impulse, Lanes wanted) {
        const Lanes added = wanted - impulse;
        impulse = wanted;
        velocities.apply(row.row, added);
        for (std::size_t i = 0; i != locked; ++i) add_locked(velocities, i, hn::Neg(row.coupling[i] * added));
    }

    template <Pass pass>
    HWY_INLINE void solve_free(Velocities& velocities, FreeRow& row) {
        // A motor eases up to a limit, since a strong one would press far into it.
        const Lanes ease = all(0.5F / problem_.substep);
        const Lanes target = hn::Min(hn::Max(row.speed, hn::Min(row.low - row.value, zero()) * ease),
                                     hn::Max(row.high - row.value, zero()) * ease);
        const Lanes slip = velocities.along(row.row) - target + (row.value - row.rest) * row.pull;
        const Lanes drive =
            row.drive_impulse - (slip + row.give * row.drive_impulse) * inverse_or_zero(row.response + row.give);
        const Lanes bounded = hn::Min(hn::Max(drive, hn::Neg(row.max_impulse)), row.max_impulse);
        // A spring acts once in a substep.
        set_free(velocities, row, row.drive_impulse,
                 pass == Pass::Push ? bounded : choose(row.give > zero(), row.drive_impulse, bounded));

        const Lanes mass = inverse_or_zero(row.response), speed = velocities.along(row.row);
        const LaneMask has_room = row.low < row.high;
        const auto impulse_against = [&](Lanes gap, Lanes opening, Lanes impulse) HWY_ATTR {
            const Softness soft = pass == Pass::Push ? problem_.joint_softness : Softness{};
            const Lanes apart = impulse - mass * (opening + gap * all(1 / problem_.substep));
            const Lanes bias = hn::Max(gap * all(soft.bias_rate), all(-10 * max_push_speed));
            const Lanes at_stop =
                impulse * all(1 - soft.impulse_scale) - mass * all(soft.mass_scale) * (opening + bias);
            return hn::Max(choose(hn::And(has_room, gap > zero()), apart, at_stop), zero());
        };
        set_free(velocities, row, row.limit_impulse,
                 impulse_against(row.value - row.low, speed, row.limit_impulse) -
                     impulse_against(row.high - row.value, hn::Neg(speed), hn::Neg(row.limit_impulse)));
    }
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
