// What a batch of contacts keeps through a step, and its view of the bodies' velocities.
#if defined(TUMBLE_CONTACT_STATE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_CONTACT_STATE_INL
#undef TUMBLE_CONTACT_STATE_INL
#else
#define TUMBLE_CONTACT_STATE_INL
#endif

#include "server/physics/solver/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// The angular Jacobian: what a unit impulse does to the spins of a and b, in inertia-scaled coordinates.
struct Levers {
    Lanes3 a, b;
};

struct ContactRow {
    Levers levers;
    Lanes mass;  ///< 0 in a lane whose manifold lacks this point.
    Lanes start_separation;
    Lanes separation;
    Lanes impulse;  ///< In this substep.
    Lanes total;    ///< The impulse over the whole step. While bouncing, the most that the bounce may add.
    Lanes arm;      ///< The distance from the centre of friction.
    Lanes rebound;  ///< The target separation speed after an impact, or 0. Negative for a point that was separating.
};

struct ContactHead {
    LaneBodies a, b;
    Lanes3 normal, u, v;
    Levers along_u, along_v, twist;
    Lanes mass_uu, mass_uv, mass_vv;  ///< The inverse of the 2 x 2 response along u and v.
    Lanes sliding_mass, twist_mass;
    Lanes friction, restitution;
    Lanes iterated;  ///< 1, or 0 in a lane whose normal impulses an articulation solves.
    Lanes impulse_u, impulse_v, impulse_twist;
    Lanes carrier;  ///< 1 if a is a turning support that b rides on, -1 if b is, and otherwise 0.
    /// Half of the rider's move in the last substep, which the support's levers have yet to follow.
    Lanes half_u, half_v;
    // A rare feature has only a flag here, and reads its data from the bodies or the manifolds.
    bool has_locks;     ///< Some body has a locked position axis.
    bool has_surfaces;  ///< Some manifold has a belt or rolling resistance.
};

/// The velocities of both sides while a batch works on them.
class ContactVelocities {
public:
    HWY_INLINE ContactVelocities(const ContactHead& head, const Twist* twists, const Mobility* mobility = nullptr)
        : head_(head), mobility_(mobility), a_(head.a.read(twists)), b_(head.b.read(twists)) {}

    HWY_INLINE void write(Twist* twists) const {
        head_.a.write(twists, a_);
        head_.b.write(twists, b_);
    }

    [[nodiscard]] HWY_INLINE Lanes linear(const Lanes3& axis) const { return dot(b_.linear - a_.linear, axis); }
    [[nodiscard]] HWY_INLINE Lanes angular(const Levers& levers) const {
        return dot(b_.angular, levers.b) - dot(a_.angular, levers.a);
    }

    HWY_INLINE void push(const Lanes3& impulse) {
        if (HWY_UNLIKELY(head_.has_locks)) {
            a_.linear = a_.linear - along_free_axes(impulse, head_.a, mobility_) * head_.a.inverse_mass;
            b_.linear = b_.linear + along_free_axes(impulse, head_.b, mobility_) * head_.b.inverse_mass;
            return;
        }
        a_.linear = a_.linear - impulse * head_.a.inverse_mass;
        b_.linear = b_.linear + impulse * head_.b.inverse_mass;
    }

    HWY_INLINE void turn(const Levers& levers, Lanes impulse) {
        a_.angular = a_.angular - levers.a * (impulse * head_.a.movable);
        b_.angular = b_.angular + levers.b * (impulse * head_.b.movable);
    }

    /// Applies a friction impulse along the two tangents.
    HWY_INLINE void rub(Lanes along_u, Lanes along_v) {
        push(head_.u * along_u + head_.v * along_v);
        turn(head_.along_u, along_u);
        turn(head_.along_v, along_v);
    }

private:
    const ContactHead& head_;
    const Mobility* mobility_;  ///< Needed only to push.
    LaneTwist a_, b_;
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
