#include "server/physics/character/surroundings.hpp"

#include "server/physics/collide/gap.hpp"
#include "server/physics/math/functions.hpp"
#include "server/physics/query/shape_cast.hpp"

namespace tumble::physics {
namespace {

/// A move may use up this much of the skin, m, so that seams and rounding stop nothing.
constexpr float skin_play = Surroundings::skin / 3;
/// A surface is looked at this far behind the point that touches it, m.
constexpr float least_inset = 0.005F;
/// A step of exactly the set height is climbed.
constexpr float step_allowance = 0.002F;
/// Normals with less of an upward part than this are those of walls.
constexpr float wall_upness = 0.01F;
/// A character that is sunk in a surface comes out upward if the normal has at least this much of an upward part.
constexpr float least_floor_upness = 0.3F;

/// Whether a capsule keeps more than `gap` from the plane of a triangle all through a move. It spares the exact tests
/// of the floor that a character walks on.
bool stays_off_plane(const Convex& capsule, Vec3 move, const Convex& piece, float gap) {
    if (piece.core != Convex::Core::Triangle) return false;
    const Vec3 normal = piece.triangle_normal_toward(capsule.center);
    const float height = dot(capsule.support(-normal) - piece.center - piece.axes.x, normal) - capsule.radius;
    return height + std::min(dot(move, normal), 0.0F) > gap;
}

/// Whether `v` is a sum of three vectors with no negative weight.
bool is_in_cone(Vec3 v, Vec3 a, Vec3 b, Vec3 c) {
    const float volume = dot(a, cross(b, c));
    return std::abs(volume) > 1e-4F && dot(v, cross(b, c)) * volume >= 0 && dot(v, cross(c, a)) * volume >= 0 &&
           dot(v, cross(a, b)) * volume >= 0;
}

}  // namespace

Surroundings::Surroundings(const Convex& capsule, const Character& settings, Vec3 up, bool flat,
                           std::span<const Obstacle> obstacles)
    : capsule_(capsule),
      up_(up),
      step_height_(settings.step_height + step_allowance),
      least_upness_(static_cast<float>(sine_cosine(settings.max_slope).cosine) - 1e-4F),
      flat_(flat),
      obstacles_(obstacles) {
    capsule_.radius += skin;
}

Convex Surroundings::capsule_at(Vec3 at) const {
    Convex capsule = capsule_;
    capsule.center += at;
    return capsule;
}

Vec3 Surroundings::in_plane(Vec3 normal) const { return flat_ ? normalized(Vec3{normal.x, normal.y, 0}, up_) : normal; }

std::optional<Meeting> Surroundings::cast(Vec3 at, Vec3 move, Ignored ignored) const {
    const Convex capsule = capsule_at(at);
    const Bounds path = swept(capsule.bounds(), move);
    const float glancing = -1e-5F * length(move);
    const Vec3 farthest = move + normalized(move, {}) * (4 * skin_play);  // A cast looks this far past its end.
    std::optional<Meeting> first;
    for (const Obstacle& obstacle : obstacles_) {
        if (!overlaps(path, obstacle.bounds)) continue;
        if (obstacle.body == ignored.body || (ignored.moving && obstacle.moving)) continue;
        if (ignored.all_but != no_index && obstacle.body != ignored.all_but) continue;
        if (stays_off_plane(capsule, farthest, obstacle.piece, -0.9F * skin_play)) continue;
        const auto hit = cast_piece(capsule, move, obstacle.piece, skin_play, first ? first->amount : 1);
        if (!hit || dot(hit->normal, move) >= glancing || (first && hit->t >= first->amount)) continue;
        if (ignored.embedding && hit->t == 0 && dot(hit->point - capsule.support(up_), up_) < 0.75F * radius())
            continue;
        first = {&obstacle, hit->point, in_plane(hit->normal), hit->t};
    }
    return first;
}

// Seen from an obstacle at the end of its move, the capsule starts at the obstacle's shift.
std::optional<Meeting> Surroundings::first_mover(Vec3 at, Index ignored) const {
    std::optional<Meeting> first;
    for (const Obstacle& obstacle : obstacles_) {
        if (!obstacle.moving || obstacle.body == ignored) continue;
        const Convex capsule = capsule_at(obstacle.shift);
        const Vec3 move = at - obstacle.shift;
        if (!overlaps(swept(capsule.bounds(), move), obstacle.bounds)) continue;
        const auto hit = cast_piece(capsule, move, obstacle.piece, skin_play, first ? first->amount : 1);
        if (!hit || dot(hit->normal, move) * (1 - hit->t) > -0.05F * skin_play) continue;
        if (!first || hit->t < first->amount) first = {&obstacle, hit->point, in_plane(hit->normal), hit->t};
    }
    return first;
}

float Surroundings::depth_in_floor(Vec3 at) const {
    const Convex capsule = capsule_at(at);
    const Vec3 top = capsule.support(up_), sole = capsule.support(-up_) - up_ * radius();
    const Ray ray{widen(top), widen(sole - top)};
    float depth = 0;
    for (const Obstacle& obstacle : obstacles_) {
        const std::optional<RayHit> hit = obstacle.dynamic ? std::nullopt : cast_ray(ray, obstacle.piece);
        if (!hit || hit->t <= 0 || dot(narrow(normalized(hit->normal)), up_) < least_floor_upness) continue;
        depth = std::max(depth, dot(narrow(ray.at(hit->t)) - sole, up_));
    }
    return depth;
}

template <class Visit>
void Surroundings::for_touches(Vec3 at, float gap_limit, Visit&& visit) const {
    const Convex capsule = capsule_at(at);
    const Bounds box = grown(capsule.bounds(), gap_limit);
    for (const Obstacle& obstacle : obstacles_) {
        if (!overlaps(box, obstacle.bounds) || stays_off_plane(capsule, {}, obstacle.piece, gap_limit)) continue;
        const Gap gap = exact_gap(obstacle.piece, capsule, {}, skin_play);
        if (gap.distance <= gap_limit) visit(Meeting{&obstacle, *gap.point, in_plane(gap.normal), gap.distance});
    }
}

std::optional<Meeting> Surroundings::deepest_overlap(Vec3 at) const {
    std::optional<Meeting> deepest;
    for_touches(at, -1.5F * skin_play, [&](const Meeting& touch) {
        const Obstacle& obstacle = *touch.obstacle;
        const bool gives_way = obstacle.firm || (obstacle.dynamic && !obstacle.debris && is_walkable(touch.normal));
        if (gives_way && (!deepest || touch.amount < deepest->amount)) deepest = touch;
    });
    return deepest;
}

std::optional<Footing> Surroundings::footing(Vec3 at, const std::optional<Footing>& base) const {
    std::optional<Footing> best;
    float best_upness = -1;
    FixedVector<Meeting, 16> steep;
    for_touches(at, skin_play, [&](const Meeting& touch) {
        if (dot(touch.normal, up_) <= best_upness) return;
        if (const std::optional<Footing> found = footing_on(touch, at, base)) {
            best = found, best_upness = dot(touch.normal, up_);
        } else if (!steep.full() && touch.obstacle->bears) {
            steep.push_back(touch);
        }
    });
    return best ? best : wedge_between(steep);
}

// The normal of a touch tells little at an edge: that of a stair is steep, and that of a seam in a steep slope is not.
// So the surface just behind the touch decides.
std::optional<Footing> Surroundings::footing_on(const Meeting& touch, Vec3 at,
                                                const std::optional<Footing>& base) const {
    const float upness = dot(touch.normal, up_);
    if (upness < wall_upness || !touch.obstacle->bears) return std::nullopt;
    if (!is_walkable(touch.normal)) return ledge_at(touch, at, base);

    const std::optional<Footing> surface = upness < 0.99999F ? surface_behind(touch, least_inset) : std::nullopt;
    const Vec3 normal = surface ? surface->normal : touch.normal;
    if (!is_walkable(normal)) return ledge_at(touch, at, base);
    const bool on_edge = surface ? dot(normal, touch.normal) < 0.9995F : upness < 0.99999F;
    if (on_edge && is_too_high(touch.point, base)) return std::nullopt;
    return Footing{touch.obstacle->body, touch.point, normal};
}

/// The further looks are for ledges with round or bevelled edges.
std::optional<Footing> Surroundings::ledge_at(const Meeting& touch, Vec3 at, const std::optional<Footing>& base) const {
    const float over_sole = dot(touch.point - capsule_at(at).support(-up_), up_) + radius();
    if (touch.obstacle->loose && !is_walkable(touch.normal)) return std::nullopt;
    if (over_sole > step_height_ && !is_walkable(touch.normal)) return std::nullopt;
    for (const float inset : {least_inset, 0.25F * radius(), 0.6F * radius()}) {
        const std::optional<Footing> top = surface_behind(touch, inset);
        if (!top || !is_walkable(top->normal)) continue;
        if (is_too_high(touch.point, base) || (inset > least_inset && is_too_high(top->point, base))) break;
        return Footing{touch.obstacle->body, touch.point, top->normal};
    }
    if (ends_within_a_step(touch, base)) return Footing{touch.obstacle->body, touch.point, up_};
    return std::nullopt;
}

/// This finds ridges, rails and stones, which have no top to stand on. A slope that stays too steep rises through the
/// height of a step within a known distance, so a level ray at that height meets it.
bool Surroundings::ends_within_a_step(const Meeting& touch, const std::optional<Footing>& base) const {
    float headroom = 2 * least_inset;
    if (base) {
        const Vec3 offset = touch.point - base->point;
        headroom = step_height_ - std::min(dot(offset, up_), dot(offset, base->normal) / dot(base->normal, up_));
    }
    if (headroom < 0) return false;
    const float sine = std::sqrt(1 - least_upness_ * least_upness_);
    headroom = std::min(headroom, 0.77F * look_distance(radius(), step_height_) * sine / least_upness_);
    const Vec3 inward = -normalized(level(touch.normal)), aside = cross(up_, inward) * (0.01F * least_inset);
    const float reach = 1.25F * headroom * least_upness_ / sine + least_inset;
    return !first_surface(touch.point + up_ * headroom + aside - inward * least_inset, inward * (reach + least_inset));
}

/// What a short ray finds that comes straight down, `inset` further from the capsule than the touch.
std::optional<Footing> Surroundings::surface_behind(const Meeting& touch, float inset) const {
    // A little to one side, or a walk along a seam between triangles would look down the crack.
    const Vec3 inward = -normalized(level(touch.normal));
    const Vec3 from = touch.point + (inward + cross(up_, inward) * 0.01F + up_ * 2) * inset;
    return first_surface(from, up_ * -(2 * inset + 2 * least_inset));
}

/// A ray that starts inside something gets a zero normal.
std::optional<Footing> Surroundings::first_surface(Vec3 from, Vec3 move) const {
    const Bounds path = grown(swept({from, from}, move), skin);
    Ray ray{widen(from), widen(move)};
    std::optional<Footing> found;
    for (const Obstacle& obstacle : obstacles_) {
        const std::optional<RayHit> hit =
            overlaps(path, obstacle.bounds) ? cast_ray(ray, obstacle.piece) : std::nullopt;
        if (!hit) continue;
        ray.end = hit->t;
        found = {obstacle.body, narrow(ray.at(hit->t)), hit->t > 0 ? narrow(normalized(hit->normal)) : Vec3{}};
    }
    return found;
}

/// Height counts from the base or from the slope that it is on, whichever gives less.
bool Surroundings::is_too_high(Vec3 point, const std::optional<Footing>& base) const {
    if (!base) return false;
    const Vec3 offset = point - base->point;
    return dot(offset, up_) > step_height_ && dot(offset, base->normal) > step_height_ * dot(base->normal, up_);
}

/// Steep surfaces can bear a character between them: two that face each other, or three that surround it.
std::optional<Footing> Surroundings::wedge_between(std::span<const Meeting> touches) const {
    for (const Meeting& a : touches) {
        for (const Meeting& b : touches) {
            const Vec3 out_of_a = level(a.normal), out_of_b = level(b.normal);
            if (dot(out_of_a, out_of_b) >= 0 || dot(a.normal, up_) < wall_upness) continue;
            for (const Meeting& c : touches) {
                if (is_in_cone(up_, a.normal, b.normal, c.normal)) return Footing{a.obstacle->body, a.point, up_};
            }
            const Vec3 normal = normalized(a.normal * length(out_of_b) + b.normal * length(out_of_a), {});
            if (is_walkable(normal)) return Footing{a.obstacle->body, a.point, normal};
        }
    }
    return std::nullopt;
}

}  // namespace tumble::physics
