#pragma once

#include <optional>

#include "server/physics/collide/separation.hpp"

namespace tumble::physics {

/// A body's motion from time 0: its centre follows a parabola, and it spins steadily about that centre.
struct Trajectory {
    Vec3 center;
    Vec3 velocity;
    Vec3 acceleration;
    Vec3 spin;

    [[nodiscard]] Vec3 move_by(float time) const { return (velocity + acceleration * (time / 2)) * time; }
    [[nodiscard]] Vec3 velocity_at(Vec3 point) const { return velocity + cross(spin, point - center); }
    /// Where a piece of the body is at `time`.
    [[nodiscard]] Convex carry(const Convex& piece, float time) const;
    /// An upper bound on how fast the spin moves a piece's surface along a unit direction, m/s.
    [[nodiscard]] float swing_speed(const Convex& piece, Vec3 direction) const;
};

struct MovingPiece {
    const Convex& piece;
    const Trajectory& trajectory;
};

struct SweepLimits {
    float duration;
    float graze;  ///< Sinking no deeper than this, beyond any initial overlap, counts as a miss, m.
    /// A spinning corner may dip this deep and come out again undetected, m. A smaller value costs more iterations.
    float blur;
};

/// The time at which two pieces first touch, if they go on to overlap. `start` is their separation at time 0.
std::optional<float> time_of_impact(MovingPiece a, MovingPiece b, const Separation& start, const SweepLimits& limits);

}  // namespace tumble::physics
