#pragma once

#include <optional>

#include "server/physics/collide/gap.hpp"

namespace tumble::physics {

/// How a body moves from time 0: its centre on a parabola, and a steady spin about that.
struct Trajectory {
    Vec3 center;
    Vec3 velocity;
    Vec3 acceleration;
    Vec3 spin;

    [[nodiscard]] Vec3 move_by(float time) const { return (velocity + acceleration * (time / 2)) * time; }
    [[nodiscard]] Vec3 velocity_at(Vec3 point) const { return velocity + cross(spin, point - center); }
    /// Where a piece of the body is at `time`.
    [[nodiscard]] Convex carry(const Convex& piece, float time) const;
    /// The most that the spin moves a piece's outline along a unit direction, m/s.
    [[nodiscard]] float swing_speed(const Convex& piece, Vec3 direction) const;
};

struct MovingPiece {
    const Convex& piece;
    const Trajectory& trajectory;
};

struct SweepLimits {
    float duration;
    float graze;  ///< m. Going no deeper than this, beyond any overlap at the start, is a miss.
    float blur;   ///< m. A spinning corner may dip this deep and out again unseen. Less costs more steps.
};

/// When two pieces first touch, if they go on to overlap. `start` is their gap at time 0.
std::optional<float> time_of_impact(MovingPiece a, MovingPiece b, const Gap& start, const SweepLimits& limits);

}  // namespace tumble::physics
