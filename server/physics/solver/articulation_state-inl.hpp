// The memory of one batch of articulations. Angular parts are along each body's own principal axes, where its inverse
// mass is six numbers.
#if defined(TUMBLE_ARTICULATION_STATE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_ARTICULATION_STATE_INL
#undef TUMBLE_ARTICULATION_STATE_INL
#else
#define TUMBLE_ARTICULATION_STATE_INL
#endif

#include "server/physics/solver/joint_geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// Stands in for infinity in speeds and impulses.
constexpr float boundless = 1e30F;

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
    Lanes3x3 axes;
    Lanes3 moved;
    Lanes3 agility, sluggishness;  ///< S along each axis, and its inverse.

    LaneTwist velocity;
    LaneTwist inverse_mass;  ///< It is lowered while the joints pull very hard. See `stiffen`.
    Lanes mass_wanted;
    Lanes3 moments_wanted;
    LaneTwist first_velocity;  ///< When the step began.
    LaneTwist last_velocity;   ///< When the last substep ended.
    Lanes3 spin, wobble;       ///< As of then: its spin in the world's axes, and how fast that changes by itself.
    LaneTwist applied;         ///< What the links have added in this substep, in the solver's coordinates.
};

/// Works out `spin` and, by Euler's equations, `wobble`.
HWY_INLINE void note_spin(BodyLanes& body) {
    const Lanes3& spin = body.last_velocity.angular;
    const Lanes3 momentum = scale(scale(spin, body.sluggishness), body.sluggishness);
    body.spin = body.axes * spin;
    body.wobble = scale(scale(cross(momentum, spin), body.agility), body.agility);
}

/// One equation. With its compliance, its speed must be from `slowest` to `fastest`, as far as an impulse of up to
/// `strongest` either way can make it so. A lock, a limit, a motor, a spring and a contact point are all of this form.
struct RowLanes {
    std::array<LaneTwist, 2> sides;  ///< Its speed is the sum of these times the velocities of a and b.
    Lanes impulse;
    Lanes slowest, fastest, strongest;
    Lanes compliance;  ///< The speed that it gives way by for each unit of impulse.
    Lanes held;        ///< 1 while it is held at `slowest`, -1 at `fastest`, and 0 while its impulse is fixed.
    Lanes value;       ///< An error, an angle, a length or a gap.
};

struct FreedomLanes {
    Lanes low, high, speed, max_force;
    Lanes stiffness, damping, rest;
    Lanes value;
};

struct LinkLanes {
    /// Arms and frames are along the bodies' principal axes. The offset leaves out the arms and the bodies' moves.
    JointPose pose;
    Lanes3 arm_a, arm_b, offset;  ///< As they are now, in the world's axes.
    Lanes3 reach_a, reach_b;      ///< How far the anchors are from each principal axis.
    Lanes3 passed_on;             ///< Before this substep.
    Lanes strength, intact;
    std::array<FreedomLanes, 2> freedoms;
};

struct alignas(64) ArticulationHead {
    Lanes linear_compliance, angular_compliance;
    Lanes3 velocity;  ///< Of the centre of mass, when the step began.
    Lanes outdated;   ///< 1 where the rows, the masses or the holds have changed since the factors were found.
    bool begun;       ///< The impulses are those of a substep, and no longer a first guess.
};

struct ArticulationState {
    /// A float's lanes take twice the room as doubles.
    using Doubles = std::array<double, lane_count>;

    static std::size_t bytes_for(const Plan& plan) {
        const std::size_t bytes = sizeof(ArticulationHead) + plan.movable.size() * sizeof(BodyLanes) +
                                  plan.links.size() * sizeof(LinkLanes) + plan.row_count * sizeof(RowLanes) +
                                  plan.row_count * sizeof(Lanes) +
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
          changes(reinterpret_cast<Lanes*>(rows.data() + rows.size())) {}

    [[nodiscard]] HWY_INLINE std::span<RowLanes> rows_of(const Plan::Link& link) const {
        return rows.subspan(link.first_row, link.row_count);
    }

    [[nodiscard]] HWY_INLINE Lanes speed_of(const Plan::Link& link, const RowLanes& row) const {
        return dot(row.sides[0], bodies[link.bodies[0]].velocity) + dot(row.sides[1], bodies[link.bodies[1]].velocity);
    }

    /// The speed that a unit impulse would give a row if its two bodies were free.
    [[nodiscard]] HWY_INLINE Lanes response_of(const Plan::Link& link, const RowLanes& row) const {
        return dot(scale(row.sides[0], row.sides[0]), bodies[link.bodies[0]].inverse_mass) +
               dot(scale(row.sides[1], row.sides[1]), bodies[link.bodies[1]].inverse_mass);
    }

    /// Applies `changes`, as impulses, to the bodies.
    HWY_NOINLINE void apply_changes() const {
        for (const Plan::Link& link : plan.links) {
            for (std::size_t side = 0; side < 2; ++side) {
                if (!link.movable[side]) continue;
                LaneTwist sum = zero_twist();
                for (Index r = link.first_row; r < link.first_row + link.row_count; ++r)
                    sum = sum + rows[r].sides[side] * changes[r];
                BodyLanes& body = bodies[link.bodies[side]];
                body.velocity = body.velocity + scale(sum, body.inverse_mass);
            }
        }
    }

    HWY_INLINE void outdate_factors(LaneMask lanes) const { head.outdated = choose(lanes, all(1), head.outdated); }

    const Plan& plan;
    ArticulationHead& head;
    double *entries, *unknowns;
    std::span<BodyLanes> bodies;
    LinkLanes* links;
    std::span<RowLanes> rows;
    Lanes* changes;  ///< By row: the speeds that are lacking, and then the impulses that add them.
};

/// A rigid row keeps the give that its impulse so far explains, so that a later pass takes out all of its speed.
template <Pass pass>
HWY_INLINE Lanes held_speed(const RowLanes& row) {
    return pass == Pass::Push ? zero() : row.compliance * row.impulse;
}

/// The same link in each lane's articulation.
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
