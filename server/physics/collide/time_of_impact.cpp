#include "server/physics/collide/time_of_impact.hpp"

#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

struct Sample {
    float time;
    float distance;
};

/// Bounds the speed at which a steady spin moves a piece's outline along a direction. Each point keeps its distance
/// from the axis of the spin, and moves at right angles to that axis, so the bound holds at all times.
class Swing {
public:
    Swing(const Convex& piece, const Trajectory& path) : spin_(path.spin), still_(path.spin == Vec3{}) {
        if (still_) return;
        if (piece.center != path.center) from_axis_ = length(cross(normalized(spin_), piece.center - path.center));
        outline_speed_ = piece.outline_speed(spin_), core_radius_ = piece.core_bounding_radius();
    }

    [[nodiscard]] float speed_along(Vec3 direction) const {
        if (still_) return 0;
        const float across = length(cross(spin_, direction));
        return across * from_axis_ + std::min(outline_speed_, across * core_radius_);
    }

private:
    Vec3 spin_;
    bool still_;
    float from_axis_ = 0, outline_speed_ = 0, core_radius_ = 0;
};

/// Finds the time between two samples at which the distance is `target`. Every third step bisects, and the others use
/// the secant.
template <class Distance>
float find_crossing(Sample before, Sample after, float target, float tolerance, const Distance& distance_at) {
    constexpr int max_steps = 30;
    for (int step = 0; step < max_steps; ++step) {
        const float fraction = step % 3 != 2 ? (before.distance - target) / (before.distance - after.distance) : 0.5F;
        const float time = before.time + (after.time - before.time) * fraction;
        const float distance = distance_at(time);
        if (std::abs(distance - target) <= tolerance) return time;
        (distance > target ? before : after) = {time, distance};
    }
    return before.time;
}

}  // namespace

Convex Trajectory::carry(const Convex& piece, float time) const {
    Convex moved = piece;
    if (spin == Vec3{}) {
        moved.center += move_by(time);
        return moved;
    }
    moved.center -= center;
    return moved.transformed(to_matrix(rotation_by(spin * time)), center + move_by(time));
}

float Trajectory::swing_speed(const Convex& piece, Vec3 direction) const {
    return Swing(piece, *this).speed_along(direction);
}

// Conservative advancement (Mirtich, 1996): the separation along the current normal cannot close faster than a known
// speed, so time can jump ahead safely. Each jump aims a little into the other piece, which tells a hit from a graze
// and keeps the steps from shrinking to nothing.
std::optional<float> time_of_impact(MovingPiece a, MovingPiece b, const Separation& start, const SweepLimits& limits) {
    constexpr int max_steps = 256;
    const float floor = std::min(start.distance, 0.0F);
    // Aim just below the initial depth, so that pieces that start out touching must move before they hit.
    const float tolerance = std::min(0.05F * limits.graze, 5e-5F), target = floor - 2 * tolerance;
    const auto separation_at = [&](float time, const Separation& recent) {
        count_work(100);
        return find_separation(a.trajectory.carry(a.piece, time), b.trajectory.carry(b.piece, time), recent.normal,
                               far_away, recent.witness);
    };

    const Swing swing_a(a.piece, a.trajectory), swing_b(b.piece, b.trajectory);
    Separation separation = start;
    Sample now{0, start.distance}, last_clear = now, first_inside = now;
    for (int step = 0; step < max_steps; ++step) {
        const float gain = dot(a.trajectory.acceleration - b.trajectory.acceleration, separation.normal);
        const float closing = dot(a.trajectory.velocity - b.trajectory.velocity, separation.normal) +
                              gain * (gain > 0 ? limits.duration : now.time);
        const float fastest = closing + swing_a.speed_along(separation.normal) + swing_b.speed_along(separation.normal);
        const float room = now.distance - floor + limits.graze;
        if (fastest * (limits.duration - now.time) <= room) return std::nullopt;

        float jump = (room + limits.graze + limits.blur) / fastest;
        if (closing > 0) jump = std::min(jump, (room + limits.graze) / closing);
        const bool was_clear = now.distance > target;
        now.time = std::min(now.time + jump, limits.duration);
        separation = separation_at(now.time, separation);
        now.distance = separation.distance;

        if (now.distance > target) {
            last_clear = now;
        } else if (was_clear) {
            first_inside = now;
        }
        if (now.distance < floor - limits.graze) {
            const auto distance_at = [&](float time) { return separation_at(time, separation).distance; };
            return find_crossing(last_clear, first_inside, target, tolerance, distance_at);
        }
    }
    return now.time;  // Out of iterations: this is the last time known to be safe.
}

}  // namespace tumble::physics
