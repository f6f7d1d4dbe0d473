#include <algorithm>
#include <vector>

#include "server/physics/collide/box_separation.hpp"
#include "server/physics/collide/contact_reduction.hpp"
#include "server/physics/collide/depenetration.hpp"
#include "server/physics/collide/piece_pairs.hpp"
#include "server/physics/collide/planar_separation.hpp"
#include "server/physics/collide/shape_pair.hpp"

namespace tumble::physics {
namespace {

using Core = Convex::Core;

/// Above this closing speed, a pair gets no speculative contact until it is about to touch, and relies on sweeps, m/s.
constexpr float max_look_ahead_speed = 125;

/// In a heap, manifolds are reused this many times as far.
constexpr float heap_reuse_factor = 3;

/// A round body whose axis precesses more slowly than this gains no visible energy, rad/s.
constexpr float min_precession = 3;
/// If the axis precesses farther than this in the duration, no single manifold is accurate, radians.
constexpr float max_precession = 0.4F;

/// The plane of a contact that was already found. Pieces that do not stick out of it are hidden behind it.
struct HidingPlane {
    Vec3 normal;
    float separation;
    const PiecePair* pieces;
};

/// Memory that is kept from one call to the next.
struct ColliderScratch {
    std::vector<PiecePair> near;
    std::vector<std::pair<float, std::size_t>> order;
    std::vector<ShapeContact> found;
    std::vector<HidingPlane> hiding_planes;
};

class ShapeCollider {
public:
    ShapeCollider(const ShapePair& pair, ShapeContacts& contacts)
        : pair_(pair), contacts_(contacts), sweep_(pair.sweep()) {
        if (const float farthest = max_look_ahead_speed * pair.duration;
            length_squared(sweep_.move) > farthest * farthest) {
            sweep_.move = limit_length(sweep_.move, 2 * pair.thinnest());
        }
        contacts.list.clear();
        contacts.valid_for = pair.tolerances.reuse * (pair.in_heap ? heap_reuse_factor : 1);
    }

    void run() {
        float safe_move = far_away;
        if (pair_.a.shape().is_convex() && pair_.b.shape().is_convex()) {
            run_convex();
        } else {
            safe_move = run_pieces();
        }
        if (stands_on_corners())
            contacts_.valid_for =
                std::clamp(safe_move, contacts_.valid_for, std::max(contacts_.valid_for, 5 * pair_.tolerances.reuse));
    }

private:
    /// Whether the pair rests on three or more corners. It then neither rolls nor tips, so its manifold can be reused
    /// for longer.
    [[nodiscard]] bool stands_on_corners() const {
        std::size_t points = 0;
        for (const ShapeContact& contact : contacts_.list) points += contact.manifold.points.size();
        return points >= 3 && !pair_.a.shape().rolls && !pair_.b.shape().rolls;
    }

    void run_convex() {
        PiecePair pieces{pair_.a.part(0), pair_.b.part(0), {}, pair_.tolerances.margin + sweep_.travel()};
        const Convex &a = pieces.a, &b = pieces.b;
        pieces.separation = find_separation(a, b, pair_.hint, pieces.speculative_distance, pair_.witness);
        contacts_.witness = pieces.separation.witness;
        if (pieces.separation.distance > pieces.speculative_distance || stays_apart(a, b, pieces.separation)) {
            contacts_.valid_for = pieces.separation.distance - pair_.tolerances.margin;
            return;
        }
        if (leaves_impact(pieces.separation)) return;
        const bool boxes = a.core == Core::Box && b.core == Core::Box;
        const bool sliding = boxes && pair_.duration > 0 && sweep_.deviation < pair_.tolerances.reuse;
        if (sliding && boxes_only_graze(a, b, -sweep_.move, pair_.tolerances.graze)) return;
        pieces.redirected = pair_.a.flat() && keep_in_plane(a, b, pieces.separation);
        const std::optional<Vec3> hiding = pair_.support_planes.empty() ? std::nullopt : hiding_normal(pieces);
        ShapeContact contact{manifold_of(pieces, hiding), pair_.path_a.center, pair_.path_b.center};
        if (confirm(pieces, hiding.has_value(), contact)) contacts_.list.push_back(contact);
    }

    /// Collides shapes that have several pieces. Returns how far the pair can move before a dropped point may matter,
    /// m.
    float run_pieces() {
        thread_local ColliderScratch lists;
        auto& [near, order, found, hiding_planes] = lists;
        near.clear(), order.clear(), found.clear(), hiding_planes.clear();
        const float margin = pair_.tolerances.margin;
        PieceSearch search(pair_);
        // A slow pair with no contact looks a little farther, which tells for how long it will need none.
        const bool is_slow = pair_.hint == Vec3{} && sweep_.travel() < margin / 2;
        const float extra = is_slow ? 2 * margin : 0;
        float clearance = extra;
        const auto keep_if_near = [&](const Convex& a, const Convex& b, float travel) {
            // A rough bound is enough for most of the pieces that a fast pair passes.
            const float enough = margin + (travel > 2 * margin ? 0 : std::max(travel, extra));
            Separation separation = search.separation(a, b, enough);
            const auto is_clear = [&] {
                return separation.distance > margin + travel || stays_apart(a, b, separation);
            };
            if (separation.distance > enough && !is_clear()) separation = search.separation(a, b, margin + travel);
            clearance = std::min(clearance, separation.distance - margin);
            if (is_clear() || leaves_impact(separation)) return;
            const bool redirected = pair_.a.flat() && keep_in_plane(a, b, separation);
            lists.near.push_back({a, b, separation, margin + travel, redirected});
            count_work(400);
        };
        for_moving_piece_pairs(pair_, sweep_, margin + extra, search.budget(), keep_if_near);
        unify_depenetration(pair_, near, !search.budget().spent());
        if (near.empty()) {
            if (!search.budget().spent()) contacts_.valid_for = std::max(contacts_.valid_for, clearance);
            return far_away;
        }

        for (const PiecePair& pieces : near) order.emplace_back(pieces.separation.distance, order.size());
        std::ranges::sort(order);
        const WorkBudget budget(PieceSearch::max_work);
        for (const auto& [distance, index] : order) {
            if (budget.spent()) break;
            const std::optional<Vec3> hiding = hiding_normal(near[index]);
            ShapeContact contact{manifold_of(near[index], hiding), pair_.path_a.center, pair_.path_b.center};
            if (!confirm(near[index], hiding.has_value(), contact)) continue;
            found.push_back(contact);
            const auto same = [&](const HidingPlane& other) {
                return other.normal == *hiding && is_same_child(*other.pieces, near[index]);
            };
            if (hiding && std::ranges::any_of(hiding_planes, same)) continue;
            hiding_planes.push_back({contact.manifold.normal, contact.manifold.min_separation(), &near[index]});
            hiding_planes_ = hiding_planes;
        }
        return reduce_contacts(pair_, found, contacts_);
    }

    bool leaves_impact(const Separation& separation) {
        if (!pair_.leaves_impacts || separation.distance <= pair_.tolerances.margin) return false;
        return contacts_.left_impact = true;
    }

    /// The most that spin can move two pieces toward each other along a normal, m.
    [[nodiscard]] float swing(const Convex& a, const Convex& b, Vec3 normal) const {
        return (pair_.path_a.swing_speed(a, normal) + pair_.path_b.swing_speed(b, normal)) * pair_.duration;
    }

    /// Whether the plane that parts two pieces keeps them a margin apart for the whole duration.
    [[nodiscard]] bool stays_apart(const Convex& a, const Convex& b, const Separation& separation) const {
        const float room =
            separation.distance - pair_.tolerances.margin - std::max(dot(sweep_.move, separation.normal), 0.0F);
        if (room <= 0) return false;
        const float gain = dot(pair_.path_a.acceleration - pair_.path_b.acceleration, separation.normal);
        return room > sweep_.deviation ||
               room > swing(a, b, separation.normal) + std::max(-gain, 0.0F) * pair_.duration * pair_.duration / 8;
    }

    [[nodiscard]] LocalManifold manifold_of(const PiecePair& pieces, std::optional<Vec3> hiding) const {
        const auto& [a, b, separation, speculative_distance, redirected] = pieces;
        if (hiding)
            return lies_under(pieces, *hiding) ? clip_manifold(a, b, *hiding, speculative_distance) : LocalManifold{};
        return redirected ? make_manifold(a, b, separation, speculative_distance)
                          : manifold_for(a, b, separation, speculative_distance);
    }

    /// Adjusts a contact for the pair's motion. False if the pieces need no constraint.
    bool confirm(const PiecePair& pieces, bool hidden, ShapeContact& contact) {
        const auto& [a, b, separation, speculative_distance, redirected] = pieces;
        if (contact.manifold.points.empty()) return false;
        contact.approach = approach_of(contact);
        if (separation.distance <= touch_distance) {
            if (hidden || redirected || pair_.in_heap || !may_rock(a, b, contact.manifold)) return true;
            // Use the points at mid-step. If they lagged behind the motion, each swing would be wider than the last.
            contacts_.valid_for = std::min(contacts_.valid_for, pair_.tolerances.reuse / 10);
            advance_contact(pieces, pair_.duration / 2, -far_away, contact);
            return true;
        }

        const float margin = pair_.tolerances.margin;
        contact.speculative = contact.approach > 0;
        if (contact.speculative) {
            contacts_.valid_for = 0;
            if (pair_.in_heap && sweep_.travel() < margin) return true;
            return hidden || !may_miss(a, b, contact) || look_ahead(pieces, contact);
        }
        // Rotation can bring round a corner that is not approaching yet.
        const float serious = pair_.thinnest() / 2;
        const float left = std::max(separation.distance - dot(sweep_.move, separation.normal), 0.0F);
        if (!hidden && sweep_.deviation > left + serious && swing(a, b, separation.normal) > left + serious) {
            contacts_.valid_for = 0;
            if (look_ahead(pieces, contact)) return true;
        }
        return separation.distance <= margin;
    }

    /// Whether a hidden piece may still have points that support the other shape along the hiding plane's normal.
    static bool lies_under(const PiecePair& pieces, Vec3 hiding) {
        const float cosine = dot(hiding, pieces.separation.normal);
        if (cosine >= same_normal) return true;
        // A slightly sloping triangle still bears part of the load, though its edges are hidden.
        const std::optional<Vec3> face = face_normal(pieces.a, pieces.b);
        return face && cosine > 0.9F && dot(*face, hiding) < same_normal &&
               std::min(pieces.a.core, pieces.b.core) != Core::Point;
    }

    /// Whether two pairs of pieces have the same child of each compound.
    [[nodiscard]] bool is_same_child(const PiecePair& one, const PiecePair& other) const {
        return (one.a.center == other.a.center || pair_.a.shape().surface) &&
               (one.b.center == other.b.center || pair_.b.shape().surface);
    }

    /// The normal of a support plane or an earlier contact that hides this pair of pieces, if there is one.
    [[nodiscard]] std::optional<Vec3> hiding_normal(const PiecePair& pieces) const {
        const Convex &a = pieces.a, &b = pieces.b;
        if (has_half_space(a, b)) return std::nullopt;
        const auto hides = [&](Vec3 normal, float separation) {
            count_work(a.support_work() + b.support_work());
            return separation_along(a, b, normal) >= separation - pair_.tolerances.graze / 2;
        };
        // A contact that stops one child of a compound does not stop another child that swings past it.
        const auto applies = [&](const HidingPlane& hiding) {
            return is_same_child(*hiding.pieces, pieces) || swing(a, b, hiding.normal) < pair_.tolerances.margin;
        };
        for (const HidingPlane& hiding : hiding_planes_) {
            if (hides(hiding.normal, hiding.separation) && applies(hiding)) return hiding.normal;
        }
        for (const SupportPlane& plane : pair_.support_planes) {
            if (hides(plane.normal, plane.separation)) return plane.normal;
        }
        return std::nullopt;
    }

    [[nodiscard]] LocalManifold manifold_for(const Convex& a, const Convex& b, Separation separation,
                                             float speculative_distance) const {
        // Prefer a triangle's face normal whenever it separates the pieces about as well as an edge normal does.
        if (const std::optional<Vec3> face = face_normal(a, b)) {
            const float to_match =
                separation.distance > touch_distance ? separation.distance : std::min(separation.distance, 0.0F);
            if (separation_along(a, b, *face) >= to_match - pair_.graze()) {
                const LocalManifold flat = clip_manifold(a, b, *face, speculative_distance);
                if (flat.min_separation() <= separation.distance + pair_.graze()) return flat;
                if (!separation.point) separation = exact_separation(a, b, *face);
                separation.normal = *face;
            }
        }
        return make_manifold(a, b, separation, speculative_distance);
    }

    /// The velocity of a relative to b at a point of a contact, from their spins alone.
    [[nodiscard]] Vec3 turning_velocity(const ShapeContact& contact, Vec3 point) const {
        return cross(pair_.path_a.spin, point - contact.center_a) - cross(pair_.path_b.spin, point - contact.center_b);
    }

    [[nodiscard]] float approach_of(const ShapeContact& contact) const {
        const LocalManifold& manifold = contact.manifold;
        const Vec3 drift = pair_.path_a.velocity - pair_.path_b.velocity;
        const float gain = dot(pair_.path_a.acceleration - pair_.path_b.acceleration, manifold.normal);
        float fastest_squared = 0;
        for (const ManifoldPoint& point : manifold.points) {
            const float speed = dot(drift + turning_velocity(contact, point.position), manifold.normal);
            const float mean_speed = speed + gain * pair_.duration / 2;
            if (mean_speed <= 0 || point.separation - mean_speed * pair_.duration > touch_distance) continue;
            fastest_squared = std::max(fastest_squared, speed * speed + 2 * gain * std::max(point.separation, 0.0F));
        }
        return std::sqrt(fastest_squared);
    }

    /// Whether a speculative contact may be a ghost collision. A manifold acts as an infinite plane that its points
    /// approach in straight lines, which is accurate only for a pair that meets head on and hardly rotates.
    [[nodiscard]] bool may_miss(const Convex& a, const Convex& b, const ShapeContact& contact) const {
        const LocalManifold& manifold = contact.manifold;
        const Trajectory &path_a = pair_.path_a, &path_b = pair_.path_b;
        const float graze = pair_.tolerances.graze, duration = pair_.duration;
        if (!has_half_space(a, b)) {
            if (const std::optional<Vec3> face = face_normal(a, b); face && dot(*face, manifold.normal) < same_normal)
                return true;
            if (length(cross(path_a.velocity - path_b.velocity, manifold.normal)) * duration > graze) return true;
        }
        // The arc of a point leaves its tangent by about half its length times its angle.
        const float swerve = sweep_.deviation * (length(path_a.spin) + length(path_b.spin)) * duration / 2;
        const float depth = contact.approach * duration - manifold.min_separation();
        return swerve > std::clamp(depth / 4, graze, pair_.tolerances.margin);
    }

    /// Whether either body can rock on its support: its centre of mass is lower above the contact than its rolling
    /// radius. On a sharp edge, the centre must hang below the contact.
    [[nodiscard]] bool may_rock(const Convex& a, const Convex& b, const LocalManifold& manifold) const {
        const float radius = std::max(a.rolling_radius(), b.rolling_radius());
        const ManifoldPoint& point = manifold.points[0];
        // A round body that precesses on still ground acts as a gyroscope, and rocks at any height.
        const auto precesses = [&](const Convex& piece, const Trajectory& path, const Trajectory& ground) {
            const float swing = length_squared(cross(path.spin, piece.axes.y));
            return (piece.core == Core::Cylinder || piece.core == Core::Segment) && ground.velocity == Vec3{} &&
                   swing > min_precession * min_precession &&
                   swing * pair_.duration * pair_.duration < max_precession * max_precession &&
                   length_squared(sweep_.move) < radius * radius;
        };
        if (precesses(a, pair_.path_a, pair_.path_b) || precesses(b, pair_.path_b, pair_.path_a)) return true;
        const auto rocks = [&](const Shape& shape, const Trajectory& path, Vec3 up) {
            const float height = dot(path.center - point.position, up) + std::abs(point.separation);
            return height < 0.99F * radius && path.spin != Vec3{} && shape.has_mass() && !shape.is_sphere() &&
                   sweep_.travel() < 0.1F * shape.outer_radius;
        };
        return rocks(pair_.a.shape(), pair_.path_a, -manifold.normal) ||
               rocks(pair_.b.shape(), pair_.path_b, manifold.normal);
    }

    /// Replaces a contact with the one at the time of impact. False if there is no impact.
    bool look_ahead(const PiecePair& pieces, ShapeContact& contact) const {
        // A hit late in the step has no time to get deeper than a graze, so the search goes on a little past the end.
        const float overtime =
            contact.speculative ? std::min(2 * pair_.graze() / contact.approach, 2 * pair_.duration) : 0;
        const SweepLimits limits{pair_.duration + overtime, pair_.graze(), pair_.tolerances.deep};
        const std::optional<float> impact =
            time_of_impact({pieces.a, pair_.path_a}, {pieces.b, pair_.path_b}, pieces.separation, limits);
        if (!impact) return false;
        const float time = std::min(*impact, pair_.duration);
        ShapeContact later;
        advance_contact(pieces, time, 0, later);
        if (later.manifold.points.empty() || is_behind_wall(pieces, later.manifold.normal, time)) return false;
        contact = later;
        contact.approach = approach_of(contact), contact.speculative = true;
        return true;
    }

    /// Whether a mesh edge would be hit only beyond the plane of an earlier contact. The plane of such a hit could
    /// extend to the near side, and block a place where there is nothing.
    [[nodiscard]] bool is_behind_wall(const PiecePair& pieces, Vec3 normal, float time) const {
        const std::optional<Vec3> face = face_normal(pieces.a, pieces.b);
        if (!face || std::abs(dot(*face, normal)) > 0.99F) return false;
        const Vec3 move = pair_.path_a.move_by(time) - pair_.path_b.move_by(time);
        return std::ranges::any_of(hiding_planes_, [&](const HidingPlane& hiding) {
            return dot(move, hiding.normal) >
                   std::max(hiding.separation, 0.0F) + pair_.tolerances.margin + sweep_.deviation;
        });
    }

    /// Replaces a contact with the one at a later `time`. Its separations are extrapolated back to now, but not below
    /// `min_separation`.
    void advance_contact(const PiecePair& pieces, float time, float min_separation, ShapeContact& contact) const {
        const Trajectory &path_a = pair_.path_a, &path_b = pair_.path_b;
        const Convex later_a = path_a.carry(pieces.a, time), later_b = path_b.carry(pieces.b, time);
        const Vec3 move_a = path_a.move_by(time), move_b = path_b.move_by(time);
        const Vec3 drift = pair_.a_is_smaller() ? move_a : move_b;

        contact.manifold = manifold_for(
            later_a, later_b,
            find_separation(later_a, later_b, pieces.separation.normal, far_away, pieces.separation.witness),
            pieces.speculative_distance);
        contact.center_a = path_a.center + (move_a - drift), contact.center_b = path_b.center + (move_b - drift);
        for (ManifoldPoint& point : contact.manifold.points) {
            point.position -= drift;
            const Vec3 closed = move_a - move_b + turning_velocity(contact, point.position) * time;
            point.separation = std::max(point.separation + dot(closed, contact.manifold.normal), min_separation);
        }
    }

    const ShapePair& pair_;
    ShapeContacts& contacts_;
    Sweep sweep_;
    std::span<const HidingPlane> hiding_planes_;
};

}  // namespace

void collide_shapes(const ShapePair& pair, ShapeContacts& contacts) { ShapeCollider(pair, contacts).run(); }

}  // namespace tumble::physics
