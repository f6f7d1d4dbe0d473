#pragma once

#include "tumble/physics/collide/shape_pair.hpp"

namespace tumble::physics {

/// Calls `visit(piece_of_a, piece_of_b)` for pieces that may come within `margin` of each other while a moves by `move`
/// relative to b.
template <class Visit>
void for_piece_pairs(const PlacedShape& a, const PlacedShape& b, Vec3 move, float margin, Visit&& visit) {
    const auto search = [margin](const PlacedShape& few, const PlacedShape& many, Vec3 path, const auto& found) {
        const auto around = [&](const Convex& piece) {
            const auto with = [&](const Convex& other) { found(piece, other); };
            const Bounds box = grown(piece.bounds(), margin);
            // A long diagonal move has far more in its bounds than on its path.
            if (length_squared(path) > length_squared(box.half_size())) {
                many.for_pieces_along(box, path, with);
            } else {
                const float reach = few.reach_of(piece) + margin + length(path) / 2;
                many.for_pieces_in({swept(box, path), piece.center + path / 2, reach}, with);
            }
        };
        if (few.shape().is_convex()) {
            around(few.part(0));
        } else {
            few.for_pieces_in({swept(grown(many.bounds(), margin), -path)}, around);
        }
    };

    const Shape &first = a.shape(), &second = b.shape();
    if (first.is_convex() && second.is_convex()) {
        visit(a.part(0), b.part(0));
    } else if (second.surface || (!first.surface && first.outer_radius <= second.outer_radius)) {
        search(a, b, move, visit);
    } else {
        search(b, a, -move, [&](const Convex& of_b, const Convex& of_a) { visit(of_a, of_b); });
    }
}

}  // namespace tumble::physics
