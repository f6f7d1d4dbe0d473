#pragma once

#include <algorithm>
#include <cmath>

// The impulses between a tyre and the ground in one substep, solved together with the wheel's spin and its brake.
//
// A rolling tyre creeps in proportion to its force and its rolling speed, as in the brush model (Pacejka, "Tire and
// Vehicle Dynamics"). So the force grows with the slip ratio and the slip angle up to the friction circle, and a wheel
// that does not turn has true static friction.
namespace tumble::physics {

/// The slip, as a share of the rolling speed, at which a tyre has its peak friction.
constexpr float peak_slip = 0.08F;

/// The share of its peak friction that a tyre has while it slides at `slip` and rolls or travels at `speed`, m/s.
inline float grip_share(float slip, float speed) {
    constexpr float sliding_loss = 0.12F, full_slide = 0.6F, min_speed = 1;
    if (slip <= 1.5F * peak_slip * speed) return 1;
    const float ratio = slip / std::max(speed, min_speed);
    return 1 - sliding_loss * std::clamp((ratio - 1.5F * peak_slip) / (full_slide - 1.5F * peak_slip), 0.0F, 1.0F);
}

/// A value in the direction that a wheel rolls, and one across it.
struct TyreVector {
    float along = 0, across = 0;
};

/// The impulse, as a share of the grip, that stops a slip or else opposes what is left of it. `yield` is the change of
/// slip that the whole grip would cause in each direction, m/s.
inline TyreVector oppose_slip(TyreVector slip, TyreVector yield) {
    constexpr float min_yield = 1e-7F;
    constexpr int newton_steps = 3;
    yield.along += min_yield, yield.across += min_yield;
    for (int step = 0;; ++step) {
        const TyreVector share{-slip.along / yield.along, -slip.across / yield.across};
        const float along = share.along * share.along, across = share.across * share.across, squared = along + across;
        if (squared <= 1) return share;
        const float size = std::sqrt(squared);
        if (step == newton_steps || size < 1.01F) return {share.along / size, share.across / size};
        // The slip that remains on the friction circle, by Newton's method on 1 / size, which is nearly linear in it.
        const float remaining = (size - 1) * (squared / (along / yield.along + across / yield.across));
        yield.along += remaining, yield.across += remaining;
    }
}

struct TyreProblem {
    TyreVector speed;     ///< Of the chassis over the ground at the contact, without the tyre's impulses, m/s.
    TyreVector response;  ///< The change of `speed` for each unit of impulse.
    float grip;           ///< The radius of the friction circle, N s.
    float creep;          ///< The slip at the peak of friction, m/s.
    float radius;
    float inverse_inertia;
    float free_spin;  ///< The wheel's spin without the tyre's impulse and the brake's.
    float max_brake;  ///< N m s
};

struct TyreSolution {
    TyreVector impulse;  ///< On the chassis.
    float spin;
};

inline TyreSolution solve_tyre(const TyreProblem& tyre) {
    const float grip = tyre.grip, spin_per_impulse = tyre.radius * tyre.inverse_inertia;
    const TyreVector yield{tyre.response.along * grip, tyre.response.across * grip};
    float braking = 0;  // The change of spin that the brake makes.
    if (tyre.max_brake > 0) {
        const float most = tyre.max_brake * tyre.inverse_inertia;
        braking = tyre.free_spin > 0 ? -most : most;
        if (std::abs(tyre.free_spin) <= most + spin_per_impulse * grip) {
            const TyreVector share = oppose_slip(tyre.speed, yield);
            const float to_lock = spin_per_impulse * share.along * grip - tyre.free_spin;
            if (std::abs(to_lock) <= most) return {{share.along * grip, share.across * grip}, 0};
            braking = to_lock > 0 ? most : -most;
        }
    }
    const float braked_spin = tyre.free_spin + braking;
    const TyreVector share =
        oppose_slip({tyre.speed.along - tyre.radius * braked_spin, tyre.speed.across},
                    {yield.along + tyre.radius * spin_per_impulse * grip + tyre.creep, yield.across + tyre.creep});
    const float spin = braked_spin - spin_per_impulse * share.along * grip;
    return {{share.along * grip, share.across * grip}, spin * braking > 0 ? 0 : spin};
}

}  // namespace tumble::physics
