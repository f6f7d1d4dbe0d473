// The active set of an articulation: the rows that are held at one of their speed bounds.
#if defined(TUMBLE_ACTIVE_SET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_ACTIVE_SET_INL
#undef TUMBLE_ACTIVE_SET_INL
#else
#define TUMBLE_ACTIVE_SET_INL
#endif

#include "server/physics/solver/articulation_state-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// Changing every violated row at once is fast but can cycle. So after `quick_rounds` only the first violated row
/// changes (Murty, 1974), and after `free_rounds` rows may only leave the active set.
constexpr int quick_rounds = 4, free_rounds = 24;
constexpr float tiny_speed = 1e-3F, small_speed = 0.25F;  // m/s or rad/s

/// For an inactive row: the bound at which it must become active, as 1 or -1, or else 0.
[[nodiscard]] HWY_INLINE Lanes bound_for(const ArticulationState& state, const Plan::Link& link, const RowLanes& row,
                                         float tolerance) {
    const Lanes speed = state.speed_of(link, row) + row.compliance * row.impulse, play = all(tolerance);
    const Lanes if_pushing = choose(speed > row.min_speed + play, all(1), zero());
    const Lanes if_pulling = choose(speed < row.max_speed - play, all(-1), zero());
    const Lanes if_idle =
        choose(speed < row.min_speed - play, all(1), choose(speed > row.max_speed + play, all(-1), zero()));
    return choose(row.impulse > zero(), if_pushing, choose(row.impulse < zero(), if_pulling, if_idle));
}

/// Deactivates the rows whose impulse is out of bounds, and activates those whose speed is. Returns the lanes that
/// changed. Each change costs a factorisation, so unless `strict` is set, a joint's small violation waits for the next
/// substep.
HWY_NOINLINE inline LaneMask update_active_set(const ArticulationState& state, LaneMask lanes, bool strict, int round) {
    const bool may_activate = round < free_rounds, one_only = may_activate && round >= quick_rounds;
    LaneMask changed = no_lanes(), clamped = changed;
    std::fill_n(state.changes, state.rows.size(), zero());
    for (std::size_t i = 0; i < state.plan.links.size(); ++i) {
        const Plan::Link& link = state.plan.links[i];
        const LaneMask intact = hn::And(lanes, state.links[i].intact > zero());
        const bool exact = strict || link.points > 0;
        for (Index r = link.first_row + link.locked(); r < link.first_row + link.row_count; ++r) {
            RowLanes& row = state.rows[r];
            const LaneMask working = one_only ? hn::AndNot(changed, intact) : intact;
            const LaneMask idle = hn::And(working, hn::And(row.active_bound == zero(), row.max_impulse > zero()));
            Lanes active_bound = row.active_bound;
            if (may_activate && any(idle))
                active_bound =
                    choose(idle, bound_for(state, link, row, exact ? tiny_speed : small_speed), active_bound);

            const LaneMask reversed = hn::And(row.active_bound * row.impulse < zero(), row.min_speed < row.max_speed);
            const Lanes bounded =
                choose(reversed, zero(), clamp(row.impulse, hn::Neg(row.max_impulse), row.max_impulse));
            const Lanes excess = hn::Abs(bounded - row.impulse);
            LaneMask deactivates = hn::And(hn::And(working, row.active_bound != zero()), excess > zero());
            if (!exact && any(deactivates))
                deactivates = hn::And(deactivates, excess * state.response_of(link, row) > all(small_speed));
            state.changes[r] = choose(deactivates, bounded - row.impulse, zero());
            row.impulse = choose(deactivates, bounded, row.impulse);
            active_bound = choose(deactivates, zero(), active_bound);
            clamped = hn::Or(clamped, deactivates);
            changed = hn::Or(changed, active_bound != row.active_bound);
            row.active_bound = active_bound;
        }
    }
    if (any(clamped)) state.apply_changes();
    state.outdate_factors(changed);
    return changed;
}

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
