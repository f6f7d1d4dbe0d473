#pragma once

#include "server/physics/collide/shape_pair.hpp"
#include "server/physics/support/work.hpp"

namespace tumble::physics {

/// A convex piece of each of two shapes, which are near each other.
struct PiecePair {
    Convex a, b;
    Separation separation;
    float speculative_distance = 0;  ///< Points farther apart than this cannot meet in the pair's duration, m.
    /// `separation` is along the depenetration direction of the whole shapes, not of these two pieces.
    bool redirected = false;
};

inline bool has_half_space(const Convex& a, const Convex& b) {
    return a.core == Convex::Core::HalfSpace || b.core == Convex::Core::HalfSpace;
}

/// If either piece is a triangle: its face normal on the other piece's side, oriented from a to b.
inline std::optional<Vec3> face_normal(const Convex& a, const Convex& b) {
    if (a.core == Convex::Core::Triangle) return a.triangle_normal_toward(b.center);
    if (b.core == Convex::Core::Triangle) return -b.triangle_normal_toward(a.center);
    return std::nullopt;
}

/// A starting direction for GJK. Spheres and boxes seldom go through GJK, so they get none.
inline Vec3 hint_for(const Convex& a, const Convex& b) {
    const Convex::Core simpler = std::min(a.core, b.core);
    return simpler == Convex::Core::Point || simpler == Convex::Core::Box ? Vec3{} : face_normal(a, b).value_or(Vec3{});
}

/// Bounds the work of one search of a pair of shapes. Pieces that it has not reached by then do not collide.
class PieceSearch {
public:
    static constexpr Work max_work = 30'000'000;

    explicit PieceSearch(const ShapePair& pair)
        : deep_(-pair.tolerances.deep),
          max_deep_work_(pair.a.shape().surface || pair.b.shape().surface ? 3'000'000 : 300'000) {}

    [[nodiscard]] const WorkBudget& budget() const { return budget_; }

    /// Like find_separation(). Deep overlaps are the costliest, and a sample of them is enough to push two shapes
    /// apart, so they have a much smaller budget.
    Separation separation(const Convex& a, const Convex& b, float max_distance) {
        constexpr Work manifold_work = 500;
        const Work before = thread_work;
        const Separation found = find_separation(a, b, hint_for(a, b), max_distance);
        if (found.distance < deep_) deep_work_ += thread_work - before + manifold_work;
        if (deep_work_ > max_deep_work_) budget_.give_up();
        return found;
    }

private:
    float deep_;
    Work max_deep_work_;
    Work deep_work_ = 0;
    WorkBudget budget_{max_work};
};

/// The parts of a shape that has so few that testing each is quicker than searching its tree.
class FewParts {
public:
    static bool suit(const Shape& shape) { return shape.parts.size() > 1 && shape.parts.size() <= max_parts; }

    explicit FewParts(const PlacedShape& shape) : shape_(shape) {}

    /// Calls `visit(part)` for those whose bounds overlap a box.
    template <class Visit>
    void for_parts_in(const Bounds& box, const Visit& visit) {
        for (auto i = static_cast<Index>(parts_.size()); i < shape_.shape().parts.size(); ++i)
            parts_.push_back(shape_.part(i)), boxes_.push_back(parts_.back().bounds());
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (overlaps(boxes_[i], box)) visit(parts_[i]);
        }
    }

private:
    static constexpr std::size_t max_parts = 8;

    const PlacedShape& shape_;
    FixedVector<Convex, max_parts> parts_;
    FixedVector<Bounds, max_parts> boxes_;
};

/// Calls `visit(piece_of_a, piece_of_b, travel)` for pieces that may come within `margin` of each other while a sweeps
/// relative to b. `tighten(piece, is_of_a, sweep)` may replace the sweep of the piece's shape with the piece's own.
/// The search ends early once `budget` is spent.
template <class Tighten, class Visit>
void search_piece_pairs(const PlacedShape& a, const PlacedShape& b, const Sweep& sweep, float margin,
                        const Tighten& tighten, const WorkBudget& budget, Visit&& visit) {
    const auto search = [&](const PlacedShape& few, const PlacedShape& many, bool is_a, const auto& found) {
        const Sweep whole{is_a ? sweep.move : -sweep.move, sweep.deviation};
        FewParts of_many(many);
        const bool is_small = !few.shape().is_convex() && FewParts::suit(many.shape());
        const auto around = [&](const Convex& piece) {
            if (budget.spent()) return;
            count_work(100);
            const Sweep own = tighten(piece, is_a, whole);
            const float travel = own.travel();
            const auto with = [&](const Convex& other) {
                if (!budget.spent()) found(piece, other, travel);
            };
            const Bounds box = grown(piece.bounds(), margin + own.deviation);
            // For a long move a cast is cheaper, because the swept bounds of a diagonal move contain far more than its
            // path.
            if (length_squared(own.move) > length_squared(box.half_size())) {
                many.for_pieces_along(box, own.move, with);
            } else if (is_small) {
                of_many.for_parts_in(swept(box, own.move), with);
            } else {
                const float radius = few.bounding_radius_of(piece) + margin + own.deviation + length(own.move) / 2;
                many.for_pieces_in({swept(box, own.move), piece.center + own.move / 2, radius}, with);
            }
        };
        if (few.shape().is_convex()) {
            around(few.part(0));
        } else {
            few.for_pieces_in({swept(grown(many.bounds(), margin + whole.deviation), -whole.move)}, around);
        }
    };

    const Shape &first = a.shape(), &second = b.shape();
    if (first.is_convex() && second.is_convex()) {
        visit(a.part(0), b.part(0), sweep.travel());
    } else if (second.surface || (!first.surface && first.outer_radius <= second.outer_radius)) {
        search(a, b, true, visit);
    } else {
        search(b, a, false, [&](const Convex& of_b, const Convex& of_a, float travel) { visit(of_a, of_b, travel); });
    }
}

/// Calls `visit(piece_of_a, piece_of_b)` for pieces that may come within `margin` of each other while a moves by `move`
/// relative to b.
template <class Visit>
void for_piece_pairs(const PlacedShape& a, const PlacedShape& b, Vec3 move, float margin, Visit&& visit,
                     const WorkBudget& budget = WorkBudget::endless()) {
    search_piece_pairs(
        a, b, {move}, margin, [](const Convex&, bool, const Sweep& whole) { return whole; }, budget,
        [&](const Convex& of_a, const Convex& of_b, float) { visit(of_a, of_b); });
}

/// The motion of one piece of the body on `path`, as seen from the body on `frame`, which may be rotating too.
inline Sweep sweep_of_piece(const Convex& piece, const Trajectory& path, const Trajectory& frame, float duration) {
    const Vec3 orbit = cross(path.spin, piece.center - path.center), drift = path.velocity - frame.velocity;
    const Vec3 gain = path.acceleration - frame.acceleration;
    // The piece's centre curves away from its tangent by centripetal acceleration, and in a rotating frame by Coriolis
    // acceleration too.
    float swerve = std::sqrt(length_squared(path.spin) * length_squared(orbit)) + length(gain) / 4;
    float turning = piece.outline_speed(path.spin);
    if (frame.spin != Vec3{}) {
        const float rate = length(frame.spin), speed = length(drift) + length(orbit) + length(gain) * duration;
        const float from_frame = length(piece.center - frame.center) + speed * duration;
        swerve += rate * (2 * speed + rate * from_frame + length(gain) * duration);
        turning += rate * piece.core_bounding_radius();
    }
    const Vec3 velocity = drift + orbit - cross(frame.spin, piece.center - frame.center);
    return {(velocity + gain * (duration / 2)) * duration, (turning + swerve * duration / 2) * duration};
}

/// Calls `visit(piece_of_a, piece_of_b, travel)` for pieces that may come within `margin` of each other in the pair's
/// duration. Their separation can shrink by at most `travel`, m. `sweep` is the motion of the whole pair.
template <class Visit>
void for_moving_piece_pairs(const ShapePair& pair, const Sweep& sweep, float margin, const WorkBudget& budget,
                            Visit&& visit) {
    const auto tighten = [&](const Convex& piece, bool is_of_a, const Sweep& whole) {
        if (whole.deviation < margin / 4) return whole;
        const Sweep own = is_of_a ? sweep_of_piece(piece, pair.path_a, pair.path_b, pair.duration)
                                  : sweep_of_piece(piece, pair.path_b, pair.path_a, pair.duration);
        return own.deviation < whole.deviation ? own : whole;
    };
    search_piece_pairs(pair.a, pair.b, sweep, margin, tighten, budget, visit);
}

}  // namespace tumble::physics
