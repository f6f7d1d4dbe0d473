#include "tumble/physics/collide/shape_pair.hpp"

#include <algorithm>
#include <vector>

#include "tumble/physics/collide/box_gap.hpp"
#include "tumble/physics/collide/piece_pairs.hpp"

namespace tumble::physics {
namespace {

using Core = Convex::Core;

/// Normals with this cosine or more between them, about 2 degrees, count as one.
constexpr float same_normal = 0.9995F;

/// If one piece is a triangle, its normal on the other's side, turned to point from a to b.
std::optional<Vec3> face_normal(const Convex& a, const Convex& b) {
    if (a.core == Core::Triangle) return a.triangle_normal_toward(b.center);
    if (b.core == Core::Triangle) return -b.triangle_normal_toward(a.center);
    return std::nullopt;
}

/// Only the search for the nearest points has a use for one, and spheres and boxes seldom need that.
Vec3 hint_for(const Convex& a, const Convex& b) {
    const Core simpler = std::min(a.core, b.core);
    return simpler == Core::Point || simpler == Core::Box ? Vec3{} : face_normal(a, b).value_or(Vec3{});
}

/// How far spin and the bend of the paths can carry the pair off a straight move, m.
float stray(const ShapePair& pair) {
    const auto turning = [&](const PlacedShape& placed, const Trajectory& path) {
        if (path.spin == Vec3{}) return 0.0F;
        return std::min(length(path.spin) * pair.duration, 2.0F) * placed.shape().turn_radius;
    };
    const float bend = length(pair.path_a.acceleration - pair.path_b.acceleration) * pair.duration * pair.duration / 8;
    return turning(pair.a, pair.path_a) + turning(pair.b, pair.path_b) + bend;
}

Vec3 move_of_a(const ShapePair& pair) {
    return pair.path_a.move_by(pair.duration) - pair.path_b.move_by(pair.duration);
}

/// A body that has sunk into its support meets the next one that much lower, which is still no hit.
float graze_for(const ShapePair& pair) {
    float sunk = 0;
    for (const Guard& guard : pair.guards) sunk = std::max(sunk, -guard.gap);
    return pair.tolerances.graze + sunk;
}

class TouchFinder {
public:
    TouchFinder(const ShapePair& pair, Touches& touches) : pair_(pair), touches_(touches) {
        // Anything faster is left to sweeps. Looking further would also see through thin walls.
        const float farthest = 2 * std::min(pair.a.shape().inner_radius, pair.b.shape().inner_radius);
        travel_ = std::min(pair.travel(), farthest);
        reach_ = pair.tolerances.margin + travel_;
        touches.list.clear();
        touches.valid_for = pair.tolerances.reuse;
    }

    void run() {
        if (pair_.a.shape().is_convex() && pair_.b.shape().is_convex()) {
            run_convex();
        } else {
            run_pieces();
        }
        if (stands_on_corners()) touches_.valid_for *= 5;
    }

private:
    struct Near {
        Convex a, b;
        Gap gap;
    };

    /// Then it neither rolls nor tips, so its motion does not hang on just where the points are.
    [[nodiscard]] bool stands_on_corners() const {
        std::size_t points = 0;
        for (const Touch& touch : touches_.list) points += touch.patch.points.size();
        return points >= 3 && !pair_.a.shape().rolls && !pair_.b.shape().rolls;
    }

    void run_convex() {
        const Convex a = pair_.a.part(0), b = pair_.b.part(0);
        const Gap gap = find_gap(a, b, pair_.hint, reach_);
        if (gap.distance > reach_) {
            touches_.valid_for = gap.distance - pair_.tolerances.margin;
            return;
        }
        const bool boxes = a.core == Core::Box && b.core == Core::Box;
        const bool sliding = boxes && pair_.duration > 0 && stray(pair_) < pair_.tolerances.reuse;
        if (sliding && boxes_only_graze(a, b, -move_of_a(pair_), pair_.tolerances.graze)) return;
        consider(a, b, gap);
    }

    void run_pieces() {
        thread_local std::vector<Near> near;
        near.clear();
        const float margin = pair_.tolerances.margin + std::min(stray(pair_), travel_);
        const Vec3 move = limit_length(move_of_a(pair_), travel_);
        for_piece_pairs(pair_.a, pair_.b, move, margin, [&](const Convex& a, const Convex& b) {
            const Gap gap = find_gap(a, b, hint_for(a, b), reach_);
            if (gap.distance <= reach_) near.push_back({a, b, gap});
        });

        thread_local std::vector<std::pair<float, std::size_t>> order;
        order.clear();
        for (const Near& pieces : near) order.emplace_back(pieces.gap.distance, order.size());
        std::ranges::sort(order);
        for (const auto& [distance, index] : order) consider(near[index].a, near[index].b, near[index].gap);
        if (!pair_.a.shape().surface && !pair_.b.shape().surface) untangle();
    }

    /// Compounds that were put inside each other have parts that push both ways, and would stay locked. Those that push
    /// the centres together are turned round.
    void untangle() {
        for (Touch& touch : touches_.list) {
            const Vec3 normal = touch.patch.normal;
            const bool deep = touch.patch.least_gap() < -pair_.tolerances.margin;
            if (!deep || dot(normal, touch.center_b - touch.center_a) > 0) continue;
            const auto opposes = [&](const Touch& other) { return dot(other.patch.normal, normal) < -0.5F; };
            if (std::ranges::any_of(touches_.list, opposes)) touch.patch.normal = -normal;
        }
    }

    void consider(const Convex& a, const Convex& b, const Gap& gap) {
        const std::optional<Vec3> cover = covering_normal(a, b);
        if (cover && dot(*cover, gap.normal) < same_normal) return;

        Touch touch{patch_for(a, b, gap, cover), pair_.path_a.center, pair_.path_b.center};
        if (touch.patch.points.empty()) return;
        touch.approach = approach_of(touch.patch);
        if (gap.distance > touch_gap) {
            touch.ahead = touch.approach > 0;
            if (!touch.ahead && gap.distance > pair_.tolerances.margin) return;
            if (touch.ahead) touches_.valid_for = 0;
            if (touch.ahead && !cover && may_miss(a, b, touch.patch) && !look_ahead(a, b, gap, touch)) return;
        } else if (!cover && may_rock(a, b, touch.patch)) {
            // If the point of support lagged behind the motion, each swing would be wider than the last.
            touches_.valid_for = std::min(touches_.valid_for, pair_.tolerances.reuse / 10);
            move_on(a, b, pair_.duration / 2, -far_away, touch);
        }
        keep(touch);
    }

    /// The normal of a guard or an earlier touch whose plane hides this piece.
    [[nodiscard]] std::optional<Vec3> covering_normal(const Convex& a, const Convex& b) const {
        if (a.core == Core::HalfSpace || b.core == Core::HalfSpace) return std::nullopt;
        const auto hides = [&](Vec3 normal, float gap) {
            return gap_along(a, b, normal) >= gap - pair_.tolerances.graze / 2;
        };
        for (const Touch& touch : touches_.list) {
            if (hides(touch.patch.normal, touch.patch.least_gap())) return touch.patch.normal;
        }
        for (const Guard& guard : pair_.guards) {
            if (hides(guard.normal, guard.gap)) return guard.normal;
        }
        return std::nullopt;
    }

    [[nodiscard]] Patch patch_for(const Convex& a, const Convex& b, Gap gap, std::optional<Vec3> cover = {}) const {
        if (cover) return clip_patch(a, b, *cover, reach_);

        // A triangle pushes along its own normal whenever that parts the pieces about as well as an edge's would.
        if (const std::optional<Vec3> face = face_normal(a, b)) {
            const float to_match = gap.distance > touch_gap ? gap.distance : std::min(gap.distance, 0.0F);
            if (gap_along(a, b, *face) >= to_match - graze_for(pair_)) {
                const Patch flat = clip_patch(a, b, *face, reach_);
                if (flat.least_gap() <= gap.distance + graze_for(pair_)) return flat;
                if (!gap.point) gap = exact_gap(a, b, *face);
                gap.normal = *face;
            }
        }
        return make_patch(a, b, gap, reach_);
    }

    [[nodiscard]] Vec3 closing_velocity(Vec3 point) const {
        return pair_.path_a.velocity_at(point) - pair_.path_b.velocity_at(point);
    }

    [[nodiscard]] float approach_of(const Patch& patch) const {
        const float gain = dot(pair_.path_a.acceleration - pair_.path_b.acceleration, patch.normal);
        float fastest_squared = 0;
        for (const PatchPoint& point : patch.points) {
            const float speed = dot(closing_velocity(point.position), patch.normal);
            const float mean_speed = speed + gain * pair_.duration / 2;
            if (mean_speed <= 0 || point.gap - mean_speed * pair_.duration > touch_gap) continue;
            fastest_squared = std::max(fastest_squared, speed * speed + 2 * gain * std::max(point.gap, 0.0F));
        }
        return std::sqrt(fastest_squared);
    }

    /// A patch stands for an endless plane, which is only true of a pair that meets head on.
    [[nodiscard]] bool may_miss(const Convex& a, const Convex& b, const Patch& patch) const {
        if (a.core == Core::HalfSpace || b.core == Core::HalfSpace) return false;
        if (const std::optional<Vec3> face = face_normal(a, b); face && dot(*face, patch.normal) < same_normal)
            return true;
        const float sideways = length(cross(pair_.path_a.velocity - pair_.path_b.velocity, patch.normal));
        return sideways * pair_.duration > pair_.tolerances.graze;
    }

    /// A body can rock if its centre of mass is less high above its support than the radius that it rolls on. On a
    /// sharp edge, it must hang below it.
    [[nodiscard]] bool may_rock(const Convex& a, const Convex& b, const Patch& patch) const {
        const float radius = std::max(a.rolling_radius(), b.rolling_radius());
        const PatchPoint& point = patch.points[0];
        const auto rocks = [&](const Shape& shape, const Trajectory& path, Vec3 up) {
            const float height = dot(path.center - point.position, up) + std::abs(point.gap);
            return height < 0.99F * radius && path.spin != Vec3{} && shape.has_mass() && !shape.is_sphere() &&
                   pair_.travel() < 0.1F * shape.outer_radius;
        };
        return rocks(pair_.a.shape(), pair_.path_a, -patch.normal) ||
               rocks(pair_.b.shape(), pair_.path_b, patch.normal);
    }

    /// Replaces a touch with the one at the time of impact. False if there is no impact.
    bool look_ahead(const Convex& a, const Convex& b, const Gap& gap, Touch& touch) const {
        const SweepLimits limits{pair_.duration, graze_for(pair_), pair_.tolerances.margin};
        const std::optional<float> time = time_of_impact({a, pair_.path_a}, {b, pair_.path_b}, gap, limits);
        if (time) move_on(a, b, *time, 0, touch), touch.approach = approach_of(touch.patch);
        return time.has_value();
    }

    /// Replaces a touch with the one at a later time, its gaps wound back to now, but to no less than `least_gap`.
    void move_on(const Convex& a, const Convex& b, float time, float least_gap, Touch& touch) const {
        Trajectory path_a = pair_.path_a, path_b = pair_.path_b;
        const Convex later_a = path_a.carry(a, time), later_b = path_b.carry(b, time);
        const Vec3 move_a = path_a.move_by(time), move_b = path_b.move_by(time);
        path_a.center += move_a, path_b.center += move_b;
        const Vec3 drift = pair_.a_is_smaller() ? move_a : move_b;

        touch.patch = patch_for(later_a, later_b, find_gap(later_a, later_b));
        for (PatchPoint& point : touch.patch.points) {
            const Vec3 turning =
                cross(path_a.spin, point.position - path_a.center) - cross(path_b.spin, point.position - path_b.center);
            point.gap = std::max(point.gap + dot(move_a - move_b + turning * time, touch.patch.normal), least_gap);
            point.position -= drift;
        }
        touch.center_a = path_a.center - drift, touch.center_b = path_b.center - drift;
    }

    void keep(const Touch& touch) {
        for (Touch& kept : touches_.list) {
            if (dot(kept.patch.normal, touch.patch.normal) < same_normal) continue;
            add_points(kept.patch, touch.patch.points);
            kept.approach = std::max(kept.approach, touch.approach);
            return;
        }
        if (!touches_.list.full()) touches_.list.push_back(touch);
    }

    const ShapePair& pair_;
    Touches& touches_;
    float travel_;
    float reach_;
};

}  // namespace

float ShapePair::travel() const { return length(move_of_a(*this)) + stray(*this); }

void find_touches(const ShapePair& pair, Touches& touches) { TouchFinder(pair, touches).run(); }

std::optional<float> first_impact(const ShapePair& pair, float resting_graze, float flying_graze) {
    const float travel = pair.travel(), least_graze = graze_for(pair);
    const float thinnest = std::min(pair.a.shape().inner_radius, pair.b.shape().inner_radius);
    std::optional<float> first;
    for_piece_pairs(pair.a, pair.b, move_of_a(pair), stray(pair) + touch_gap, [&](const Convex& a, const Convex& b) {
        const Gap gap = find_gap(a, b, hint_for(a, b), travel);
        // A body that starts half inside another has no side left to be kept on.
        if (gap.distance > travel || gap.distance < -thinnest) return;
        const float graze = std::max(gap.distance < touch_gap ? resting_graze : flying_graze, least_graze);
        const SweepLimits limits{pair.duration, graze, pair.tolerances.margin};
        const std::optional<float> time = time_of_impact({a, pair.path_a}, {b, pair.path_b}, gap, limits);
        if (time && (!first || *time < *first)) first = time;
    });
    return first;
}

bool shapes_overlap(const PlacedShape& a, const PlacedShape& b) {
    bool found = false;
    for_piece_pairs(a, b, {}, 0, [&](const Convex& of_a, const Convex& of_b) {
        found = found || find_gap(of_a, of_b, {}, 0).distance <= 0;
    });
    return found;
}

}  // namespace tumble::physics
