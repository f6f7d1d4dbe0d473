// Which rows of an articulation are held at their bounds: its active set.
#if defined(TUMBLE_HOLDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_HOLDS_INL
#undef TUMBLE_HOLDS_INL
#else
#define TUMBLE_HOLDS_INL
#endif

#include "server/physics/solver/articulation_state-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// Changing every wrong row at once is quick but can go in circles. So after some solves only the first wrong row
/// changes (Murty, 1974), and in the end rows may only let go.
constexpr int quick_rounds = 4, free_rounds = 24;
constexpr float tiny_speed = 1e-3F, small_speed = 0.25F;  // m/s or rad/s

/// Where a row whose impulse is fixed must be held, or 0.
[[nodiscard]] HWY_INLINE Lanes hold_for(const ArticulationState& state, const Plan::Link& link, const RowLanes& row,
                                        float tolerance) {
    const Lanes speed = state.speed_of(link, row) + row.compliance * row.impulse, play = all(tolerance);
    const Lanes if_pushing = choose(speed > row.slowest + play, all(1), zero());
    const Lanes if_pulling = choose(speed < row.fastest - play, all(-1), zero());
    const Lanes if_idle =
        choose(speed < row.slowest - play, all(1), choose(speed > row.fastest + play, all(-1), zero()));
    return choose(row.impulse > zero(), if_pushing, choose(row.impulse < zero(), if_pulling, if_idle));
}

/// Lets go of rows whose impulse is out of bounds, and holds those whose speed is. Returns the lanes that changed.
/// Each change takes new factors. So unless it is `strict`, a joint's small fault waits for the next substep's.
HWY_NOINLINE inline LaneMask review_holds(const ArticulationState& state, LaneMask lanes, bool strict, int round) {
    const bool may_hold = round < free_rounds, one_only = may_hold && round >= quick_rounds;
    LaneMask changed = no_lanes(), clamped = changed;
    std::fill_n(state.changes, state.rows.size(), zero());
    for (std::size_t i = 0; i < state.plan.links.size(); ++i) {
        const Plan::Link& link = state.plan.links[i];
        const LaneMask intact = hn::And(lanes, state.links[i].intact > zero());
        const bool exact = strict || link.points > 0;
        for (Index r = link.first_row + link.locked(); r < link.first_row + link.row_count; ++r) {
            RowLanes& row = state.rows[r];
            const LaneMask working = one_only ? hn::AndNot(changed, intact) : intact;
            const LaneMask idle = hn::And(working, hn::And(row.held == zero(), row.strongest > zero()));
            Lanes held = row.held;
            if (may_hold && any(idle))
                held = choose(idle, hold_for(state, link, row, exact ? tiny_speed : small_speed), held);

            const LaneMask reversed = hn::And(row.held * row.impulse < zero(), row.slowest < row.fastest);
            const Lanes bounded = choose(reversed, zero(), clamp(row.impulse, hn::Neg(row.strongest), row.strongest));
            const Lanes excess = hn::Abs(bounded - row.impulse);
            LaneMask lets_go = hn::And(hn::And(working, row.held != zero()), excess > zero());
            if (!exact && any(lets_go))
                lets_go = hn::And(lets_go, excess * state.response_of(link, row) > all(small_speed));
            state.changes[r] = choose(lets_go, bounded - row.impulse, zero());
            row.impulse = choose(lets_go, bounded, row.impulse);
            held = choose(lets_go, zero(), held);
            clamped = hn::Or(clamped, lets_go);
            changed = hn::Or(changed, held != row.held);
            row.held = held;
        }
    }
    if (any(clamped)) state.apply_changes();
    state.outdate_factors(changed);
    return changed;
}

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
