// The constraint rows of each joint in an articulation, and the transfer of its state to and from the SIMD lanes.
#if defined(TUMBLE_JOINT_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_JOINT_ROWS_INL
#undef TUMBLE_JOINT_ROWS_INL
#else
#define TUMBLE_JOINT_ROWS_INL
#endif

#include <bit>

#include "server/physics/solver/articulation_state-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

class JointRowsOf : LinkRows {
public:
    HWY_INLINE JointRowsOf(const Problem& problem, const ArticulationBatch& batch, const ArticulationState& state,
                           std::size_t index)
        : LinkRows(problem, batch, state, index) {}

    HWY_INLINE void load() const {
        const JointLanes joints = own_joints();
        const Lanes3 arm_a = joints.read(offsetof(JointConstraint, arm_a)).xyz;
        const Lanes3 arm_b = joints.read(offsetof(JointConstraint, arm_b)).xyz;
        const Quad offset = joints.read(offsetof(JointConstraint, offset));
        own_.pose.arm_a = transpose_times(a_.axes, arm_a), own_.pose.arm_b = transpose_times(b_.axes, arm_b);
        own_.pose.offset = offset.xyz - arm_a + arm_b;
        if (link_.form != JointForm::Ball) {
            own_.pose.frame_a = compose(inverse(a_.frame), joints.read(offsetof(JointConstraint, frame_a)));
            own_.pose.frame_b = compose(inverse(b_.frame), joints.read(offsetof(JointConstraint, frame_b)));
        }
        const auto axis_distances = [](const Lanes3& arm) HWY_ATTR {
            const auto [x, y, z] = scale(arm, arm);
            return Lanes3{hn::Sqrt(y + z), hn::Sqrt(x + z), hn::Sqrt(x + y)};
        };
        own_.axis_distances_a = axis_distances(own_.pose.arm_a),
        own_.axis_distances_b = axis_distances(own_.pose.arm_b);
        const Quad transmitted_impulse =
            link_.breakable ? joints.read(offsetof(JointConstraint, transmitted_impulse)) : Quad{zero3(), all(1)};
        own_.transmitted_impulse = transmitted_impulse.xyz, own_.intact = transmitted_impulse.w,
        own_.break_impulse = offset.w;
        own_.freedoms[0].value = zero();

        // An impact starts from no impulse, since it comes on top of the forces of the step.
        const Lanes substep = problem_.instant ? zero() : own_.intact * all(problem_.substep);
        const Quad first = joints.read(offsetof(JointConstraint, lock_forces));
        const Quad second =
            link_.locked() > 4 ? joints.read(offsetof(JointConstraint, lock_forces) + sizeof(Quat)) : first;
        const Lanes forces[] = {first.xyz.x, first.xyz.y, first.xyz.z, first.w, second.xyz.x, second.xyz.y};
        for (Index i = 0; i < link_.locked(); ++i) {
            RowLanes& row = rows_[i];
            row.impulse = forces[i] * substep, row.active_bound = own_.intact, row.max_impulse = all(huge_value);
        }
        for_free_rows([&](std::size_t i, bool is_drive, RowLanes& row) HWY_ATTR {
            const Quad bounds = joints.read(freedom_offset(i) + offsetof(JointConstraint::Freedom, low));
            const Lanes3 spring = joints.read(freedom_offset(i) + offsetof(JointConstraint::Freedom, stiffness)).xyz;
            const Lanes3 last = joints.read(freedom_offset(i) + offsetof(JointConstraint::Freedom, value)).xyz;
            own_.freedoms[i] = {bounds.xyz.x, bounds.xyz.y, bounds.xyz.z, bounds.w,
                                spring.x,     spring.y,     spring.z,     last.x};
            const Lanes force = is_drive ? last.z : last.y;
            const LaneMask is_active = is_drive ? hn::Abs(force) < bounds.w * all(0.9999F) : force != zero();
            row.impulse = force * substep;
            row.active_bound = choose(is_active, choose(force < zero(), hn::Neg(own_.intact), own_.intact), zero());
            row.max_impulse = is_drive ? bounds.w * all(std::min(problem_.substep, longest_drive)) : all(huge_value);
        });
    }

    /// Rebuilds the rows for the bodies' present poses.
    HWY_INLINE void linearize() const {
        JointPose pose{a_.axes * own_.pose.arm_a, b_.axes * own_.pose.arm_b, zero3(), a_.frame, b_.frame};
        pose.offset = own_.pose.offset + (a_.moved - b_.moved) + (pose.arm_a - pose.arm_b);
        if (link_.form != JointForm::Ball) {
            pose.frame_a = compose(a_.frame, own_.pose.frame_a), pose.frame_b = compose(b_.frame, own_.pose.frame_b);
        }
        own_.arm_a = pose.arm_a, own_.arm_b = pose.arm_b, own_.offset = pose.offset;
        JointRows made;
        make_rows(link_.form, pose, own_.freedoms[0].value, made);
        const auto set = [&](RowLanes& row, const JointRow& from, bool is_length) HWY_ATTR {
            row.sides = {
                {{from.linear, transpose_times(a_.axes, from.a)}, {-from.linear, -transpose_times(b_.axes, from.b)}}};
            row.value = from.value;
            row.compliance = is_length ? state_.head.linear_compliance : state_.head.angular_compliance;
            if (batch_.is_strand) row.compliance += state_.response_of(link_, row) * all(strand_compliance);
        };
        for (Index i = 0; i < link_.locked(); ++i) set(rows_[i], made[i], is_travel(i));
        for_free_rows([&](std::size_t i, bool is_drive, RowLanes& row) HWY_ATTR {
            set(row, made[link_.locked() + i], slides());
            own_.freedoms[i].value = row.value;
            if (is_drive) soften_spring(own_.freedoms[i], row);
        });
    }

    /// Sets the rows' target speeds. Only the push pass corrects position errors.
    template <Pass pass>
    HWY_INLINE void set_targets() const {
        const Lanes rate = all((batch_.is_strand ? strand_correction : correction) / problem_.substep);
        const auto correcting = [&](Lanes error) HWY_ATTR {
            return pass == Pass::Push ? clamp(error * rate, all(-fastest_correction), all(fastest_correction)) : zero();
        };
        std::array<Lanes, JointConstraint::max_rows> level;  // The speed that keeps each row's value as it is.
        for (std::size_t i = 0; i < rows_.size(); ++i) level[i] = compliance_speed<pass>(rows_[i]);
        if constexpr (pass == Pass::Push) allow_for_curvature(level.data());
        for (Index i = 0; i < link_.locked(); ++i)
            rows_[i].min_speed = rows_[i].max_speed = level[i] - correcting(rows_[i].value);
        for_free_rows([&](std::size_t i, bool is_drive, RowLanes& row) HWY_ATTR {
            const FreedomLanes& freedom = own_.freedoms[i];
            const Lanes below = row.value - freedom.low, above = freedom.high - row.value;
            if (is_drive) return set_drive_target<pass>(freedom, below, above, row);
            // The joint may move up to its limit in one substep, and no farther.
            const LaneMask has_room = freedom.low < freedom.high;
            const auto toward = [&](Lanes room) HWY_ATTR {
                return choose(hn::And(has_room, room > zero()), room * all(1 / problem_.substep), correcting(room));
            };
            const Lanes still = level[static_cast<std::size_t>(&row - rows_.data())];
            row.min_speed = still - toward(below), row.max_speed = still + toward(above);
        });
    }

    /// The impulse on a in this substep.
    [[nodiscard]] HWY_INLINE Lanes3 linear_impulse() const {
        Lanes3 sum = zero3();
        for (const RowLanes& row : rows_) sum = sum + row.sides[0].linear * row.impulse;
        return sum;
    }

    /// Adds to each body's wanted mass and moment. A force that turns with a body pulls it into line like a spring,
    /// whose stiffness is the force times the arm. A rod or a rope does the same across its length.
    HWY_INLINE void want_inertia() const {
        Lanes3 pull = zero3(), bend = zero3();
        for (Index i = 0; i < rows_.size(); ++i) {
            const RowLanes& row = rows_[i];
            if (is_travel(i)) {
                pull = pull + row.sides[0].linear * row.impulse;
            } else {
                bend = bend + row.sides[0].angular * row.impulse;
            }
        }
        const auto stiffness = [&](const Lanes3& impulse) HWY_ATTR {
            return hn::Sqrt(hn::Min(dot(impulse, impulse), all(huge_value))) * all(problem_.substep * inertia_margin);
        };
        const Lanes force = stiffness(pull),
                    torque = link_.form == JointForm::Ball ? zero() : stiffness(bend) * all(torque_share);
        BodyLanes &a = state_.bodies[link_.bodies[0]], &b = state_.bodies[link_.bodies[1]];
        a.moments_wanted = a.moments_wanted + own_.axis_distances_a * force + Lanes3{torque, torque, torque};
        b.moments_wanted = b.moments_wanted + own_.axis_distances_b * force + Lanes3{torque, torque, torque};
        if (link_.form != JointForm::Distance) return;
        const Lanes mass = all(2) * force / hn::Max(rows_[0].value, all(0.01F));
        a.mass_wanted += mass, b.mass_wanted += mass;
    }

    HWY_INLINE void store_forces() const {
        const JointLanes joints = own_joints();
        const Lanes per_substep = all(1 / problem_.substep);
        Lanes forces[6] = {zero(), zero(), zero(), zero(), zero(), zero()};
        for (Index i = 0; i < link_.locked(); ++i) forces[i] = rows_[i].impulse * per_substep;
        joints.write(offsetof(JointConstraint, lock_forces), {{forces[0], forces[1], forces[2]}, forces[3]});
        if (link_.locked() > 4)
            joints.write(offsetof(JointConstraint, lock_forces) + sizeof(Quat),
                         {{forces[4], forces[5], zero()}, zero()});
        std::array<Lanes3, 2> results{zero3(), zero3()};
        for_free_rows([&](std::size_t i, bool is_drive, RowLanes& row) HWY_ATTR {
            results[i].x = row.value;
            // Store no force for a limit that is about to release, or its sign would suggest the opposite limit.
            const LaneMask counts = is_drive ? row.impulse != zero() : row.active_bound * row.impulse > zero();
            (is_drive ? results[i].z : results[i].y) = choose(counts, row.impulse * per_substep, zero());
            joints.write(freedom_offset(i) + offsetof(JointConstraint::Freedom, value), {results[i], zero()});
        });
    }

    HWY_INLINE void store_break_state() const {
        own_joints().write(offsetof(JointConstraint, transmitted_impulse),
                           {own_.transmitted_impulse + linear_impulse(), own_.intact});
    }

private:
    using JointLanes = LaneConstraints<JointConstraint>;

    /// The share of a position error that one substep corrects. Strands disturb each other, so they use less to avoid
    /// overshoot.
    static constexpr float correction = 0.4F, strand_correction = 0.08F;
    /// Strands also need more compliance, which is this share of the inverse effective mass of a row's own two bodies.
    static constexpr float strand_compliance = 0.04F;
    /// The share of the curvature that is compensated. It is below 1 so that the remaining error removes energy and
    /// never adds it.
    static constexpr float curvature_share = 0.92F;
    /// The safety factor on added inertia, and the weight of a torque relative to a force times its arm.
    static constexpr float inertia_margin = 1.4F, torque_share = 0.12F;
    static constexpr float fastest_correction = 30;  // m/s or rad/s
    /// In an impact, a motor's impulse is limited to its force times this time, s.
    static constexpr float longest_drive = 1.0F / 300;

    static constexpr std::size_t freedom_offset(std::size_t i) {
        return offsetof(JointConstraint, freedoms) + i * sizeof(JointConstraint::Freedom);
    }

    [[nodiscard]] HWY_INLINE bool slides() const {
        return link_.form == JointForm::Slider || link_.form == JointForm::Distance;
    }

    /// Whether a row is a length, and not an angle.
    [[nodiscard]] HWY_INLINE bool is_travel(Index row) const {
        return row < link_.locked() ? row < (link_.form == JointForm::Slider ? 2 : 3) : slides();
    }

    [[nodiscard]] HWY_INLINE JointLanes own_joints() const {
        return {batch_.lane_count, [this](std::size_t lane) HWY_ATTR { return source(lane).joint; }};
    }

    /// Calls `visit(freedom, is_drive, row)`.
    template <class Visit>
    HWY_INLINE void for_free_rows(const Visit& visit) const {
        Index row = link_.locked();
        for (unsigned bits = link_.free_rows; bits != 0; bits &= bits - 1) {
            const auto bit = static_cast<std::size_t>(std::countr_zero(bits));
            visit(bit / 2, bit % 2 == 1, rows_[row++]);
        }
    }

    /// Anchors move on arcs, so a row's value changes even at zero speed. This gives the speeds that compensate for
    /// that over a substep. Correcting the error afterward instead would add energy.
    HWY_INLINE void allow_for_curvature(Lanes* speeds) const {
        const Lanes3 swing_a = cross(a_.spin, own_.arm_a), swing_b = cross(b_.spin, own_.arm_b);
        const Lanes3 inward = cross(a_.spin, swing_a) - cross(b_.spin, swing_b);
        const Lanes3 twist =
            link_.form == JointForm::Ball ? zero3() : transpose_times(a_.axes, cross(a_.spin, b_.spin));
        for (Index i = 0; i < rows_.size(); ++i) {
            const auto& [a, b] = rows_[i].sides;
            Lanes bend = dot(a.angular, a_.wobble) + dot(b.angular, b_.wobble);
            if (!is_travel(i)) {
                bend += dot(a.angular, twist);
            } else if (bend += dot(a.linear, inward); slides()) {
                const Lanes3 drift = a_.last_velocity.linear - b_.last_velocity.linear + swing_a - swing_b;
                if (link_.form == JointForm::Distance) {
                    const Lanes3 across = cross(drift, a.linear);
                    bend += dot(across, across) /
                            hn::Max(rows_[i].value, length(across) * all(problem_.substep) + all(1e-6F));
                } else {
                    const Lanes3 turn = cross(b_.spin, a.linear);
                    bend += dot(turn, drift + drift) + dot(cross(b_.spin, turn), own_.offset);
                }
            }
            speeds[i] = bend * all(-problem_.substep / 2 * curvature_share);
        }
    }

    static HWY_INLINE LaneMask is_spring(const FreedomLanes& freedom) {
        return freedom.stiffness + freedom.damping > zero();
    }

    /// A spring is integrated explicitly, from its extension at the start of a substep, which conserves energy. Only
    /// the stiffness beyond the stable limit is integrated implicitly.
    HWY_INLINE void soften_spring(const FreedomLanes& freedom, RowLanes& row) const {
        if (!any(is_spring(freedom))) return;
        const Lanes substep = all(problem_.substep);
        const Lanes mass = inverse_or_zero(state_.response_of(link_, row));
        const Lanes excess = hn::Max(freedom.stiffness * substep * substep - mass, mass * all(1e-6F));
        const Lanes give = inverse_or_zero(freedom.damping * substep + excess);
        row.compliance = choose(is_spring(freedom), hn::Max(give, row.compliance), row.compliance);
    }

    template <Pass pass>
    HWY_INLINE void set_drive_target(const FreedomLanes& freedom, Lanes below, Lanes above, RowLanes& row) const {
        // A motor eases up to a limit, so that the two do not fight.
        const Lanes ease = all(0.5F / problem_.substep);
        const Lanes speed = clamp(freedom.speed, hn::Neg(hn::Max(below, zero())) * ease, hn::Max(above, zero()) * ease);
        // A spring's force is applied once per substep, in the push pass. In later passes only its damping responds.
        const Lanes pull = pass == Pass::Push
                               ? (freedom.rest - row.value) * freedom.stiffness * all(problem_.substep) * row.compliance
                               : state_.speed_of(link_, row) + compliance_speed<pass>(row);
        row.min_speed = row.max_speed = choose(is_spring(freedom), pull, speed + compliance_speed<pass>(row));
        if (problem_.instant) row.compliance = choose(is_spring(freedom), all(1e12F), row.compliance);
    }
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
