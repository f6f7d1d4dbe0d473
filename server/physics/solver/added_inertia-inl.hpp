// Extra inertia that keeps light links stable under high tension.
#if defined(TUMBLE_ADDED_INERTIA_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_ADDED_INERTIA_INL
#undef TUMBLE_ADDED_INERTIA_INL
#else
#define TUMBLE_ADDED_INERTIA_INL
#endif

#include "server/physics/solver/articulation_state-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

HWY_INLINE LaneMask lacks_inertia(const BodyLanes& body, float factor) {
    const auto [x, y, z] = scale(body.moments_wanted, body.inverse_mass.angular);
    const Lanes3& linear = body.inverse_mass.linear;
    const Lanes inverse_mass = hn::Max(hn::Max(linear.x, linear.y), linear.z);
    return hn::Max(hn::Max(body.mass_wanted * inverse_mass, x), hn::Max(y, z)) > all(factor);
}

HWY_INLINE LaneTwist wanted_inverse_mass(const BodyLanes& body) {
    const auto lowered = [](const Lanes3& inverse, const Lanes3& wanted) HWY_ATTR {
        const auto one = [](Lanes own, Lanes least) HWY_ATTR { return own / hn::Max(own * least, all(1)); };
        return Lanes3{one(inverse.x, wanted.x), one(inverse.y, wanted.y), one(inverse.z, wanted.z)};
    };
    return {lowered(body.inverse_mass.linear, {body.mass_wanted, body.mass_wanted, body.mass_wanted}),
            lowered(body.inverse_mass.angular, body.moments_wanted)};
}

/// Under high tension a light link would vibrate faster than the substeps can follow. So it gets just enough extra
/// inertia to be stable (after Andrews, Teichmann and Kry, 2017), which is small compared with the load's. This undoes
/// the part of its change in velocity that the added inertia would have prevented, and damps it slightly.
HWY_INLINE void stiffen(BodyLanes& body, const LaneTwist& from) {
    const LaneTwist &to = body.inverse_mass, lost = from - to;
    if (!any(dot(lost, lost) > zero())) return;
    const LaneTwist share = scale(lost, {inverse_or_zero(from.linear), inverse_or_zero(from.angular)});
    constexpr float damping = 0.25F;
    const LaneTwist steady = body.last_velocity + (body.first_velocity - body.last_velocity) * all(damping);
    body.velocity = body.velocity + scale(steady - body.velocity, share);
}

/// Raises a body's inertia to the wanted value in the middle of a pass. `velocity` is that of its articulation.
HWY_INLINE void raise_inertia(BodyLanes& body, const Lanes3& velocity) {
    const LaneTwist before = body.inverse_mass;
    body.inverse_mass = wanted_inverse_mass(body);
    // The added inertia starts at the articulation's velocity. Starting at the body's own would add energy.
    const LaneTwist fresh =
        scale(before - body.inverse_mass, {inverse_or_zero(before.linear), inverse_or_zero(before.angular)});
    const LaneTwist common{velocity, zero3()};
    body.last_velocity = body.last_velocity + scale(common - body.last_velocity, fresh);
    body.first_velocity = body.first_velocity + scale(common - body.first_velocity, fresh);
    record_spin(body);
    stiffen(body, before);
}

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
