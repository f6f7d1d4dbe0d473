#include "server/physics/collide/depenetration.hpp"

#include <algorithm>

#include "server/physics/collide/planar_separation.hpp"
#include "server/physics/collide/triangle_separation.hpp"

namespace tumble::physics {
namespace {

using Core = Convex::Core;

/// Two normals push the same way if their dot product is at least this, which is about 45 degrees.
constexpr float agreeing = 0.7F;

/// If the centre of a part is under a height field, a half space that has the ground's height and mean slope there.
std::optional<Convex> ground_over(const PlacedShape& field, const PlacedShape& solid, const Convex& part) {
    const Surface& surface = *field.shape().surface;
    const DVec3 at = field.to_local(part.center);
    const std::optional<double> height = surface.height_at(at.x, at.z);
    if (!height || *height <= at.y) return std::nullopt;
    const Vec3 up = field.axes().y;
    const auto depth = static_cast<float>(*height - at.y);
    float top = 0;  // The top of the whole solid, above the part's centre.
    for (Index i = 0; i < solid.shape().parts.size() && depth > Surface::solid_depth + top; ++i) {
        const Convex other = solid.part(i);
        top = std::max(top, dot(other.support(up) - part.center, up) + other.radius);
    }
    if (depth > Surface::solid_depth + top) return std::nullopt;

    const double span = std::max(solid.bounding_radius_of(part), depth);
    const auto slope = [&](double x, double z) {
        return (surface.height_at(at.x + x, at.z + z).value_or(*height) -
                surface.height_at(at.x - x, at.z - z).value_or(*height)) /
               (2 * span);
    };
    const Vec3 normal = field.axes() * narrow(normalized(DVec3{-slope(span, 0), 1, -slope(0, span)}));
    return Convex{Core::HalfSpace, 0, part.center + up * depth, axes_with_y(normal)};
}

/// Chooses one depenetration direction for a pair of shapes. Directions point from a to b, the way that b would have to
/// move.
class DepenetrationFinder {
public:
    DepenetrationFinder(const ShapePair& pair, std::vector<PiecePair>& near)
        : pair_(pair),
          near_(near),
          surface_is_a_(pair.a.shape().surface.has_value()),
          ground_(surface_is_a_ ? pair.a : pair.b),
          solid_(surface_is_a_ ? pair.b : pair.a),
          sign_(surface_is_a_ ? 1 : -1),
          on_surface_(ground_.shape().surface.has_value()),
          on_field_(on_surface_ && ground_.shape().surface->is_height_field()) {}

    void run(bool complete) {
        if (on_field_ && add_buried_parts()) return redirect(near_.back().separation.normal);
        if (near_.empty()) return;
        const PiecePair& deepest =
            *std::ranges::min_element(near_, {}, [](const PiecePair& p) { return p.separation.distance; });
        if (deepest.separation.distance > -pair_.tolerances.deep || !is_disputed(deepest) || is_wedged()) return;

        // Searching for the way out would take even longer than finding the overlaps did.
        if (!complete && !on_surface_) return redirect(direction_between_centers(deepest));

        std::optional<Vec3> best;
        float shortest = far_away;
        for (Vec3 direction : on_surface_ ? surface_directions(deepest) : solid_directions(deepest)) {
            if (pair_.a.flat()) direction.z = 0;
            if (length_squared(direction) < 1e-6F) continue;
            direction = normalized(direction);
            if (best && dot(*best, direction) > 0.999F) continue;
            // A later candidate must be clearly shorter, so that a near tie has the same winner in each step.
            const float distance = distance_out(direction, 0.95F * shortest);
            if (!best || distance < shortest) best = direction, shortest = distance;
        }
        if (best) redirect(*best);
    }

private:
    using Directions = FixedVector<Vec3, 10>;

    [[nodiscard]] bool overlap(const Separation& separation) const {
        return separation.distance < -pair_.tolerances.graze;
    }

    [[nodiscard]] Vec3 direction_between_centers(const PiecePair& deepest) const {
        return normalized(pair_.b.center() - pair_.a.center(), deepest.separation.normal);
    }

    /// Makes each buried part collide with a half space instead of the triangles. False if no part is buried.
    bool add_buried_parts() {
        bool any = false;
        for (Index i = 0; i < solid_.shape().parts.size(); ++i) {
            const Convex part = solid_.part(i);
            const std::optional<Convex> ground = ground_over(ground_, solid_, part);
            if (!ground) continue;
            std::erase_if(near_, [&](const PiecePair& p) {
                return (surface_is_a_ ? p.b : p.a).center == part.center && face_normal(p.a, p.b);
            });
            const Convex &a = surface_is_a_ ? *ground : part, &b = surface_is_a_ ? part : *ground;
            near_.push_back({a, b, exact_separation(a, b), pair_.tolerances.margin, true});
            any = true;
        }
        return any;
    }

    /// The normal of the pair's triangle: up for a height field, and for a mesh toward the solid's centre of mass.
    [[nodiscard]] Vec3 open_side(const PiecePair& pieces) const {
        const Convex& triangle = surface_is_a_ ? pieces.a : pieces.b;
        const float height = dot(triangle.front, solid_.center() - triangle.center);
        return triangle.front * (on_field_ || height > -pair_.tolerances.graze ? sign_ : -sign_);
    }

    /// Whether a triangle pushes a piece away from the side that the solid belongs on.
    [[nodiscard]] bool is_behind(const PiecePair& pieces) const {
        return face_normal(pieces.a, pieces.b) && dot(pieces.separation.normal, open_side(pieces)) < -0.1F;
    }

    /// Whether `test(one, other)` holds for two overlaps that push against each other.
    template <class Test>
    [[nodiscard]] bool any_opposed(const Test& test) const {
        for (const PiecePair& one : near_) {
            if (one.separation.distance > -pair_.tolerances.deep || budget_.spent()) continue;
            count_work(2 * near_.size());
            for (const PiecePair& other : near_) {
                if (overlap(other.separation) && dot(one.separation.normal, other.separation.normal) < -0.5F &&
                    test(one, other))
                    return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool is_disputed(const PiecePair& deepest) const {
        // Solids that push at right angles are merely in a corner.
        if (!on_surface_) return any_opposed([](const PiecePair&, const PiecePair&) { return true; });
        return dot(open_side(deepest), deepest.separation.normal) < agreeing ||
               std::ranges::any_of(
                   near_,
                   [&](const PiecePair& pieces) {
                       return is_behind(pieces) ||
                              (overlap(pieces.separation) &&
                               dot(pieces.separation.normal, deepest.separation.normal) < agreeing);
                   });
    }

    /// Whether a solid is squeezed between two walls while much of it is in free space. The shortest move out may then
    /// lead through a wall, so it is not redirected.
    [[nodiscard]] bool is_wedged() const {
        if (on_field_) return false;
        const bool a_inside = on_surface_ ? !surface_is_a_ : pair_.a_is_smaller();
        const auto inner = [&](const PiecePair& pieces) -> const Convex& { return a_inside ? pieces.a : pieces.b; };
        const auto is_wall = [&](const PiecePair& pieces) {
            return !on_surface_ || dot(pieces.separation.normal, open_side(pieces)) > agreeing;
        };
        const PlacedShape& outer = a_inside ? pair_.b : pair_.a;
        const Vec3 center = (a_inside ? pair_.a : pair_.b).center();
        const bool squeezed = any_opposed([&](const PiecePair& one, const PiecePair& other) {
            const float width =
                -separation_along(inner(one), inner(other), a_inside ? one.separation.normal : -one.separation.normal);
            return is_wall(one) && is_wall(other) &&
                   -one.separation.distance - other.separation.distance < 0.75F * width;
        });
        if (!squeezed || on_surface_) return squeezed;
        // Two children that push toward each other may have a third between them.
        bool buried = false;
        outer.for_pieces_in({bounds_around(center, {})}, [&](const Convex& piece) {
            buried = buried || exact_separation(piece, Convex{.center = center}, {}, 0).distance <= 0;
        });
        return !buried;
    }

    [[nodiscard]] Directions surface_directions(const PiecePair& deepest) const {
        Vec3 open, front, middle;
        float count = 0;
        const PiecePair* under_center = nullptr;
        for (const PiecePair& pieces : near_) {
            if (!overlap(pieces.separation)) continue;
            const Convex& triangle = surface_is_a_ ? pieces.a : pieces.b;
            open += open_side(pieces), front += triangle.front, ++count;
            middle += triangle.center;
            if (is_over_triangle(triangle, solid_.center(), -touch_distance)) under_center = &pieces;
        }
        Directions directions;
        // On rough ground the triangles disagree on which side the centre is, so try their mean plane first.
        const bool behind = dot(normalized(front), solid_.center() - middle / count) < -pair_.tolerances.graze;
        if (length(front) > agreeing * count) directions.push_back(front * (behind && !on_field_ ? -sign_ : sign_));
        directions.push_back(open);
        directions.push_back(open_side(deepest));
        if (under_center != nullptr) directions.push_back(open_side(*under_center));
        // A solid that is sunk in the surface must not leave across the surface's border, where the level's next tile
        // may begin.
        const bool clipped = deepest.separation.distance > -0.5F * solid_.shape().inner_radius;
        if (under_center == nullptr || clipped) directions.push_back(deepest.separation.normal);
        return directions;
    }

    [[nodiscard]] Directions solid_directions(const PiecePair& deepest) const {
        Directions directions;
        const Mat3& axes = (pair_.a_is_smaller() ? deepest.b : deepest.a).axes;
        directions.push_back(deepest.separation.normal);
        directions.push_back(-deepest.separation.normal);
        for (const int axis : {1, 0, 2}) directions.push_back(axes[axis]), directions.push_back(-axes[axis]);
        directions.push_back(normalized(pair_.b.center() - pair_.a.center()));
        return directions;
    }

    /// A distance along `direction` that is enough to separate two overlapping pieces, m.
    static float distance_to_separate(const Convex& a, const Convex& b, const Separation& separation, Vec3 direction) {
        float move = has_half_space(a, b) ? far_away : -separation_along(a, b, direction);
        if (const float cosine = dot(separation.normal, direction); cosine > 0.01F)
            move = std::min(move, -separation.distance / cosine);
        if (const std::optional<Vec3> face = face_normal(a, b); face && std::abs(dot(*face, direction)) > 0.01F) {
            const Vec3 normal = dot(*face, direction) < 0 ? -*face : *face;
            move = std::min(move, -separation_along(a, b, normal) / dot(normal, direction));
        }
        return move;
    }

    /// How far b must move along `direction` to be clear of all of a, m. Returns `far_away` if that exceeds `limit` or
    /// is not found.
    [[nodiscard]] float distance_out(Vec3 direction, float limit) const {
        constexpr int max_rounds = 6;
        float distance = 0, more = 0;
        const auto measure = [&](const Convex& a, const Convex& b, const Separation& separation) {
            if (overlap(separation)) more = std::max(more, distance_to_separate(a, b, separation, direction));
        };
        for (const PiecePair& pieces : near_) measure(pieces.a, pieces.b, pieces.separation);
        for (int round = 0; round < max_rounds && distance + more < limit; ++round) {
            distance += more, more = 0;
            for_piece_pairs(
                pair_.a, pair_.b.shifted(direction * distance), {}, 0,
                [&](const Convex& a, const Convex& b) { measure(a, b, find_separation(a, b, {}, 0)); }, budget_);
            if (budget_.spent()) break;
            if (more == 0) return distance;
        }
        return far_away;
    }

    void redirect(Vec3 direction) {
        std::erase_if(near_, [&](const PiecePair& pieces) {
            return !overlap(pieces.separation) && dot(pieces.separation.normal, direction) < -0.1F &&
                   (!on_surface_ || is_behind(pieces));
        });
        for (PiecePair& pieces : near_) {
            const Convex &a = pieces.a, &b = pieces.b;
            const float agreement = dot(pieces.separation.normal, direction);
            if (!overlap(pieces.separation) || agreement > 0.99F || has_half_space(a, b)) continue;
            // In a corner the direction is a blend of the walls' normals, so each wall keeps its own.
            if (agreement > 0.3F && (!on_surface_ || dot(pieces.separation.normal, open_side(pieces)) > 0.99F))
                continue;
            pieces.separation =
                overlap_along(a, b, direction, -distance_to_separate(a, b, pieces.separation, direction));
            pieces.redirected = true;
        }
    }

    const ShapePair& pair_;
    std::vector<PiecePair>& near_;
    bool surface_is_a_;
    const PlacedShape &ground_, &solid_;  ///< If either shape is a surface, that one is `ground_`.
    float sign_;                          ///< Turns a direction out of the ground into one from a to b.
    bool on_surface_, on_field_;
    WorkBudget budget_{PieceSearch::max_work / 3};  ///< Once it is spent, the best direction so far is taken.
};

}  // namespace

void unify_depenetration(const ShapePair& pair, std::vector<PiecePair>& near, bool complete) {
    DepenetrationFinder(pair, near).run(complete);
}

}  // namespace tumble::physics
