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
constexpr float max_compliance = 1e20F;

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

/// The three rows of a ball joint's motor share one bound, on the size of their impulse, so they leave and enter the
/// active set together. A fixed impulse is right only while the motor still wants that much in that direction.
/// Otherwise the rows are solved again, softened to give about as much. Returns the lanes that changed.
HWY_NOINLINE inline LaneMask bound_ball_motor(const ArticulationState& state, const Plan::Link& link, LaneMask lanes,
                                              int round) {
    constexpr float max_excess = 1.001F, max_stray = 0.1F;  // As shares of the bound, and of the wanted impulse.
    constexpr int aiming_rounds = 8;
    const Index first = link.first_row + link.row_count - 3;
    RowLanes* const rows = &state.rows[first];
    ServoLanes& servo = state.servos[link.first_servo];
    const Lanes3 impulse{rows[0].impulse, rows[1].impulse, rows[2].impulse};
    const Lanes size = length(impulse), per_size = inverse_or_zero(size);
    const LaneMask active = rows[0].active_bound != zero();
    const LaneMask leaves = hn::And(hn::And(lanes, active), size > rows[0].max_impulse * all(max_excess));

    LaneMask enters = round < free_rounds ? hn::AndNot(active, lanes) : no_lanes();
    if (any(enters)) {
        const auto lack_of = [&](const RowLanes& row) HWY_ATTR { return row.min_speed - state.speed_of(link, row); };
        const Lanes3 lack{lack_of(rows[0]), lack_of(rows[1]), lack_of(rows[2])}, direction = impulse * per_size;
        const Lanes along = dot(lack, direction), stray = length(cross(lack, direction));
        LaneMask wrong = along < servo.compliance * size - all(tiny_speed);
        if (round < aiming_rounds) wrong = hn::Or(wrong, stray > along * all(max_stray) + all(tiny_speed));
        enters = hn::And(enters, wrong);
        servo.softened = choose(enters, clamp(along * per_size, servo.softened, all(max_compliance)), servo.softened);
    }
    for (Index i = 0; i < 3; ++i) {
        RowLanes& row = rows[i];
        const Lanes bounded = choose(leaves, row.impulse * (row.max_impulse * per_size), row.impulse);
        state.changes[first + i] = bounded - row.impulse;
        row.impulse = bounded;
        row.active_bound = choose(leaves, zero(), choose(enters, all(1), row.active_bound));
        row.compliance = choose(enters, hn::Max(servo.compliance, servo.softened), row.compliance);
    }
    return hn::Or(leaves, enters);
}

/// Deactivates the rows whose impulse is out of bounds, and activates those whose speed is. Returns the lanes that
/// changed. Each change costs a factorisation, so unless `strict` is set, a joint's small violation waits for the next
/// substep, except in the link's `strict_rows`.
HWY_NOINLINE inline LaneMask update_active_set(const ArticulationState& state, LaneMask lanes, bool strict, int round) {
    const bool may_activate = round < free_rounds, one_only = may_activate && round >= quick_rounds;
    LaneMask changed = no_lanes(), clamped = changed, motors = changed;
    for (std::size_t i = 0; i < state.plan.links.size(); ++i) {
        const Plan::Link& link = state.plan.links[i];
        const LaneMask intact = hn::And(lanes, state.links[i].intact > zero());
        Index end = link.first_row + link.row_count;
        if (link.has_ball_motor()) {
            const LaneMask bounded = bound_ball_motor(state, link, intact, round);
            motors = hn::Or(motors, bounded), end -= 3;
        }
        for (Index r = link.first_row + link.locked(); r < end; ++r) {
            RowLanes& row = state.rows[r];
            const bool exact = strict || (link.strict_rows >> (r - link.first_row) & 1U) != 0;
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
    if (any(hn::Or(clamped, motors))) state.apply_changes(false);
    changed = hn::Or(changed, motors);
    state.outdate_factors(changed);
    return changed;
}

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
