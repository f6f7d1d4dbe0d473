// The memory of one batch of articulations. Angular parts are along each body's own principal axes, where its inverse
// mass is six numbers.
#if defined(TUMBLE_ARTICULATION_STATE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_ARTICULATION_STATE_INL
#undef TUMBLE_ARTICULATION_STATE_INL
#else
#define TUMBLE_ARTICULATION_STATE_INL
#endif

#include "server/physics/solver/inertia_frames-inl.hpp"
#include "server/physics/solver/joint_geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// Stands in for infinity in speeds and impulses.
constexpr float huge_value = 1e30F;

HWY_INLINE LaneTwist operator+(const LaneTwist& a, const LaneTwist& b) {
    return {a.linear + b.linear, a.angular + b.angular};
}
HWY_INLINE LaneTwist operator-(const LaneTwist& a, const LaneTwist& b) {
    return {a.linear - b.linear, a.angular - b.angular};
}
HWY_INLINE LaneTwist operator*(const LaneTwist& a, Lanes s) { return {a.linear * s, a.angular * s}; }
HWY_INLINE LaneTwist scale(const LaneTwist& a, const LaneTwist& b) {
    return {scale(a.linear, b.linear), scale(a.angular, b.angular)};
}
HWY_INLINE Lanes dot(const LaneTwist& a, const LaneTwist& b) {
    return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}
HWY_INLINE LaneTwist zero_twist() { return {zero3(), zero3()}; }

struct BodyLanes {
    LaneBodies index;
    Quad frame;
    Lanes3x3 axes;  ///< Its principal axes: those of `frame`, or the world's where `has_world_axes`.
    Lanes3 moved;
    Lanes3 sqrt_inverse_inertia, sqrt_inertia;  ///< S (see problem.hpp) along each principal axis, and its inverse.

    Lanes3 own_inverse_mass;  ///< Along each of the world's axes. It is 0 along one that is locked.
    bool any_world_axes;      ///< Some lane `has_world_axes`.

    LaneTwist velocity;
    LaneTwist inverse_mass;  ///< Lowered while the joints are under high tension. See `stiffen`.
    Lanes mass_wanted;
    Lanes3 moments_wanted;
    LaneTwist first_velocity;  ///< When the step began.
    LaneTwist last_velocity;   ///< When the last substep ended.
    Lanes3 spin, wobble;       ///< At that time: the spin in the world's axes, and its gyroscopic rate of change.
    LaneTwist applied;         ///< What the links have added in this substep, in the solver's coordinates.
};

/// Where a vector that is fixed in a body's `frame` points now.
HWY_INLINE Lanes3 in_world(const BodyLanes& body, const Lanes3& own) {
    if (!body.any_world_axes) return body.axes * own;
    return choose3(has_world_axes(body.sqrt_inverse_inertia), rotate(body.frame, own), body.axes * own);
}

/// Works out `spin` and, by Euler's equations, `wobble`.
HWY_INLINE void record_spin(BodyLanes& body) {
    const Lanes3& spin = body.last_velocity.angular;
    const Lanes3 momentum = scale(scale(spin, body.sqrt_inertia), body.sqrt_inertia);
    body.spin = body.axes * spin;
    body.wobble = scale(scale(cross(momentum, spin), body.sqrt_inverse_inertia), body.sqrt_inverse_inertia);
}

/// One constraint row. Its speed, including compliance, is kept between `min_speed` and `max_speed` by an impulse of at
/// most `max_impulse` either way. Locks, limits, motors, springs and contact points all have this form.
struct RowLanes {
    /// With `linear`, the Jacobian. The row's speed is the sum of these times the spins of a and b.
    std::array<Lanes3, 2> angular;
    Lanes impulse;
    Lanes min_speed, max_speed, max_impulse;
    Lanes compliance;    ///< The speed that it gives way by for each unit of impulse.
    Lanes active_bound;  ///< 1 while held at `min_speed`, -1 at `max_speed`, and 0 while the impulse is fixed.
    Lanes value;         ///< An error, an angle, a length or a separation.
    Lanes3 linear;       ///< For a. That for b is the opposite. Only a RowKind::Travel has it.
};

struct FreedomLanes {
    Lanes low, high, speed, max_force;
    Lanes stiffness, damping, rest;
    Lanes value;
};

/// A soft drive's response in one substep. A ball joint's motor uses the first of its three.
struct ServoLanes {
    Lanes compliance;  ///< Its row's, while its force is under the cap.
    Lanes softened;    ///< A larger compliance that brings a ball joint's torque down to the cap, or 0.
    Lanes pull;        ///< The row's target speed for each unit of distance from the target, 1/s.
    Lanes follow;      ///< The row's target speed for each unit of the motor's speed.
    Lanes ramp;        ///< The row's target speed that would give its two bodies a unit speed from rest.
    Lanes overreach;   ///< How far beyond a limit its target counts.
    Quad target;       ///< A ball joint's.
};

struct LinkLanes {
    /// Arms and frames are along the bodies' principal axes. The offset leaves out the arms and the bodies' moves.
    JointPose pose;
    Lanes3 arm_a, arm_b, offset;                              ///< As they are now, in the world's axes.
    Lanes3 axis_distances_a, axis_distances_b;                ///< How far the anchors are from each principal axis.
    Lanes3 transmitted_impulse, transmitted_angular_impulse;  ///< In this tick, before this substep.
    Lanes intact, break_impulse, break_angular_impulse;
};

struct alignas(64) ArticulationHead {
    Lanes linear_compliance, angular_compliance;
    Lanes3 velocity;  ///< The velocity of the articulation's centre of mass when the step began.
    Lanes outdated;   ///< 1 in lanes whose rows, masses or active set changed since the last factorisation.
    bool begun;       ///< The impulses come from a solved substep, and are no longer the initial guess.
};

struct ArticulationState {
    /// The storage for one value in every lane, as doubles.
    using Doubles = std::array<double, lane_count>;

    static std::size_t bytes_for(const Plan& plan) {
        const std::size_t bytes = sizeof(ArticulationHead) + plan.movable.size() * sizeof(BodyLanes) +
                                  plan.links.size() * sizeof(LinkLanes) + plan.row_count * sizeof(RowLanes) +
                                  plan.row_count * sizeof(Lanes) + plan.freedom_count * sizeof(FreedomLanes) +
                                  plan.servo_count * sizeof(ServoLanes) +
                                  (plan.entry_count + plan.unknown_count) * sizeof(Doubles);
        return (bytes + 63) / 64 * 64;
    }

    HWY_INLINE ArticulationState(const ArticulationBatch& batch, std::byte* memory)
        : plan(*batch.plan),
          head(*reinterpret_cast<ArticulationHead*>(memory + batch.first_byte)),
          entries(reinterpret_cast<double*>(&head + 1)),
          unknowns(entries + plan.entry_count * lane_count),
          bodies(reinterpret_cast<BodyLanes*>(unknowns + plan.unknown_count * lane_count), plan.movable.size()),
          links(reinterpret_cast<LinkLanes*>(bodies.data() + bodies.size())),
          rows(reinterpret_cast<RowLanes*>(links + plan.links.size()), plan.row_count),
          changes(reinterpret_cast<Lanes*>(rows.data() + rows.size())),
          freedoms(reinterpret_cast<FreedomLanes*>(changes + plan.row_count)),
          servos(reinterpret_cast<ServoLanes*>(freedoms + plan.freedom_count)) {}

    [[nodiscard]] HWY_INLINE std::span<RowLanes> rows_of(const Plan::Link& link) const {
        return rows.subspan(link.first_row, link.row_count);
    }

    [[nodiscard]] HWY_INLINE RowKind kind_of(const RowLanes& row) const {
        return plan.row_kinds[static_cast<std::size_t>(&row - rows.data())];
    }

    /// The dot product of a row's linear part with a vector.
    [[nodiscard]] HWY_INLINE Lanes along(const RowLanes& row, const Lanes3& v) const {
        switch (kind_of(row)) {
            case RowKind::PinX: return v.x;
            case RowKind::PinY: return v.y;
            case RowKind::PinZ: return v.z;
            case RowKind::Travel: return dot(row.linear, v);
            default: return zero();
        }
    }

    [[nodiscard]] HWY_INLINE Lanes3 linear_of(const RowLanes& row) const {
        const RowKind kind = kind_of(row);
        if (kind == RowKind::Travel) return row.linear;
        const auto one_if = [&](RowKind own) HWY_ATTR { return all(kind == own ? 1 : 0); };
        return {one_if(RowKind::PinX), one_if(RowKind::PinY), one_if(RowKind::PinZ)};
    }

    [[nodiscard]] HWY_INLINE Lanes speed_at(const RowLanes& row, const LaneTwist& a, const LaneTwist& b) const {
        return along(row, a.linear - b.linear) + (dot(row.angular[0], a.angular) + dot(row.angular[1], b.angular));
    }

    [[nodiscard]] HWY_INLINE Lanes speed_of(const Plan::Link& link, const RowLanes& row) const {
        return speed_at(row, bodies[link.bodies[0]].velocity, bodies[link.bodies[1]].velocity);
    }

    /// The speed that a unit impulse would give a row if its two bodies were free.
    [[nodiscard]] HWY_INLINE Lanes response_of(const Plan::Link& link, const RowLanes& row) const {
        const LaneTwist &a = bodies[link.bodies[0]].inverse_mass, &b = bodies[link.bodies[1]].inverse_mass;
        const Lanes3 both = a.linear + b.linear;
        return along(row, kind_of(row) == RowKind::Travel ? scale(row.linear, both) : both) +
               (dot(scale(row.angular[0], row.angular[0]), a.angular) +
                dot(scale(row.angular[1], row.angular[1]), b.angular));
    }

    /// Applies `changes`, as impulses, to the bodies. Without `with_locks`, it takes those of locked rows to be zero.
    HWY_NOINLINE void apply_changes(bool with_locks = true) const {
        for (const Plan::Link& link : plan.links) {
            Index r = link.first_row + (with_locks ? 0 : link.locked());
            const Index end = link.first_row + link.row_count;
            if (r == end) continue;
            Lanes3 linear = zero3(), on_a = linear, on_b = linear;
            if (plan.row_kinds[r] == RowKind::PinX) linear = {changes[r], changes[r + 1], changes[r + 2]};
            for (; r < end; ++r) {
                const Lanes change = changes[r];
                on_a = on_a + rows[r].angular[0] * change, on_b = on_b + rows[r].angular[1] * change;
                if (plan.row_kinds[r] == RowKind::Travel) linear = linear + rows[r].linear * change;
            }
            BodyLanes &a = bodies[link.bodies[0]], &b = bodies[link.bodies[1]];
            if (link.movable[0]) a.velocity = a.velocity + scale(LaneTwist{linear, on_a}, a.inverse_mass);
            if (link.movable[1]) b.velocity = b.velocity + scale(LaneTwist{-linear, on_b}, b.inverse_mass);
        }
    }

    HWY_INLINE void outdate_factors(LaneMask lanes) const { head.outdated = choose(lanes, all(1), head.outdated); }

    const Plan& plan;
    ArticulationHead& head;
    double *entries, *unknowns;
    std::span<BodyLanes> bodies;
    LinkLanes* links;
    std::span<RowLanes> rows;
    Lanes* changes;  ///< For each row: first the speed error, and after solving, the impulse that removes it.
    FreedomLanes* freedoms;
    ServoLanes* servos;
};

/// The speed that a row's compliance allows at its present impulse. Passes after the push add it to their target, so
/// that they remove all of the row's real speed.
template <Pass pass>
HWY_INLINE Lanes compliance_speed(const RowLanes& row) {
    return pass == Pass::Push ? zero() : row.compliance * row.impulse;
}

/// The rows of one link, across all lanes of a batch.
class LinkRows {
protected:
    HWY_INLINE LinkRows(const Problem& problem, const ArticulationBatch& batch, const ArticulationState& state,
                        std::size_t index)
        : problem_(problem),
          batch_(batch),
          state_(state),
          index_(index),
          link_(state.plan.links[index]),
          own_(state.links[index]),
          rows_(state.rows_of(link_)),
          a_(state.bodies[link_.bodies[0]]),
          b_(state.bodies[link_.bodies[1]]) {}

    [[nodiscard]] HWY_INLINE const ArticulationLink& source(std::size_t lane) const {
        return problem_.articulations.lanes[batch_.first_lane + lane].links[index_];
    }

    [[nodiscard]] HWY_INLINE FreedomLanes& freedom(std::size_t i) const {
        return state_.freedoms[link_.first_freedom + i];
    }

    const Problem& problem_;
    const ArticulationBatch& batch_;
    const ArticulationState& state_;
    std::size_t index_;
    const Plan::Link& link_;
    LinkLanes& own_;
    std::span<RowLanes> rows_;
    const BodyLanes &a_, &b_;
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
