#pragma once

#include <optional>

#include "server/physics/collide/local_manifold.hpp"
#include "server/physics/collide/time_of_impact.hpp"
#include "server/physics/collide/tolerances.hpp"
#include "server/physics/shapes/placed_shape.hpp"

namespace tumble::physics {

/// A plane that already supports the pair, such as the floor tile next to this one. A piece that does not stick out of
/// the plane cannot be hit from the side, so its edges are ignored. This prevents ghost collisions at seams and
/// internal edges.
struct SupportPlane {
    Vec3 normal;  ///< From a to b.
    float separation;
};

/// A bound on a motion: a straight move, plus how far rotation and curvature can take any point off that line.
struct Sweep {
    Vec3 move;
    float deviation = 0;  ///< m

    [[nodiscard]] float travel() const { return length(move) + deviation; }
};

/// Two shapes and their motion over `duration`, in a frame whose origin is the smaller one's centre.
struct ShapePair {
    ShapePair(const PlacedShape& first, const PlacedShape& second)
        : a(first),
          b(second),
          path_a{.center = first.center()},
          path_b{.center = second.center()},
          tolerances(thinnest()) {}

    /// The smaller of the shapes' inner radii, m.
    [[nodiscard]] float thinnest() const { return std::min(a.shape().inner_radius, b.shape().inner_radius); }
    [[nodiscard]] bool a_is_smaller() const { return a.shape().outer_radius <= b.shape().outer_radius; }
    /// An upper bound on how far any point of one shape moves relative to the other in the whole duration, m.
    [[nodiscard]] float travel() const { return sweep().travel(); }
    /// How a moves relative to b in the whole duration.
    [[nodiscard]] Sweep sweep() const;
    /// The depth to which a shape may cut through an edge without a hit, m. It includes how far the body has sunk into
    /// its support, since it meets the next surface that much lower.
    [[nodiscard]] float graze() const;

    PlacedShape a, b;
    Trajectory path_a, path_b;
    float duration = 0;
    Tolerances tolerances;
    FixedVector<SupportPlane, 4> support_planes;
    Vec3 hint;  ///< A recent normal, or zero.
    Witness witness;
    /// The pair is part of a heap, where a slightly wrong contact does not show. See Activity::in_heap.
    bool in_heap = false;
    /// Pieces that are still apart get no contact, because a sweep will find their impact.
    bool leaves_impacts = false;
};

struct ShapeContact {
    LocalManifold manifold;
    Vec3 center_a, center_b;   ///< The centres of mass, in the frame of the points.
    float approach = 0;        ///< The speed at which the separation closes, m/s; 0 if it does not close in time.
    bool speculative = false;  ///< The shapes do not touch yet, but their motion will make this contact.
};

struct ShapeContacts {
    static constexpr std::size_t max_count = 8;

    FixedVector<ShapeContact, max_count> list;  ///< The nearest first.
    float valid_for = 0;                        ///< The list can be reused until the pair has moved this far, m.
    Witness witness;
    bool left_impact = false;  ///< With ShapePair::leaves_impacts: some pieces may hit each other.
};

/// The narrow phase for one pair of shapes: finds the manifolds that the solver needs for the pair's duration.
void collide_shapes(const ShapePair& pair, ShapeContacts& contacts);

/// The time of the pair's first impact. Pieces that start out touching make an impact only if they would sink by
/// `resting_graze`, and other pieces by `flying_graze`, m. Both are raised to at least the pair's own tolerance.
std::optional<float> first_impact(const ShapePair& pair, float resting_graze, float flying_graze);

/// Touching counts.
bool shapes_overlap(const PlacedShape& a, const PlacedShape& b);

}  // namespace tumble::physics
