// The constraint rows of each joint in an articulation, and the transfer of its state to and from the SIMD lanes.
#if defined(TUMBLE_JOINT_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_JOINT_ROWS_INL
#undef TUMBLE_JOINT_ROWS_INL
#else
#define TUMBLE_JOINT_ROWS_INL
#endif

#include <bit>

#include "server/physics/solver/joint_generic-inl.hpp"
#include "server/physics/solver/joint_servos-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// What a joint gives to its body a in one substep.
struct JointImpulse {
    Lanes3 linear, angular;  ///< The angular part is about a's anchor.
};

class JointRowsOf : LinkRows {
public:
    HWY_INLINE JointRowsOf(const Problem& problem, const ArticulationBatch& batch, const ArticulationState& state,
                           std::size_t index)
        : LinkRows(problem, batch, state, index) {}

    HWY_INLINE void load() const {
        const JointLanes joints = own_joints();
        const auto [arm_a, break_angular_impulse] = joints.read(offsetof(JointConstraint, arm_a));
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
        const Quad transmitted_impulse = joints.read(offsetof(JointConstraint, transmitted_impulse));
        own_.transmitted_impulse = transmitted_impulse.xyz, own_.intact = transmitted_impulse.w;
        own_.transmitted_angular_impulse =
            bears_torque() ? joints.read(offsetof(JointConstraint, transmitted_angular_impulse)).xyz : zero3();
        own_.break_impulse = offset.w, own_.break_angular_impulse = break_angular_impulse;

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
        for_tracked_freedoms([&](std::size_t i, RowLanes* limit, RowLanes* drive) HWY_ATTR {
            const FreedomSources sources = own_freedoms(i);
            const Quad bounds = sources.read(offsetof(JointConstraint::Freedom, low));
            const Quad spring = sources.read(offsetof(JointConstraint::Freedom, stiffness));
            const Lanes3 last = sources.read(offsetof(JointConstraint::Freedom, value)).xyz;
            freedom(i) = {bounds.xyz.x, bounds.xyz.y, bounds.xyz.z, bounds.w, spring.xyz.x * spring.w,
                          spring.xyz.y, spring.xyz.z, last.x};
            const auto start = [&](RowLanes& row, Lanes force, LaneMask is_active, Lanes max_impulse) HWY_ATTR {
                row.impulse = force * substep, row.max_impulse = max_impulse;
                row.active_bound = choose(is_active, choose(force < zero(), hn::Neg(own_.intact), own_.intact), zero());
            };
            if (limit != nullptr) start(*limit, last.y, last.y != zero(), all(huge_value));
            if (drive != nullptr) {
                start(*drive, last.z, hn::Abs(last.z) < bounds.w * all(0.9999F), bounds.w * all(drive_time(problem_)));
            }
        });
        if (link_.servos != 0) servos().load();
    }

    /// Rebuilds the rows for the bodies' present poses.
    HWY_INLINE void linearize() const {
        JointPose pose{in_world(a_, own_.pose.arm_a), in_world(b_, own_.pose.arm_b), zero3(), a_.frame, b_.frame};
        pose.offset = own_.pose.offset + (a_.moved - b_.moved) + (pose.arm_a - pose.arm_b);
        if (link_.form != JointForm::Ball) {
            pose.frame_a = compose(a_.frame, own_.pose.frame_a), pose.frame_b = compose(b_.frame, own_.pose.frame_b);
        }
        own_.arm_a = pose.arm_a, own_.arm_b = pose.arm_b, own_.offset = pose.offset;
        JointRows made;
        const bool generic = link_.form == JointForm::Generic;
        if (generic) {
            make_generic_rows(link_, pose, made);
        } else {
            make_rows(link_.form, pose, made);
        }
        if (link_.has_ball_motor())
            servos().make_ball_motor_rows(pose, &made[link_.locked() + JointConstraint::ball_motor]);
        const auto set = [&](RowLanes& row, const JointRow& from) HWY_ATTR {
            row.angular = {transpose_times(a_.axes, from.a), transpose_times(b_.axes, -from.b)};
            if (state_.kind_of(row) == RowKind::Travel) row.linear = from.linear;
            row.value = from.value;
            row.compliance = is_travel(index_of(row)) ? state_.head.linear_compliance : state_.head.angular_compliance;
            if (batch_.is_strand) row.compliance += state_.response_of(link_, row) * all(strand_compliance);
        };
        unsigned locked = generic ? link_.locked_axes : (1U << link_.locked()) - 1;
        for (Index i = 0; locked != 0; locked &= locked - 1) set(rows_[i++], made[std::countr_zero(locked)]);
        for_tracked_freedoms([&](std::size_t i, RowLanes* limit, RowLanes* drive) HWY_ATTR {
            JointRow& from = made[generic ? i : link_.locked() + i];
            if (counts_turns(i)) from.value = unwrapped(from.value, freedom(i).value);
            freedom(i).value = from.value;
            if (limit != nullptr) set(*limit, from);
            if (drive != nullptr) set(*drive, from);
            if (drive != nullptr && link_.form == JointForm::Distance) soften_spring(freedom(i), *drive);
        });
        if (link_.servos != 0) servos().soften();
    }

    /// Sets the rows' target speeds. Only the push pass corrects position errors. Servos have theirs already.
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
            if (is_servo(index_of(row))) return;
            if (is_drive) return set_drive_target<pass>(freedom(i), row);
            const Lanes below = row.value - freedom(i).low, above = freedom(i).high - row.value;
            // The joint may move up to its limit in one substep, and no farther.
            const LaneMask has_room = freedom(i).low < freedom(i).high;
            const auto toward = [&](Lanes room) HWY_ATTR {
                return choose(hn::And(has_room, room > zero()), room * all(1 / problem_.substep), correcting(room));
            };
            const Lanes still = level[index_of(row)];
            row.min_speed = still - toward(below), row.max_speed = still + toward(above);
        });
    }

    /// What it has transmitted in this tick before this substep, and in this substep.
    [[nodiscard]] HWY_INLINE std::array<JointImpulse, 2> loads() const {
        // Along an axis that is locked for both bodies, their locks bear the load. The joint's impulse there is only
        // its rounding error over its compliance.
        const auto either = [](const Lanes3& a, const Lanes3& b) HWY_ATTR {
            const auto one = [](Lanes sum) HWY_ATTR { return choose(sum > zero(), all(1), zero()); };
            return Lanes3{one(a.x + b.x), one(a.y + b.y), one(a.z + b.z)};
        };
        const Lanes3 moves = either(a_.own_inverse_mass, b_.own_inverse_mass);
        const Lanes3 turns =
            either(a_.sqrt_inverse_inertia * a_.index.movable, b_.sqrt_inverse_inertia * b_.index.movable);
        const JointImpulse now = impulse();
        return {{{scale(own_.transmitted_impulse, moves), scale(own_.transmitted_angular_impulse, turns)},
                 {scale(now.linear, moves), scale(now.angular, turns)}}};
    }

    /// In the world's axes.
    [[nodiscard]] HWY_INLINE JointImpulse impulse() const {
        const JointImpulse own = own_impulse();
        return {own.linear, bears_torque() ? a_.axes * own.angular : own.angular};
    }

    /// Adds the impulse of a finished substep to the tick's.
    HWY_INLINE void transmit() const {
        const JointImpulse last = impulse();
        own_.transmitted_impulse = own_.transmitted_impulse + last.linear;
        if (bears_torque()) own_.transmitted_angular_impulse = own_.transmitted_angular_impulse + last.angular;
    }

    /// Adds to each body's wanted mass and moment. A force that turns with a body pulls it into line like a spring,
    /// whose stiffness is the force times the arm. A rod or a rope does the same across its length.
    HWY_INLINE void want_inertia() const {
        const auto [pull, bend] = own_impulse();
        const auto stiffness = [&](const Lanes3& impulse) HWY_ATTR {
            return hn::Sqrt(hn::Min(dot(impulse, impulse), all(huge_value))) * all(problem_.substep * inertia_margin);
        };
        const Lanes force = stiffness(pull), torque = bears_torque() ? stiffness(bend) * all(torque_share) : zero();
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
        for_tracked_freedoms([&](std::size_t i, RowLanes* limit, RowLanes* drive) HWY_ATTR {
            Quad results{{freedom(i).value, zero(), zero()}, zero()};
            // Store no force for a limit that is about to release, or its sign would suggest the opposite limit.
            if (limit != nullptr)
                results.xyz.y =
                    choose(limit->active_bound * limit->impulse > zero(), limit->impulse * per_substep, zero());
            if (drive != nullptr) results.xyz.z = drive->impulse * per_substep;
            if (drive != nullptr && is_servo(index_of(*drive))) results.w = state_.speed_of(link_, *drive);
            own_freedoms(i).write(offsetof(JointConstraint::Freedom, value), results);
        });
    }

    HWY_INLINE void store_transmitted() const {
        const JointLanes joints = own_joints();
        const auto [earlier, now] = loads();
        joints.write(offsetof(JointConstraint, transmitted_impulse), {earlier.linear + now.linear, own_.intact});
        if (!bears_torque()) return;
        joints.write(offsetof(JointConstraint, transmitted_angular_impulse), {earlier.angular + now.angular, zero()});
    }

    [[nodiscard]] HWY_INLINE ServoRowsOf servos() const { return {problem_, batch_, state_, index_}; }

private:
    using JointLanes = LaneConstraints<JointConstraint>;
    using FreedomSources = LaneConstraints<JointConstraint::Freedom>;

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

    [[nodiscard]] HWY_INLINE Index index_of(const RowLanes& row) const {
        return static_cast<Index>(&row - rows_.data());
    }
    /// Whether a row is a length, and not an angle.
    [[nodiscard]] HWY_INLINE bool is_travel(Index row) const { return (link_.travel_rows >> row & 1U) != 0; }
    [[nodiscard]] HWY_INLINE bool is_servo(Index row) const { return (link_.servo_rows >> row & 1U) != 0; }
    [[nodiscard]] HWY_INLINE bool bears_torque() const {
        return link_.form != JointForm::Ball && link_.form != JointForm::Distance;
    }

    /// Whether a freedom is an angle that includes whole turns.
    [[nodiscard]] HWY_INLINE bool counts_turns(std::size_t i) const {
        return link_.form == JointForm::Hinge ||
               (link_.form == JointForm::Generic && i >= 3 && i - 3 != link_.middle_axis);
    }

    /// The angular part is along a's principal axes.
    [[nodiscard]] HWY_INLINE JointImpulse own_impulse() const {
        JointImpulse sum{zero3(), zero3()};
        Index i = 0;
        if (link_.pinned()) sum.linear = {rows_[0].impulse, rows_[1].impulse, rows_[2].impulse}, i = 3;
        for (; i < rows_.size(); ++i) {
            const RowLanes& row = rows_[i];
            if (is_travel(i)) {
                sum.linear = sum.linear + row.linear * row.impulse;
            } else {
                sum.angular = sum.angular + row.angular[0] * row.impulse;
            }
        }
        return sum;
    }

    [[nodiscard]] HWY_INLINE FreedomSources own_freedoms(std::size_t i) const {
        return {batch_.lane_count, [this, i](std::size_t lane) HWY_ATTR { return &source(lane).joint->freedom(i); }};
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

    /// Calls `visit(freedom, limit, drive)`, with null for a row that the freedom lacks.
    template <class Visit>
    HWY_INLINE void for_tracked_freedoms(const Visit& visit) const {
        RowLanes* next = rows_.data() + link_.locked();
        for (unsigned bits = link_.tracked_freedoms; bits != 0; bits &= bits - 1) {
            const auto i = static_cast<std::size_t>(std::countr_zero(bits));
            RowLanes* const limit = (link_.free_rows & LinkShape::limit_bit(i)) != 0 ? next++ : nullptr;
            RowLanes* const drive = (link_.free_rows & LinkShape::drive_bit(i)) != 0 ? next++ : nullptr;
            visit(i, limit, drive);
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
            const RowLanes& row = rows_[i];
            Lanes bend = dot(row.angular[0], a_.wobble) + dot(row.angular[1], b_.wobble);
            if (!is_travel(i)) {
                bend += dot(row.angular[0], twist);
            } else if (bend += state_.along(row, inward); !link_.pinned()) {
                const Lanes3 drift = a_.last_velocity.linear - b_.last_velocity.linear + swing_a - swing_b;
                if (link_.form == JointForm::Distance) {
                    const Lanes3 across = cross(drift, row.linear);
                    bend +=
                        dot(across, across) / hn::Max(row.value, length(across) * all(problem_.substep) + all(1e-6F));
                } else {
                    const Lanes3 turn = cross(b_.spin, row.linear);
                    bend += dot(turn, drift + drift) + dot(cross(b_.spin, turn), own_.offset);
                }
            }
            speeds[i] = bend * all(-problem_.substep / 2 * curvature_share);
        }
        if (link_.form != JointForm::Generic || link_.middle_axis == EulerAxes::none) return;
        // The middle axis is fixed in neither body. Its first row is its lock or its limit, if it has either.
        const std::size_t axis = 3 + link_.middle_axis;
        const bool locked = (link_.locked_axes >> axis & 1U) != 0;
        if (!locked && (link_.free_rows & LinkShape::limit_bit(axis)) == 0) return;
        const Index row = locked ? std::popcount(link_.locked_axes & ((1U << axis) - 1))
                                 : link_.locked() + std::popcount(link_.free_rows & (LinkShape::limit_bit(axis) - 1U));
        const Lanes bend = middle_axis_curvature(EulerAxes(link_.middle_axis), compose(a_.frame, own_.pose.frame_a),
                                                 compose(b_.frame, own_.pose.frame_b), a_.spin - b_.spin);
        speeds[row] += bend * all(-problem_.substep / 2 * curvature_share);
    }

    static HWY_INLINE LaneMask is_spring(const FreedomLanes& drive) { return drive.stiffness + drive.damping > zero(); }

    /// A distance joint's spring is integrated explicitly, from its extension at the start of a substep, which
    /// conserves energy. Only the stiffness beyond the stable limit is integrated implicitly.
    HWY_INLINE void soften_spring(const FreedomLanes& drive, RowLanes& row) const {
        if (!any(is_spring(drive))) return;
        const Lanes substep = all(problem_.substep);
        const Lanes mass = inverse_or_zero(state_.response_of(link_, row));
        const Lanes excess = hn::Max(drive.stiffness * substep * substep - mass, mass * all(1e-6F));
        const Lanes give = inverse_or_zero(drive.damping * substep + excess);
        row.compliance = choose(is_spring(drive), hn::Max(give, row.compliance), row.compliance);
    }

    template <Pass pass>
    HWY_INLINE void set_drive_target(const FreedomLanes& drive, RowLanes& row) const {
        const Lanes speed = eased_speed(drive, problem_.substep);
        // A spring's force is applied once per substep, in the push pass. In later passes only its damping responds.
        const Lanes pull = pass == Pass::Push
                               ? (drive.rest - row.value) * drive.stiffness * all(problem_.substep) * row.compliance
                               : state_.speed_of(link_, row) + compliance_speed<pass>(row);
        row.min_speed = row.max_speed = choose(is_spring(drive), pull, speed + compliance_speed<pass>(row));
        if (problem_.instant) row.compliance = choose(is_spring(drive), all(1e12F), row.compliance);
    }
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
