// Turns bodies in each substep as they would with no torque on them, by the splitting that dynamics/inertia.cpp uses.
#if defined(TUMBLE_INERTIA_FRAMES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_INERTIA_FRAMES_INL
#undef TUMBLE_INERTIA_FRAMES_INL
#else
#define TUMBLE_INERTIA_FRAMES_INL
#endif

#include "server/physics/solver/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// tan(a) / a, from the square of a.
HWY_INLINE Lanes tangent_ratio(Lanes square) {
    square = hn::Min(square, all(100));
    return all(1) + square * (all(1.0F / 3) + square * (all(2.0F / 15) + square * all(17.0F / 315)));
}

/// Turns two components of a vector back about the third axis. Returns the tangent of half the angle.
HWY_INLINE Lanes turn_back(Lanes half_angle, Lanes& next, Lanes& last) {
    const Lanes tangent = half_angle * tangent_ratio(half_angle * half_angle), square = tangent * tangent;
    const Lanes twice = all(2) / (all(1) + square), sine = tangent * twice, versine = square * twice;
    const Lanes turned = next + (last * sine - next * versine);
    last -= next * sine + last * versine;
    next = turned;
    return tangent;
}

/// Whether a body's rotation is locked about exactly one of the world's axes. Its inertia then stays in the world's
/// axes while it turns. With more locks it turns about one axis at most, which its frame keeps anyway.
HWY_INLINE LaneMask has_world_axes(const Lanes3& sqrt_inverse_inertia) {
    const auto free = [](Lanes axis) HWY_ATTR { return choose(axis > zero(), all(1), zero()); };
    return free(sqrt_inverse_inertia.x) + free(sqrt_inverse_inertia.y) + free(sqrt_inverse_inertia.z) == all(2);
}

HWY_INLINE Quad unit(const Quad& q) {
    const Lanes shrink = all(1) / hn::Sqrt(dot(q.xyz, q.xyz) + q.w * q.w);
    return {q.xyz * shrink, q.w * shrink};
}

/// Angular momentum is kept exactly, so a gyroscope precesses.
void advance_inertia_frames(const Problem& problem, std::size_t begin, std::size_t end) {
    const Lanes half_step = all(problem.substep / 2);
    for (std::size_t first = begin; first < end; first += lane_count) {
        // Idle lanes repeat the last body, and write the same result.
        LaneIndices bodies;
        for (std::size_t lane = 0; lane < lane_count; ++lane)
            bodies[lane] = static_cast<Index>(std::min(first + lane, end - 1));
        const auto spins = picked(problem.velocity, bodies, offsetof(Twist, angular));
        const auto frames = picked(problem.inertia_frames, bodies, offsetof(InertiaFrame, frame));
        const Lanes3 sqrt_inverse_inertia =
            gather(picked(problem.inertia_frames, bodies, offsetof(InertiaFrame, sqrt_inverse_inertia))).xyz;
        const Lanes3 rates = scale(sqrt_inverse_inertia, sqrt_inverse_inertia) * half_step;
        const Lanes rate_x = (rates.x - rates.y) * all(0.5F), rate_z = rates.z - rates.y;

        Quad frame = gather(frames);
        const Lanes3 spin = gather(spins).xyz;
        Lanes3 momentum = scale(rotate(inverse(frame), spin), inverse_or_zero(sqrt_inverse_inertia));
        const Lanes x = turn_back(rate_x * momentum.x, momentum.y, momentum.z);
        const Lanes z = turn_back(rate_z * momentum.z, momentum.x, momentum.y);
        const Lanes x_again = turn_back(rate_x * momentum.x, momentum.y, momentum.z);
        const Lanes3 steady = momentum * rates.y;
        const Quad wobble{{x + x_again, z * (x_again - x), z * (all(1) + x * x_again)}, all(1) - x * x_again};
        const Quad before = frame;
        frame = unit(compose(compose(frame, unit(wobble)), {steady * tangent_ratio(dot(steady, steady)), all(1)}));
        const LaneMask world_axes = has_world_axes(sqrt_inverse_inertia);
        if (any(world_axes)) {
            const Lanes3 half_turn = scale(spin, sqrt_inverse_inertia) * half_step;
            const Quad plain = unit(compose({half_turn * tangent_ratio(dot(half_turn, half_turn)), all(1)}, before));
            frame = {choose3(world_axes, plain.xyz, frame.xyz), choose(world_axes, plain.w, frame.w)};
        }
        scatter(frame, frames);

        // The change is no constraint's doing, so the next substep must not repeat it.
        const LaneMask anisotropic = hn::AndNot(
            world_axes, hn::And(sqrt_inverse_inertia.y > zero(), hn::Or(rate_x != zero(), rate_z != zero())));
        const Lanes3 change =
            (rotate(frame, scale(momentum, sqrt_inverse_inertia)) - spin) * choose(anisotropic, all(1), zero());
        const auto free_velocity = picked(problem.free_velocity, bodies, offsetof(Twist, angular));
        scatter({spin + change, zero()}, spins);
        scatter({gather(free_velocity).xyz + change, zero()}, free_velocity);
    }
}

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
