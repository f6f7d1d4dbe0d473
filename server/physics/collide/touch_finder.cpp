#include <algorithm>
#include <vector>

#include "server/physics/collide/box_gap.hpp"
#include "server/physics/collide/contact_reduction.hpp"
#include "server/physics/collide/piece_pairs.hpp"
#include "server/physics/collide/planar_gap.hpp"
#include "server/physics/collide/shape_pair.hpp"
#include "server/physics/collide/way_out.hpp"

namespace tumble::physics {
namespace {

using Core = Convex::Core;

/// A pair that closes faster than this is left to sweeps until it is about to touch, m/s.
constexpr float fastest_look_ahead = 125;

/// A round body whose axis swings more slowly than this gains no energy that would show, rad/s.
constexpr float least_whirl = 3;
/// If it swings further than this in the duration, no one manifold is near the truth, radians.
constexpr float most_whirl = 0.4F;

/// The plane of a touch, which hides the pieces that do not stick out of it.
struct Cover {
    Vec3 normal;
    float gap;
    const PiecePair* pieces;
};

/// Memory that is kept from one call to the next.
struct FinderLists {
    std::vector<PiecePair> near;
    std::vector<std::pair<float, std::size_t>> order;
    std::vector<Touch> found;
    std::vector<Cover> covers;
};

class TouchFinder {
public:
    TouchFinder(const ShapePair& pair, Touches& touches) : pair_(pair), touches_(touches), sweep_(pair.sweep()) {
        if (const float farthest = fastest_look_ahead * pair.duration;
            length_squared(sweep_.move) > farthest * farthest) {
            const float thinnest = std::min(pair.a.shape().inner_radius, pair.b.shape().inner_radius);
            sweep_.move = limit_length(sweep_.move, 2 * thinnest);
        }
        touches.list.clear();
        touches.valid_for = pair.tolerances.reuse;
    }

    void run() {
        float safe_move = far_away;
        if (pair_.a.shape().is_convex() && pair_.b.shape().is_convex()) {
            run_convex();
        } else {
            safe_move = run_pieces();
        }
        if (stands_on_corners()) touches_.valid_for = std::clamp(safe_move, touches_.valid_for, 5 * touches_.valid_for);
    }

private:
    /// Then it neither rolls nor tips, so its motion does not hang on just where the points are.
    [[nodiscard]] bool stands_on_corners() const {
        std::size_t points = 0;
        for (const Touch& touch : touches_.list) points += touch.patch.points.size();
        return points >= 3 && !pair_.a.shape().rolls && !pair_.b.shape().rolls;
    }

    void run_convex() {
        PiecePair pieces{pair_.a.part(0), pair_.b.part(0), {}, pair_.tolerances.margin + sweep_.travel()};
        const Convex &a = pieces.a, &b = pieces.b;
        pieces.gap = find_gap(a, b, pair_.hint, pieces.reach);
        if (pieces.gap.distance > pieces.reach || stays_apart(a, b, pieces.gap)) {
            touches_.valid_for = pieces.gap.distance - pair_.tolerances.margin;
            return;
        }
        const bool boxes = a.core == Core::Box && b.core == Core::Box;
        const bool sliding = boxes && pair_.duration > 0 && sweep_.stray < pair_.tolerances.reuse;
        if (sliding && boxes_only_graze(a, b, -sweep_.move, pair_.tolerances.graze)) return;
        pieces.redirected = pair_.a.flat() && keep_in_plane(a, b, pieces.gap);
        const std::optional<Vec3> cover = pair_.guards.empty() ? std::nullopt : covering_normal(pieces);
        Touch touch{patch_of(pieces, cover), pair_.path_a.center, pair_.path_b.center};
        if (confirm(pieces, cover.has_value(), touch)) touches_.list.push_back(touch);
    }

    /// Returns how far the pair can move before a point that was left out may matter, m.
    float run_pieces() {
        thread_local FinderLists lists;
        auto& [near, order, found, covers] = lists;
        near.clear(), order.clear(), found.clear(), covers.clear();
        const float margin = pair_.tolerances.margin;
        for_moving_piece_pairs(pair_, sweep_, margin, [&](const Convex& a, const Convex& b, float travel) {
            Gap gap = find_gap(a, b, hint_for(a, b), margin + travel);
            if (gap.distance > margin + travel || stays_apart(a, b, gap)) return;
            const bool redirected = pair_.a.flat() && keep_in_plane(a, b, gap);
            lists.near.push_back({a, b, gap, margin + travel, redirected});
        });
        agree_on_way_out(pair_, near);

        for (const PiecePair& pieces : near) order.emplace_back(pieces.gap.distance, order.size());
        std::ranges::sort(order);
        for (const auto& [distance, index] : order) {
            const std::optional<Vec3> cover = covering_normal(near[index]);
            Touch touch{patch_of(near[index], cover), pair_.path_a.center, pair_.path_b.center};
            if (!confirm(near[index], cover.has_value(), touch)) continue;
            found.push_back(touch);
            const auto same = [&](const Cover& other) {
                return other.normal == *cover && is_same_child(*other.pieces, near[index]);
            };
            if (cover && std::ranges::any_of(covers, same)) continue;
            covers.push_back({touch.patch.normal, touch.patch.least_gap(), &near[index]});
            covers_ = covers;
        }
        return reduce_contacts(pair_, found, touches_);
    }

    /// The most that spin can move two pieces toward each other along a normal, m.
    [[nodiscard]] float swing(const Convex& a, const Convex& b, Vec3 normal) const {
        return (pair_.path_a.swing_speed(a, normal) + pair_.path_b.swing_speed(b, normal)) * pair_.duration;
    }

    /// Whether the plane that parts two pieces keeps them a margin apart for the whole duration.
    [[nodiscard]] bool stays_apart(const Convex& a, const Convex& b, const Gap& gap) const {
        const float room = gap.distance - pair_.tolerances.margin - std::max(dot(sweep_.move, gap.normal), 0.0F);
        if (room <= 0) return false;
        const float gain = dot(pair_.path_a.acceleration - pair_.path_b.acceleration, gap.normal);
        return room > sweep_.stray ||
               room > swing(a, b, gap.normal) + std::max(-gain, 0.0F) * pair_.duration * pair_.duration / 8;
    }

    [[nodiscard]] Patch patch_of(const PiecePair& pieces, std::optional<Vec3> cover) const {
        const auto& [a, b, gap, reach, redirected] = pieces;
        if (cover) return lies_under(pieces, *cover) ? clip_patch(a, b, *cover, reach) : Patch{};
        return redirected ? make_patch(a, b, gap, reach) : patch_for(a, b, gap, reach);
    }

    /// Completes a touch for the pair's motion. False if the pieces need no constraint.
    bool confirm(const PiecePair& pieces, bool covered, Touch& touch) {
        const auto& [a, b, gap, reach, redirected] = pieces;
        if (touch.patch.points.empty()) return false;
        touch.approach = approach_of(touch);
        if (gap.distance <= touch_gap) {
            if (covered || redirected || !may_rock(a, b, touch.patch)) return true;
            // If the point of support lagged behind the motion, each swing would be wider than the last.
            touches_.valid_for = std::min(touches_.valid_for, pair_.tolerances.reuse / 10);
            move_on(pieces, pair_.duration / 2, -far_away, touch);
            return true;
        }

        const float margin = pair_.tolerances.margin;
        touch.ahead = touch.approach > 0;
        if (touch.ahead) {
            touches_.valid_for = 0;
            return covered || !may_miss(a, b, touch) || look_ahead(pieces, touch);
        }
        // A turn can bring round a corner that is not yet on its way.
        const float serious = std::min(pair_.a.shape().inner_radius, pair_.b.shape().inner_radius) / 2;
        const float left = std::max(gap.distance - dot(sweep_.move, gap.normal), 0.0F);
        if (!covered && sweep_.stray > left + serious && swing(a, b, gap.normal) > left + serious) {
            touches_.valid_for = 0;
            if (look_ahead(pieces, touch)) return true;
        }
        return gap.distance <= margin;
    }

    /// Whether a hidden piece may have points that support the other along the cover's normal.
    static bool lies_under(const PiecePair& pieces, Vec3 cover) {
        const float cosine = dot(cover, pieces.gap.normal);
        if (cosine >= same_normal) return true;
        // A triangle that slopes a little bears its share of a load, though its edges are hidden.
        const std::optional<Vec3> face = face_normal(pieces.a, pieces.b);
        return face && cosine > 0.9F && dot(*face, cover) < same_normal &&
               std::min(pieces.a.core, pieces.b.core) != Core::Point;
    }

    /// Whether two pairs of pieces have the same child of each compound.
    [[nodiscard]] bool is_same_child(const PiecePair& one, const PiecePair& other) const {
        return (one.a.center == other.a.center || pair_.a.shape().surface) &&
               (one.b.center == other.b.center || pair_.b.shape().surface);
    }

    /// The normal of a guard or an earlier touch whose plane hides this piece.
    [[nodiscard]] std::optional<Vec3> covering_normal(const PiecePair& pieces) const {
        const Convex &a = pieces.a, &b = pieces.b;
        if (a.core == Core::HalfSpace || b.core == Core::HalfSpace) return std::nullopt;
        const auto hides = [&](Vec3 normal, float gap) {
            return gap_along(a, b, normal) >= gap - pair_.tolerances.graze / 2;
        };
        // What stops one child does not stop another that is swinging past it.
        const auto holds = [&](const Cover& cover) {
            return is_same_child(*cover.pieces, pieces) || swing(a, b, cover.normal) < pair_.tolerances.margin;
        };
        for (const Cover& cover : covers_) {
            if (hides(cover.normal, cover.gap) && holds(cover)) return cover.normal;
        }
        for (const Guard& guard : pair_.guards) {
            if (hides(guard.normal, guard.gap)) return guard.normal;
        }
        return std::nullopt;
    }

    [[nodiscard]] Patch patch_for(const Convex& a, const Convex& b, Gap gap, float reach) const {
        // A triangle pushes along its own normal whenever that parts the pieces about as well as an edge's would.
        if (const std::optional<Vec3> face = face_normal(a, b)) {
            const float to_match = gap.distance > touch_gap ? gap.distance : std::min(gap.distance, 0.0F);
            if (gap_along(a, b, *face) >= to_match - pair_.graze()) {
                const Patch flat = clip_patch(a, b, *face, reach);
                if (flat.least_gap() <= gap.distance + pair_.graze()) return flat;
                if (!gap.point) gap = exact_gap(a, b, *face);
                gap.normal = *face;
            }
        }
        return make_patch(a, b, gap, reach);
    }

    /// How much faster spin moves a than b at a point of a touch.
    [[nodiscard]] Vec3 turning_velocity(const Touch& touch, Vec3 point) const {
        return cross(pair_.path_a.spin, point - touch.center_a) - cross(pair_.path_b.spin, point - touch.center_b);
    }

    [[nodiscard]] float approach_of(const Touch& touch) const {
        const Patch& patch = touch.patch;
        const Vec3 drift = pair_.path_a.velocity - pair_.path_b.velocity;
        const float gain = dot(pair_.path_a.acceleration - pair_.path_b.acceleration, patch.normal);
        float fastest_squared = 0;
        for (const PatchPoint& point : patch.points) {
            const float speed = dot(drift + turning_velocity(touch, point.position), patch.normal);
            const float mean_speed = speed + gain * pair_.duration / 2;
            if (mean_speed <= 0 || point.gap - mean_speed * pair_.duration > touch_gap) continue;
            fastest_squared = std::max(fastest_squared, speed * speed + 2 * gain * std::max(point.gap, 0.0F));
        }
        return std::sqrt(fastest_squared);
    }

    /// A patch stands for an endless plane that its points approach in straight lines, which is only true of a pair
    /// that meets head on and hardly turns.
    [[nodiscard]] bool may_miss(const Convex& a, const Convex& b, const Touch& touch) const {
        const Patch& patch = touch.patch;
        const Trajectory &path_a = pair_.path_a, &path_b = pair_.path_b;
        const float graze = pair_.tolerances.graze, duration = pair_.duration;
        const bool endless = a.core == Core::HalfSpace || b.core == Core::HalfSpace;
        if (!endless) {
            if (const std::optional<Vec3> face = face_normal(a, b); face && dot(*face, patch.normal) < same_normal)
                return true;
            if (length(cross(path_a.velocity - path_b.velocity, patch.normal)) * duration > graze) return true;
        }
        // The arc of a point leaves its tangent by about half its length times its angle.
        const float swerve = sweep_.stray * (length(path_a.spin) + length(path_b.spin)) * duration / 2;
        const float depth = touch.approach * duration - patch.least_gap();
        return swerve > std::clamp(depth / 4, graze, pair_.tolerances.margin);
    }

    /// A body can rock if its centre of mass is less high above its support than the radius that it rolls on. On a
    /// sharp edge, it must hang below it.
    [[nodiscard]] bool may_rock(const Convex& a, const Convex& b, const Patch& patch) const {
        const float radius = std::max(a.rolling_radius(), b.rolling_radius());
        const PatchPoint& point = patch.points[0];
        // A round body that whirls on still ground is a gyroscope, and rocks at any height.
        const auto whirls = [&](const Convex& piece, const Trajectory& path, const Trajectory& ground) {
            const float swing = length_squared(cross(path.spin, piece.axes.y));
            return (piece.core == Core::Cylinder || piece.core == Core::Segment) && ground.velocity == Vec3{} &&
                   swing > least_whirl * least_whirl &&
                   swing * pair_.duration * pair_.duration < most_whirl * most_whirl &&
                   length_squared(sweep_.move) < radius * radius;
        };
        if (whirls(a, pair_.path_a, pair_.path_b) || whirls(b, pair_.path_b, pair_.path_a)) return true;
        const auto rocks = [&](const Shape& shape, const Trajectory& path, Vec3 up) {
            const float height = dot(path.center - point.position, up) + std::abs(point.gap);
            return height < 0.99F * radius && path.spin != Vec3{} && shape.has_mass() && !shape.is_sphere() &&
                   sweep_.travel() < 0.1F * shape.outer_radius;
        };
        return rocks(pair_.a.shape(), pair_.path_a, -patch.normal) ||
               rocks(pair_.b.shape(), pair_.path_b, patch.normal);
    }

    /// Replaces a touch with the one at the time of impact. False if there is no impact.
    bool look_ahead(const PiecePair& pieces, Touch& touch) const {
        // A hit late in the step has no time to get deeper than a graze, so the search goes on a little past the end.
        const float overtime = touch.ahead ? std::min(2 * pair_.graze() / touch.approach, 2 * pair_.duration) : 0;
        const SweepLimits limits{pair_.duration + overtime, pair_.graze(), pair_.tolerances.deep};
        const std::optional<float> impact =
            time_of_impact({pieces.a, pair_.path_a}, {pieces.b, pair_.path_b}, pieces.gap, limits);
        if (!impact) return false;
        const float time = std::min(*impact, pair_.duration);
        Touch later;
        move_on(pieces, time, 0, later);
        if (later.patch.points.empty() || is_behind_wall(pieces, later.patch.normal, time)) return false;
        touch = later;
        touch.approach = approach_of(touch), touch.ahead = true;
        return true;
    }

    /// Whether an edge of a mesh is hit only on the far side of an earlier touch. The plane of that hit may reach round
    /// to the near side, where there is nothing.
    [[nodiscard]] bool is_behind_wall(const PiecePair& pieces, Vec3 normal, float time) const {
        const std::optional<Vec3> face = face_normal(pieces.a, pieces.b);
        if (!face || std::abs(dot(*face, normal)) > 0.99F) return false;
        const Vec3 move = pair_.path_a.move_by(time) - pair_.path_b.move_by(time);
        return std::ranges::any_of(covers_, [&](const Cover& cover) {
            return dot(move, cover.normal) > std::max(cover.gap, 0.0F) + pair_.tolerances.margin + sweep_.stray;
        });
    }

    /// Replaces a touch with the one at a later time, its gaps wound back to now, but to no less than `least_gap`.
    void move_on(const PiecePair& pieces, float time, float least_gap, Touch& touch) const {
        const Trajectory &path_a = pair_.path_a, &path_b = pair_.path_b;
        const Convex later_a = path_a.carry(pieces.a, time), later_b = path_b.carry(pieces.b, time);
        const Vec3 move_a = path_a.move_by(time), move_b = path_b.move_by(time);
        const Vec3 drift = pair_.a_is_smaller() ? move_a : move_b;

        touch.patch = patch_for(later_a, later_b, find_gap(later_a, later_b, pieces.gap.normal), pieces.reach);
        touch.center_a = path_a.center + (move_a - drift), touch.center_b = path_b.center + (move_b - drift);
        for (PatchPoint& point : touch.patch.points) {
            point.position -= drift;
            const Vec3 closed = move_a - move_b + turning_velocity(touch, point.position) * time;
            point.gap = std::max(point.gap + dot(closed, touch.patch.normal), least_gap);
        }
    }

    const ShapePair& pair_;
    Touches& touches_;
    Sweep sweep_;
    std::span<const Cover> covers_;
};

}  // namespace

void find_touches(const ShapePair& pair, Touches& touches) { TouchFinder(pair, touches).run(); }

}  // namespace tumble::physics
