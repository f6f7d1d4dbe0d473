#pragma once

#include <optional>

#include "server/physics/collide/patch.hpp"
#include "server/physics/collide/time_of_impact.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/shapes/placed_shape.hpp"

namespace tumble::physics {

/// A surface that is known to hold the pair apart, such as the tile beside this one. A piece that does not stick out of
/// it cannot be hit from the side, so its edges are ignored. That is what makes seams and inner edges smooth.
struct Guard {
    Vec3 normal;  ///< From a to b.
    float gap;
};

/// A bound on a motion: a straight move, and how far spin and the bend of the paths can carry any point off it.
struct Sweep {
    Vec3 move;
    float stray = 0;  ///< m

    [[nodiscard]] float travel() const { return length(move) + stray; }
};

/// Two shapes in the frame of the smaller one's centre, and how they are about to move.
struct ShapePair {
    ShapePair(const PlacedShape& first, const PlacedShape& second)
        : a(first),
          b(second),
          path_a{.center = first.center()},
          path_b{.center = second.center()},
          tolerances(std::min(first.shape().inner_radius, second.shape().inner_radius)) {}

    [[nodiscard]] bool a_is_smaller() const { return a.shape().outer_radius <= b.shape().outer_radius; }
    /// The most that any point of one moves relative to the other in the whole duration.
    [[nodiscard]] float travel() const { return sweep().travel(); }
    /// How a moves relative to b in the whole duration.
    [[nodiscard]] Sweep sweep() const;
    /// Passing this far through an edge is no hit, m. A body that has sunk into its support meets the next one that
    /// much lower, so that counts too.
    [[nodiscard]] float graze() const;

    PlacedShape a, b;
    Trajectory path_a, path_b;
    float duration = 0;
    Tolerances tolerances;
    FixedVector<Guard, 4> guards;
    Vec3 hint;  ///< A recent normal, or zero.
};

struct Touch {
    Patch patch;
    Vec3 center_a, center_b;  ///< The centres of mass, in the frame of the points.
    float approach = 0;       ///< The speed at which the gap closes, m/s; 0 if it does not close in time.
    bool ahead = false;       ///< Not a touch yet, but one that the pair's motion will make.
};

struct Touches {
    static constexpr std::size_t max_count = 8;

    FixedVector<Touch, max_count> list;  ///< The nearest first.
    float valid_for = 0;                 ///< The list needs no second look until the pair has moved this far, m.
};

/// What the solver must know of a pair for the coming duration.
void find_touches(const ShapePair& pair, Touches& touches);

/// The time of the pair's first impact. To make one, pieces that start in touch must go on to sink `resting_graze` and
/// others `flying_graze`, m; neither counts as less than the pair's own tolerance.
std::optional<float> first_impact(const ShapePair& pair, float resting_graze, float flying_graze);

/// Touching counts.
bool shapes_overlap(const PlacedShape& a, const PlacedShape& b);

}  // namespace tumble::physics
