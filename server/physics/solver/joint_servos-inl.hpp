// Soft drives: servos, dampers and the motors of ball joints. In a substep of length h, each gives the impulse
//   h (stiffness (target - value) + damping (speed - rate)),
// with the value at the start of the substep and the rate during it. That conserves a spring's energy. The stiffness
// that would make it unstable uses the value at the end instead, which damps it.
#if defined(TUMBLE_JOINT_SERVOS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_JOINT_SERVOS_INL
#undef TUMBLE_JOINT_SERVOS_INL
#else
#define TUMBLE_JOINT_SERVOS_INL
#endif

#include <bit>

#include "server/physics/solver/active_set-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// How long a drive's force acts in one solve, s. An impact takes no time, but a drive still resists it briefly.
HWY_INLINE float drive_time(const Problem& problem) { return std::min(problem.substep, 1.0F / 300); }

/// A motor's speed. It eases up to a limit, so that the two do not fight.
HWY_INLINE Lanes eased_speed(const FreedomLanes& freedom, float substep) {
    const Lanes ease = all(0.5F / substep), below = freedom.value - freedom.low, above = freedom.high - freedom.value;
    return clamp(freedom.speed, hn::Neg(hn::Max(below, zero())) * ease, hn::Max(above, zero()) * ease);
}

class ServoRowsOf : LinkRows {
public:
    HWY_INLINE ServoRowsOf(const Problem& problem, const ArticulationBatch& batch, const ArticulationState& state,
                           std::size_t index)
        : LinkRows(problem, batch, state, index) {}

    HWY_NOINLINE void load() const {
        for_servos([](const FreedomLanes&, ServoLanes& servo, std::span<RowLanes> rows) HWY_ATTR {
            servo.compliance = servo.softened = zero();
            for (RowLanes& row : rows) row.min_speed = zero();
        });
        if (!link_.has_ball_motor()) return;
        const LaneConstraints<Quat> targets(
            batch_.lane_count, [this](std::size_t lane) HWY_ATTR { return &source(lane).joint->extension[0].target; });
        state_.servos[link_.first_servo].target = targets.read(0);
    }

    HWY_NOINLINE void make_ball_motor_rows(const JointPose& pose, JointRow* rows) const {
        ball_motor_rows(pose, state_.servos[link_.first_servo].target, rows);
    }

    /// Gives new rows, which have the compliance of rigid ones, that of their springs. Their impulses stay as they are.
    HWY_NOINLINE void soften() const {
        for_servos([&](const FreedomLanes& drive, ServoLanes& servo, std::span<RowLanes> rows) HWY_ATTR {
            Lanes response = zero(), rigid = zero();
            for (const RowLanes& row : rows)
                response = hn::Max(response, state_.response_of(link_, row)), rigid = hn::Max(rigid, row.compliance);
            const Lanes before = hn::Max(servo.compliance, servo.softened);
            tune(drive, inverse_or_zero(response), rigid, servo);
            for (RowLanes& row : rows) {
                row.compliance = hn::Max(servo.compliance, servo.softened);
                row.min_speed = row.max_speed = row.min_speed + (row.compliance - before) * row.impulse;
            }
        });
    }

    /// Sets the rows' targets for all passes of a substep. The rows must still have the last substep's impulses.
    HWY_NOINLINE void aim() const {
        for_servos([&](const FreedomLanes& drive, ServoLanes& servo, std::span<RowLanes> rows) HWY_ATTR {
            if (rows.size() == 1) {
                aim_axis(drive, servo, rows[0]);
            } else {
                aim_ball_motor(servo, rows);
            }
        });
    }

private:
    /// A spring drives its joint no faster than about this, so that the substeps can follow it, m/s or rad/s.
    static constexpr float fastest = 50;
    static constexpr float longest_substep = 1.0F / 360;
    /// The most that a spring's stiffness may be, times the square of the substep and a rigid row's compliance. That is
    /// as stiff as a lock. A ball joint's motor must be far softer than its limits, since its target may lie beyond.
    static constexpr float stiffest = 0.4F, stiffest_in_strand = 0.08F, stiffest_at_limits = 0.01F;

    /// Calls `visit(freedom, servo, rows)`. A ball joint's motor has three rows, and any other servo has one.
    template <class Visit>
    HWY_INLINE void for_servos(const Visit& visit) const {
        ServoLanes* servo = state_.servos + link_.first_servo;
        if (link_.has_ball_motor()) return visit(freedom(JointConstraint::ball_motor), *servo, rows_.last(3));
        unsigned rows = link_.servo_rows;
        for (unsigned bits = link_.servos; bits != 0; bits &= bits - 1, rows &= rows - 1)
            visit(freedom(std::countr_zero(bits)), *servo++, rows_.subspan(std::countr_zero(rows), 1));
    }

    /// `mass` is the row's effective mass if its two bodies were free, which is the least that it can be.
    HWY_INLINE void tune(const FreedomLanes& drive, Lanes mass, Lanes rigid, ServoLanes& servo) const {
        const bool at_limits = link_.has_ball_motor() && link_.row_count > link_.locked() + 3;
        const Lanes most = all(at_limits ? stiffest_at_limits : batch_.is_strand ? stiffest_in_strand : stiffest);
        const Lanes time = all(drive_time(problem_));
        // Stiffness and damping are in units of mass from here on. Scaling both keeps the time that it takes to settle.
        const Lanes wanted = drive.stiffness * time * time, share = most / hn::Max(wanted * rigid, most);
        const Lanes stiffness = wanted * share, damping = drive.damping * time * share;
        // A spring that is too stiff for the longest substep is damped alike in shorter ones.
        const float stretch = std::max(longest_substep / drive_time(problem_), 1.0F);
        const Lanes excess = stiffness * all(stretch) - mass * all(link_.explicit_share / stretch);
        const Lanes implicit = hn::Max(excess, mass * all(1e-6F));
        const Lanes give = all(1) / hn::Max(damping + implicit, all(1 / max_compliance));
        servo.compliance = hn::Max(give, rigid);
        servo.pull = stiffness * give / time;
        servo.follow = damping * give;
        servo.ramp = all(1) + servo.compliance * mass;
        // A target beyond a limit preloads the spring, but by no more than pushes the limit back a millimetre.
        servo.overreach = all(1e-3F) * most / hn::Max(stiffness * rigid, all(1e-20F));
    }

    [[nodiscard]] HWY_INLINE Lanes last_speed(const RowLanes& row) const {
        return state_.speed_at(row, a_.last_velocity, b_.last_velocity);
    }

    /// The largest target speed that a spring may have. It bounds the growth of its force, and never the force itself,
    /// so it is felt only at high speed, and only as a loss. `approach` is the speed toward the target.
    [[nodiscard]] static HWY_INLINE Lanes max_pull(const ServoLanes& servo, Lanes last_impulse, Lanes approach) {
        return servo.compliance * last_impulse + (all(fastest) - hn::Min(approach, zero())) * servo.ramp;
    }

    HWY_INLINE void aim_axis(const FreedomLanes& drive, const ServoLanes& servo, RowLanes& row) const {
        const Lanes speed = last_speed(row);
        const Lanes target = clamp(drive.rest, drive.low - servo.overreach, drive.high + servo.overreach);
        const Lanes pull = (target - row.value) * servo.pull;
        const Lanes most = max_pull(servo, hn::Abs(row.impulse), choose(pull < zero(), hn::Neg(speed), speed));
        const Lanes wanted = clamp(pull, hn::Neg(most), most) + eased_speed(drive, problem_.substep) * servo.follow;
        row.min_speed = row.max_speed = problem_.instant ? speed : wanted;
    }

    HWY_INLINE void aim_ball_motor(ServoLanes& servo, std::span<RowLanes> rows) const {
        const Lanes3 speed{last_speed(rows[0]), last_speed(rows[1]), last_speed(rows[2])};
        const Lanes3 pull = Lanes3{rows[0].value, rows[1].value, rows[2].value} * hn::Neg(servo.pull);
        const Lanes size = length(pull), last_impulse = length({rows[0].impulse, rows[1].impulse, rows[2].impulse});
        const Lanes most = max_pull(servo, last_impulse, dot(speed, pull) * inverse_or_zero(size));
        const Lanes3 wanted = problem_.instant ? speed : pull * (most / hn::Max(size, most));
        rows[0].min_speed = wanted.x, rows[1].min_speed = wanted.y, rows[2].min_speed = wanted.z;

        // An overloaded motor is softened until its impulse is just above the cap, which gives its true direction.
        constexpr float margin = 0.95F;
        const Lanes at_cap = length(wanted - speed) * inverse_or_zero(rows[0].max_impulse);
        servo.softened = hn::Min(at_cap * all(margin), all(max_compliance));
        const Lanes compliance = hn::Max(servo.compliance, servo.softened);
        for (RowLanes& row : rows) {
            state_.outdate_factors(hn::Or(row.compliance != compliance, hn::Abs(row.active_bound) != own_.intact));
            row.max_speed = row.min_speed, row.compliance = compliance, row.active_bound = own_.intact;
        }
    }
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
