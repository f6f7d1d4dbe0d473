#include "server/physics/query/shape_cast.hpp"

#include "server/physics/collide/piece_pairs.hpp"

namespace tumble::physics {
namespace {

/// The separation of a piece on a straight move is a convex function of time, so Newton's steps never pass a root, and
/// a separation that has stopped closing never closes again.
class Approach {
public:
    Approach(const Convex& piece, Vec3 move, const Convex& target)
        : piece_(piece), target_(target), move_(move), separation_(exact_separation(piece, target)) {}

    /// Advances until the separation is within `tolerance` of `distance`. False if that does not happen by `end`.
    bool advance_to(float distance, float tolerance, float end, bool keep_side) {
        constexpr int max_steps = 32;
        for (int step = 0; step < max_steps && separation_.distance > distance + tolerance; ++step) {
            const float closing = dot(move_, separation_.normal), room = separation_.distance - distance;
            if (closing * (end - t_) < room - tolerance) return false;
            const float next = std::min(t_ + room / closing, end);
            if (next == t_) break;
            t_ = next;
            Convex later = piece_;
            later.center += move_ * t_;
            separation_ = exact_separation(later, target_, keep_side ? separation_.normal : Vec3{});
        }
        return true;
    }

    [[nodiscard]] PieceHit hit() const { return {t_, *separation_.point, -separation_.normal}; }

private:
    const Convex& piece_;
    const Convex& target_;
    Vec3 move_;
    Separation separation_;
    float t_ = 0;
};

/// Casts over the part of `move` from `first` to `last`, in a frame at the start of that part.
std::optional<Hit> cast_part(const PosedShape& shape, DVec3 move, const PosedShape& target, bool flat, double first,
                             double last) {
    const DVec3 origin = shape.center + move * first;
    const Vec3 part = narrow(move * (last - first));
    const float graze = Tolerances(std::min(shape.shape.inner_radius, target.shape.inner_radius)).graze;
    std::optional<PieceHit> nearest;
    for_piece_pairs(place(shape, shape.center, flat), place(target, origin, flat), part, touch_distance,
                    [&](const Convex& piece, const Convex& other) {
                        const auto hit = cast_piece(piece, part, other, graze, nearest ? nearest->t : 1);
                        if (hit && (!nearest || hit->t < nearest->t)) nearest = hit;
                    });
    if (!nearest) return std::nullopt;
    const double t = std::min(first + (last - first) * nearest->t, 1.0);
    return Hit{t, origin + widen(nearest->point), t == 0 ? against(move) : nearest->normal + Vec3{}};
}

}  // namespace

std::optional<PieceHit> cast_piece(const Convex& piece, Vec3 move, const Convex& target, float graze, float end) {
    Approach approach(piece, move, target);
    if (!approach.advance_to(0, 0.01F * graze, end, true)) return std::nullopt;
    const PieceHit touch = approach.hit();
    // Check that the piece goes on to sink deeper than `graze`. The check runs a little past the end, so that a move
    // that ends on a surface hits it. It may switch to a shallower axis than the one of entry, which lets a piece slide
    // over a seam.
    const float beyond = 1 + 4 * graze / std::max(length(move), 1e-9F);
    if (!approach.advance_to(-1.1F * graze, 0.1F * graze, beyond, false)) return std::nullopt;
    return touch;
}

std::optional<Hit> cast_shape(const PosedShape& shape, DVec3 move, const PosedShape& target, bool flat) {
    // Floats are exact enough only near their origin, so the cast starts where the shapes come near.
    const double near_distance = 2.0 * (shape.shape.outer_radius + target.shape.outer_radius) + touch_distance;
    const std::optional<double> near = enter_sphere({shape.center - target.center, move}, near_distance);
    if (!near) return std::nullopt;
    const double distance = std::max(length(move), 1e-9), last = std::min(*near + 2 * near_distance / distance, 1.0);
    const std::optional<Hit> hit = cast_part(shape, move, target, flat, *near, last);

    // On a large target the hit can still be far from that start. The last metre is then cast again, for precision.
    constexpr double far = 32;  // m
    if (!hit || (hit->t - *near) * distance < far) return hit;
    const double metre = 1 / distance;
    return cast_part(shape, move, target, flat, hit->t - metre, std::min(hit->t + metre, 1.0)).value_or(*hit);
}

bool posed_shapes_overlap(const PosedShape& a, const PosedShape& b, bool flat) {
    // Shapes that are placed to touch must not be parted by rounding.
    const float rounding = 1e-6F * std::min(a.shape.outer_radius, b.shape.outer_radius);
    const DVec3 origin = origin_for(a, b);
    bool found = false;
    for_piece_pairs(place(a, origin, flat), place(b, origin, flat), {}, rounding,
                    [&](const Convex& of_a, const Convex& of_b) {
                        found = found || exact_separation(of_a, of_b, {}, rounding).distance <= rounding;
                    });
    return found;
}

}  // namespace tumble::physics
