#pragma once

#include <optional>

#include "server/physics/query/ray.hpp"
#include "server/physics/shapes/placed_shape.hpp"

namespace tumble::physics {

struct PieceHit {
    float t;
    Vec3 point;
    Vec3 normal;  ///< Out of the target, at t = 0 too.
};

/// When a piece that moves by `move` first touches another, if that is by `end` and it would go on to sink deeper than
/// `graze`, m. One that starts deeper hits at t = 0.
std::optional<PieceHit> cast_piece(const Convex& piece, Vec3 move, const Convex& target, float graze, float end = 1);

/// Casts a whole shape against another. `flat` is for a 2D world.
std::optional<Hit> cast_shape(const PosedShape& shape, DVec3 move, const PosedShape& target, bool flat = false);

bool posed_shapes_overlap(const PosedShape& a, const PosedShape& b, bool flat = false);

inline PlacedShape place(const PosedShape& posed, DVec3 origin, bool flat = false) {
    return {posed.shape, posed.center - origin, posed.rotation, flat};
}

/// The origin for work on a pair: the centre of the smaller.
inline DVec3 origin_for(const PosedShape& a, const PosedShape& b) {
    return a.shape.outer_radius <= b.shape.outer_radius ? a.center : b.center;
}

}  // namespace tumble::physics
