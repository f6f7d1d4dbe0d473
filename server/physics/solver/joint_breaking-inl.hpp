// Breaks the joints of an articulation that transmit more in a tick than they can bear.
#if defined(TUMBLE_JOINT_BREAKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_JOINT_BREAKING_INL
#undef TUMBLE_JOINT_BREAKING_INL
#else
#define TUMBLE_JOINT_BREAKING_INL
#endif

#include "server/physics/solver/joint_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

class JointBreaker {
public:
    HWY_INLINE JointBreaker(const Problem& problem, const ArticulationBatch& batch, const ArticulationState& state)
        : problem_(problem), batch_(batch), state_(state), plan_(state.plan) {}

    /// Breaks overloaded joints, each of which transmits only what is left of its break impulse. The most strained
    /// breaks first, which may save the others. Returns the lanes that changed.
    HWY_NOINLINE LaneMask break_joints(LaneMask lanes, bool only_worst) const {
        Lanes worst = zero();
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            if (plan_.links[i].breakable != 0) worst = hn::Max(worst, strain_of(i));
        }
        const LaneMask changed = hn::And(lanes, worst > all(1));
        if (!any(changed)) return changed;
        std::fill_n(state_.changes, state_.rows.size(), zero());
        for (std::size_t i = 0; i < plan_.links.size(); ++i) {
            const Plan::Link& link = plan_.links[i];
            if (link.breakable == 0) continue;
            LinkLanes& own = state_.links[i];
            const LaneMask breaks = hn::And(changed, only_worst ? strain_of(i) >= worst : strain_of(i) > all(1));
            const auto [earlier, now] = joint(i).loads();
            const Lanes share = hn::Min(share_borne(earlier.linear, now.linear, own.break_impulse),
                                        share_borne(earlier.angular, now.angular, own.break_angular_impulse));
            for (Index r = link.first_row; r < link.first_row + link.row_count; ++r) {
                RowLanes& row = state_.rows[r];
                state_.changes[r] = choose(breaks, row.impulse * share - row.impulse, zero());
                row.impulse += state_.changes[r];
                row.active_bound = choose(breaks, zero(), row.active_bound);
            }
            own.intact = choose(breaks, zero(), own.intact);
        }
        state_.apply_changes();
        state_.outdate_factors(changed);
        return changed;
    }

private:
    [[nodiscard]] HWY_INLINE JointRowsOf joint(std::size_t link) const { return {problem_, batch_, state_, link}; }

    /// What a joint would transmit in this tick, as a multiple of what breaks it.
    [[nodiscard]] static HWY_INLINE Lanes strain_of(const Lanes3& earlier, const Lanes3& now, Lanes most) {
        return length(earlier + now) / hn::Max(most, all(1 / huge_value));
    }

    /// The larger of a joint's strains by force and by torque. 0 if it has already broken.
    [[nodiscard]] HWY_INLINE Lanes strain_of(std::size_t link) const {
        const LinkLanes& own = state_.links[link];
        const auto [earlier, now] = joint(link).loads();
        const Lanes strain = hn::Max(strain_of(earlier.linear, now.linear, own.break_impulse),
                                     strain_of(earlier.angular, now.angular, own.break_angular_impulse));
        return choose(own.intact > zero(), strain, zero());
    }

    /// The share of this substep's impulse that a joint transmits before it breaks.
    [[nodiscard]] static HWY_INLINE Lanes share_borne(const Lanes3& earlier, const Lanes3& now, Lanes most) {
        const Lanes share = clamp((most - length(earlier)) * inverse_or_zero(length(now)), zero(), all(1));
        return choose(strain_of(earlier, now, most) > all(1), share, all(1));
    }

    const Problem& problem_;
    const ArticulationBatch& batch_;
    const ArticulationState& state_;
    const Plan& plan_;
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
