#include "server/physics/collide/way_out.hpp"

#include <algorithm>

#include "server/physics/collide/planar_gap.hpp"
#include "server/physics/collide/triangle_gap.hpp"

namespace tumble::physics {
namespace {

using Core = Convex::Core;

/// Normals with this cosine or more between them, about 45 degrees, push the same way.
constexpr float agreeing = 0.7F;

/// If the centre of a part is under a height field, a half space that has the ground's height and mean slope there.
std::optional<Convex> ground_over(const PlacedShape& field, const PlacedShape& solid, const Convex& part) {
    const Surface& surface = *field.shape().surface;
    const DVec3 at = field.to_local(part.center);
    const std::optional<double> height = surface.height_at(at.x, at.z);
    if (!height || *height <= at.y) return std::nullopt;
    const Vec3 up = field.axes().y;
    const auto depth = static_cast<float>(*height - at.y);
    float top = 0;  // Of the whole solid, above the part's centre.
    for (Index i = 0; i < solid.shape().parts.size() && depth > Surface::crust + top; ++i) {
        const Convex other = solid.part(i);
        top = std::max(top, dot(other.support(up) - part.center, up) + other.radius);
    }
    if (depth > Surface::crust + top) return std::nullopt;

    const double span = std::max(solid.reach_of(part), depth);
    const auto slope = [&](double x, double z) {
        return (surface.height_at(at.x + x, at.z + z).value_or(*height) -
                surface.height_at(at.x - x, at.z - z).value_or(*height)) /
               (2 * span);
    };
    const Vec3 normal = field.axes() * narrow(normalized(DVec3{-slope(span, 0), 1, -slope(0, span)}));
    const Vec3 across = perpendicular(normal);
    return Convex{Core::HalfSpace, 0, part.center + up * depth, {across, normal, cross(across, normal)}};
}

/// Directions lead from a to b: they are those in which b would have to move.
class WayOutFinder {
public:
    WayOutFinder(const ShapePair& pair, std::vector<PiecePair>& near)
        : pair_(pair),
          near_(near),
          surface_is_a_(pair.a.shape().surface.has_value()),
          ground_(surface_is_a_ ? pair.a : pair.b),
          solid_(surface_is_a_ ? pair.b : pair.a),
          sign_(surface_is_a_ ? 1 : -1),
          on_surface_(ground_.shape().surface.has_value()),
          on_field_(on_surface_ && ground_.shape().surface->is_height_field()) {}

    void run() {
        if (on_field_ && add_buried_parts()) return redirect(near_.back().gap.normal);
        if (near_.empty()) return;
        const PiecePair& deepest =
            *std::ranges::min_element(near_, {}, [](const PiecePair& p) { return p.gap.distance; });
        if (deepest.gap.distance > -pair_.tolerances.deep || !is_disputed(deepest) || is_wedged()) return;

        std::optional<Vec3> best;
        float shortest = far_away;
        for (Vec3 way : on_surface_ ? ways_off_surface(deepest) : ways_out_of_solid(deepest)) {
            if (pair_.a.flat()) way.z = 0;
            if (length_squared(way) < 1e-6F) continue;
            way = normalized(way);
            if (best && dot(*best, way) > 0.999F) continue;
            // A later way must be clearly shorter, so that a tie is decided alike in each step.
            const float distance = distance_out(way, 0.95F * shortest);
            if (!best || distance < shortest) best = way, shortest = distance;
        }
        if (best) redirect(*best);
    }

private:
    using Ways = FixedVector<Vec3, 10>;

    [[nodiscard]] bool overlap(const Gap& gap) const { return gap.distance < -pair_.tolerances.graze; }

    /// A buried part meets the ground as a half space, in place of its triangles.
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
            near_.push_back({a, b, exact_gap(a, b), pair_.tolerances.margin, true});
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
        return face_normal(pieces.a, pieces.b) && dot(pieces.gap.normal, open_side(pieces)) < -0.1F;
    }

    /// Whether `test(one, other)` holds for two overlaps that push against each other.
    template <class Test>
    [[nodiscard]] bool any_opposed(const Test& test) const {
        for (const PiecePair& one : near_) {
            if (one.gap.distance > -pair_.tolerances.deep) continue;
            for (const PiecePair& other : near_) {
                if (overlap(other.gap) && dot(one.gap.normal, other.gap.normal) < -0.5F && test(one, other))
                    return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool is_disputed(const PiecePair& deepest) const {
        // Solids that push at right angles are merely in a corner.
        if (!on_surface_) return any_opposed([](const PiecePair&, const PiecePair&) { return true; });
        return dot(open_side(deepest), deepest.gap.normal) < agreeing ||
               std::ranges::any_of(
                   near_,
                   [&](const PiecePair& pieces) {
                       return is_behind(pieces) ||
                              (overlap(pieces.gap) && dot(pieces.gap.normal, deepest.gap.normal) < agreeing);
                   });
    }

    /// Whether a solid is squeezed between two walls with a good part of it in the open. Its shortest way out may then
    /// be through a wall, so it is left where it is.
    [[nodiscard]] bool is_wedged() const {
        if (on_field_) return false;
        const bool a_inside = on_surface_ ? !surface_is_a_ : pair_.a_is_smaller();
        const auto inner = [&](const PiecePair& pieces) -> const Convex& { return a_inside ? pieces.a : pieces.b; };
        const auto is_wall = [&](const PiecePair& pieces) {
            return !on_surface_ || dot(pieces.gap.normal, open_side(pieces)) > agreeing;
        };
        const PlacedShape& outer = a_inside ? pair_.b : pair_.a;
        const Vec3 center = (a_inside ? pair_.a : pair_.b).center();
        const bool squeezed = any_opposed([&](const PiecePair& one, const PiecePair& other) {
            const float width = -gap_along(inner(one), inner(other), a_inside ? one.gap.normal : -one.gap.normal);
            return is_wall(one) && is_wall(other) && -one.gap.distance - other.gap.distance < 0.75F * width;
        });
        if (!squeezed || on_surface_) return squeezed;
        // Two children that push toward each other may have a third between them.
        bool buried = false;
        outer.for_pieces_in({bounds_around(center, {})}, [&](const Convex& piece) {
            buried = buried || exact_gap(piece, Convex{.center = center}, {}, 0).distance <= 0;
        });
        return !buried;
    }

    [[nodiscard]] Ways ways_off_surface(const PiecePair& deepest) const {
        Vec3 open, front, middle;
        float count = 0;
        const PiecePair* under_center = nullptr;
        for (const PiecePair& pieces : near_) {
            if (!overlap(pieces.gap)) continue;
            const Convex& triangle = surface_is_a_ ? pieces.a : pieces.b;
            open += open_side(pieces), front += triangle.front, ++count;
            middle += triangle.center;
            if (is_over_triangle(triangle, solid_.center(), -touch_gap)) under_center = &pieces;
        }
        Ways ways;
        // On rough ground the triangles disagree on which side the centre is, so their mean plane is asked first.
        const bool behind = dot(normalized(front), solid_.center() - middle / count) < -pair_.tolerances.graze;
        if (length(front) > agreeing * count) ways.push_back(front * (behind && !on_field_ ? -sign_ : sign_));
        ways.push_back(open);
        ways.push_back(open_side(deepest));
        if (under_center != nullptr) ways.push_back(open_side(*under_center));
        // A solid that stands in the surface does not leave over its border, where the next tile of a level may begin.
        const bool clipped = deepest.gap.distance > -0.5F * solid_.shape().inner_radius;
        if (under_center == nullptr || clipped) ways.push_back(deepest.gap.normal);
        return ways;
    }

    [[nodiscard]] Ways ways_out_of_solid(const PiecePair& deepest) const {
        Ways ways;
        const Mat3& axes = (pair_.a_is_smaller() ? deepest.b : deepest.a).axes;
        ways.push_back(deepest.gap.normal);
        ways.push_back(-deepest.gap.normal);
        for (const int axis : {1, 0, 2}) ways.push_back(axes[axis]), ways.push_back(-axes[axis]);
        ways.push_back(normalized(pair_.b.center() - pair_.a.center()));
        return ways;
    }

    /// A move along `way` that is enough to part two overlapping pieces, m.
    static float move_to_part(const Convex& a, const Convex& b, const Gap& gap, Vec3 way) {
        const bool endless = a.core == Core::HalfSpace || b.core == Core::HalfSpace;
        float move = endless ? far_away : -gap_along(a, b, way);
        if (const float cosine = dot(gap.normal, way); cosine > 0.01F) move = std::min(move, -gap.distance / cosine);
        if (const std::optional<Vec3> face = face_normal(a, b); face && std::abs(dot(*face, way)) > 0.01F) {
            const Vec3 normal = dot(*face, way) < 0 ? -*face : *face;
            move = std::min(move, -gap_along(a, b, normal) / dot(normal, way));
        }
        return move;
    }

    /// How far b must move along `way` to be clear of all of a, m. `far_away` if that is over `limit`, or not found.
    [[nodiscard]] float distance_out(Vec3 way, float limit) const {
        constexpr int max_rounds = 6;
        float distance = 0, more = 0;
        const auto measure = [&](const Convex& a, const Convex& b, const Gap& gap) {
            if (overlap(gap)) more = std::max(more, move_to_part(a, b, gap, way));
        };
        for (const PiecePair& pieces : near_) measure(pieces.a, pieces.b, pieces.gap);
        for (int round = 0; round < max_rounds && distance + more < limit; ++round) {
            distance += more, more = 0;
            for_piece_pairs(pair_.a, pair_.b.shifted(way * distance), {}, 0,
                            [&](const Convex& a, const Convex& b) { measure(a, b, find_gap(a, b, {}, 0)); });
            if (more == 0) return distance;
        }
        return far_away;
    }

    void redirect(Vec3 way) {
        std::erase_if(near_, [&](const PiecePair& pieces) {
            return !overlap(pieces.gap) && dot(pieces.gap.normal, way) < -0.1F && (!on_surface_ || is_behind(pieces));
        });
        for (PiecePair& pieces : near_) {
            const Convex &a = pieces.a, &b = pieces.b;
            const float agreement = dot(pieces.gap.normal, way);
            if (!overlap(pieces.gap) || agreement > 0.99F || a.core == Core::HalfSpace || b.core == Core::HalfSpace)
                continue;
            // In a corner the way out is a blend, and each wall keeps its own normal.
            if (agreement > 0.3F && (!on_surface_ || dot(pieces.gap.normal, open_side(pieces)) > 0.99F)) continue;
            pieces.gap = overlap_along(a, b, way, -move_to_part(a, b, pieces.gap, way));
            pieces.redirected = true;
        }
    }

    const ShapePair& pair_;
    std::vector<PiecePair>& near_;
    bool surface_is_a_;
    const PlacedShape &ground_, &solid_;  ///< If there is a surface, it is the ground.
    float sign_;                          ///< Turns a direction out of the ground into one from a to b.
    bool on_surface_, on_field_;
};

}  // namespace

void agree_on_way_out(const ShapePair& pair, std::vector<PiecePair>& near) { WayOutFinder(pair, near).run(); }

}  // namespace tumble::physics
