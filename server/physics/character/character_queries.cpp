#include "server/physics/character/character_queries.hpp"

#include "server/physics/collide/separation.hpp"
#include "server/physics/dynamics/surfaces.hpp"
#include "server/physics/math/functions.hpp"
#include "server/physics/query/shape_cast.hpp"

namespace tumble::physics {
namespace {

/// A move may use up this much of the skin, m, so that seams and rounding stop nothing.
constexpr float skin_play = CharacterQueries::skin / 3;
/// A surface is probed at least this far behind the contact point, m.
constexpr float min_inset = 0.005F;
/// Added to the step height, so that a step of exactly that height is climbed, m.
constexpr float step_tolerance = 0.002F;
/// Normals with less of an upward part than this are those of walls.
constexpr float wall_up_cosine = 0.01F;
/// A character that is sunk in a surface comes out upward if the normal has at least this much of an upward part.
constexpr float min_floor_up_cosine = 0.3F;

/// True only if a capsule stays more than `separation` from a triangle throughout a move. It avoids most exact tests
/// against the floor that a character walks on.
bool stays_clear(const Convex& capsule, const Vec3& move, const Obstacle& obstacle, float separation) {
    return obstacle.piece.core == Convex::Core::Triangle &&
           obstacle.planes.stay_clear_of(capsule, move, capsule.radius + separation);
}

/// Whether a one-way body lets the capsule through: from any side but its solid one, or once it is part way through.
bool lets_through(const Obstacle& obstacle, Vec3 normal, float separation) {
    return obstacle.one_way != nullptr &&
           (separation < -obstacle.solid_depth || !is_solid_toward(*obstacle.one_way, normal));
}

bool lets_through(const Obstacle& obstacle, const Convex& capsule, const PieceHit& hit) {
    if (obstacle.one_way == nullptr) return false;
    return lets_through(obstacle, hit.normal, hit.t > 0 ? 0 : exact_separation(obstacle.piece, capsule).distance);
}

/// Whether `v` is a sum of three vectors with no negative weight.
bool is_in_cone(Vec3 v, Vec3 a, Vec3 b, Vec3 c) {
    const float volume = dot(a, cross(b, c));
    return std::abs(volume) > 1e-4F && dot(v, cross(b, c)) * volume >= 0 && dot(v, cross(c, a)) * volume >= 0 &&
           dot(v, cross(a, b)) * volume >= 0;
}

}  // namespace

CharacterQueries::CharacterQueries(const Convex& capsule, const Character& settings, Vec3 up, bool flat,
                                   std::span<const Obstacle> obstacles)
    : capsule_(capsule),
      up_(up),
      step_height_(settings.step_height + step_tolerance),
      min_up_cosine_(static_cast<float>(sine_cosine(settings.max_slope).cosine) - 1e-4F),
      flat_(flat),
      pushable_(settings.pushable),
      obstacles_(obstacles) {
    capsule_.radius += skin;
}

Convex CharacterQueries::capsule_at(Vec3 at) const {
    Convex capsule = capsule_;
    capsule.center += at;
    return capsule;
}

Vec3 CharacterQueries::in_plane(Vec3 normal) const {
    return flat_ ? normalized(Vec3{normal.x, normal.y, 0}, up_) : normal;
}

std::optional<ObstacleHit> CharacterQueries::cast(Vec3 at, Vec3 move, CastFilter filter) const {
    const Convex capsule = capsule_at(at);
    const Bounds path = swept(capsule.bounds(), move);
    const float glancing = -1e-5F * length(move);
    const Vec3 farthest = move + normalized(move, {}) * (4 * skin_play);  // A cast looks this far past its end.
    std::optional<ObstacleHit> first;
    for (const Obstacle& obstacle : obstacles_) {
        if (!overlaps(path, obstacle.bounds)) continue;
        if (obstacle.body == filter.body || (filter.moving && obstacle.moving)) continue;
        if (filter.all_but != no_index && obstacle.body != filter.all_but) continue;
        if (stays_clear(capsule, farthest, obstacle, -0.9F * skin_play)) continue;
        const auto hit = cast_piece(capsule, move, obstacle.piece, skin_play, first ? first->amount : 1);
        if (!hit || dot(hit->normal, move) >= glancing || (first && hit->t >= first->amount)) continue;
        if (filter.embedding && hit->t == 0 && dot(hit->point - capsule.support(up_), up_) < 0.75F * radius()) continue;
        if (filter.movable && (obstacle.dynamic || obstacle.pushable) && !is_walkable(hit->normal)) continue;
        if (lets_through(obstacle, capsule, *hit)) continue;
        first = {&obstacle, hit->point, in_plane(hit->normal), hit->t};
    }
    return first;
}

// Seen from an obstacle at the end of its move, the capsule starts at the obstacle's shift.
std::optional<ObstacleHit> CharacterQueries::first_moving_obstacle(Vec3 at, Index ignored) const {
    std::optional<ObstacleHit> first;
    for (const Obstacle& obstacle : obstacles_) {
        if (!obstacle.moving || obstacle.body == ignored) continue;
        const Convex capsule = capsule_at(obstacle.shift);
        const Vec3 move = at - obstacle.shift;
        if (!overlaps(swept(capsule.bounds(), move), obstacle.bounds)) continue;
        const auto hit = cast_piece(capsule, move, obstacle.piece, skin_play, first ? first->amount : 1);
        if (!hit || dot(hit->normal, move) * (1 - hit->t) > -0.05F * skin_play) continue;
        if (lets_through(obstacle, capsule, *hit)) continue;
        if (!first || hit->t < first->amount) first = {&obstacle, hit->point, in_plane(hit->normal), hit->t};
    }
    return first;
}

float CharacterQueries::depth_in_floor(Vec3 at) const {
    const Convex capsule = capsule_at(at);
    const Vec3 top = capsule.support(up_), sole = capsule.support(-up_) - up_ * radius();
    const Ray ray{widen(top), widen(sole - top)};
    float depth = 0;
    for (const Obstacle& obstacle : obstacles_) {
        if (obstacle.dynamic || obstacle.one_way != nullptr) continue;
        const std::optional<RayHit> hit = cast_ray(ray, obstacle.piece);
        if (!hit || hit->t <= 0 || dot(narrow(normalized(hit->normal)), up_) < min_floor_up_cosine) continue;
        depth = std::max(depth, dot(narrow(ray.at(hit->t)) - sole, up_));
    }
    return depth;
}

template <class Visit>
void CharacterQueries::for_contacts(Vec3 at, float separation_limit, Visit&& visit) const {
    const Convex capsule = capsule_at(at);
    const Bounds box = grown(capsule.bounds(), separation_limit);
    for (const Obstacle& obstacle : obstacles_) {
        if (!overlaps(box, obstacle.bounds) || stays_clear(capsule, {}, obstacle, separation_limit)) continue;
        const Separation separation = exact_separation(obstacle.piece, capsule, {}, skin_play);
        if (separation.distance <= separation_limit && !lets_through(obstacle, separation.normal, separation.distance))
            visit(ObstacleHit{&obstacle, *separation.point, in_plane(separation.normal), separation.distance});
    }
}

std::optional<ObstacleHit> CharacterQueries::deepest_overlap(Vec3 at) const {
    std::optional<ObstacleHit> deepest;
    for_contacts(at, -1.5F * skin_play, [&](const ObstacleHit& contact) {
        const Obstacle& obstacle = *contact.obstacle;
        const bool gives_way = obstacle.firm || (obstacle.dynamic && !obstacle.debris && is_walkable(contact.normal));
        if (gives_way && (!deepest || contact.amount < deepest->amount)) deepest = contact;
    });
    return deepest;
}

std::optional<GroundContact> CharacterQueries::ground_contact(Vec3 at, const std::optional<GroundContact>& base) const {
    std::optional<GroundContact> best;
    float best_up_cosine = -1;
    FixedVector<ObstacleHit, 16> steep;
    for_contacts(at, skin_play, [&](const ObstacleHit& contact) {
        if (dot(contact.normal, up_) <= best_up_cosine) return;
        if (const std::optional<GroundContact> found = ground_contact_on(contact, at, base)) {
            best = found, best_up_cosine = dot(contact.normal, up_);
        } else if (!steep.full() && contact.obstacle->bears) {
            steep.push_back(contact);
        }
    });
    return best ? best : wedge_between(steep);
}

// The contact normal is misleading at an edge: a stair's is steep, and that of a seam in a steep slope is not. So the
// surface just behind the contact decides whether it is ground.
std::optional<GroundContact> CharacterQueries::ground_contact_on(const ObstacleHit& contact, Vec3 at,
                                                                 const std::optional<GroundContact>& base) const {
    const float up_cosine = dot(contact.normal, up_);
    if (up_cosine < wall_up_cosine || !contact.obstacle->bears) return std::nullopt;
    if (!is_walkable(contact.normal)) return ledge_at(contact, at, base);

    const std::optional<GroundContact> surface =
        up_cosine < 0.99999F ? surface_behind(contact, min_inset) : std::nullopt;
    const Vec3 normal = surface ? surface->normal : contact.normal;
    if (!is_walkable(normal)) return ledge_at(contact, at, base);
    const bool on_edge = surface ? dot(normal, contact.normal) < 0.9995F : up_cosine < 0.99999F;
    if (on_edge && is_too_high(contact.point, base)) return std::nullopt;
    return GroundContact{contact.obstacle->body, contact.point, normal};
}

/// Looks for a walkable top behind a steep contact. The larger insets are for ledges with round or bevelled edges.
std::optional<GroundContact> CharacterQueries::ledge_at(const ObstacleHit& contact, Vec3 at,
                                                        const std::optional<GroundContact>& base) const {
    const float over_sole = dot(contact.point - capsule_at(at).support(-up_), up_) + radius();
    if (contact.obstacle->loose && !is_walkable(contact.normal)) return std::nullopt;
    if (over_sole > step_height_ && !is_walkable(contact.normal)) return std::nullopt;
    for (const float inset : {min_inset, 0.25F * radius(), 0.6F * radius()}) {
        const std::optional<GroundContact> top = surface_behind(contact, inset);
        if (!top || !is_walkable(top->normal)) continue;
        if (is_too_high(contact.point, base) || (inset > min_inset && is_too_high(top->point, base))) break;
        return GroundContact{contact.obstacle->body, contact.point, top->normal};
    }
    if (ends_within_a_step(contact, base)) return GroundContact{contact.obstacle->body, contact.point, up_};
    return std::nullopt;
}

/// Detects ridges, rails and stones, which can be crossed but have no top to stand on. A slope that stays too steep
/// rises by a step's height within a known distance, so a horizontal ray at that height hits it.
bool CharacterQueries::ends_within_a_step(const ObstacleHit& contact, const std::optional<GroundContact>& base) const {
    float headroom = 2 * min_inset;
    if (base) {
        const Vec3 offset = contact.point - base->point;
        headroom = step_height_ - std::min(dot(offset, up_), dot(offset, base->normal) / dot(base->normal, up_));
    }
    if (headroom < 0) return false;
    const float sine = std::sqrt(1 - min_up_cosine_ * min_up_cosine_);
    headroom = std::min(headroom, 0.77F * look_distance(radius(), step_height_) * sine / min_up_cosine_);
    const Vec3 inward = -normalized(level(contact.normal)), aside = cross(up_, inward) * (0.01F * min_inset);
    const float ray_length = 1.25F * headroom * min_up_cosine_ / sine + min_inset;
    return !first_surface(contact.point + up_ * headroom + aside - inward * min_inset,
                          inward * (ray_length + min_inset));
}

/// Casts a short ray straight down, `inset` farther from the capsule than the contact point.
std::optional<GroundContact> CharacterQueries::surface_behind(const ObstacleHit& contact, float inset) const {
    // A little to one side, or a walk along a seam between triangles would look down the crack.
    const Vec3 inward = -normalized(level(contact.normal));
    const Vec3 from = contact.point + (inward + cross(up_, inward) * 0.01F + up_ * 2) * inset;
    return first_surface(from, up_ * -(2 * inset + 2 * min_inset));
}

/// A ray that starts inside something gets a zero normal.
std::optional<GroundContact> CharacterQueries::first_surface(Vec3 from, Vec3 move) const {
    const Bounds path = grown(swept({from, from}, move), skin);
    Ray ray{widen(from), widen(move)};
    std::optional<GroundContact> found;
    for (const Obstacle& obstacle : obstacles_) {
        const std::optional<RayHit> hit =
            overlaps(path, obstacle.bounds) ? cast_ray(ray, obstacle.piece) : std::nullopt;
        if (!hit || lets_through(obstacle, hit->t > 0 ? narrow(normalized(hit->normal)) : Vec3{}, 0)) continue;
        ray.end = hit->t;
        found = {obstacle.body, narrow(ray.at(hit->t)), hit->t > 0 ? narrow(normalized(hit->normal)) : Vec3{}};
    }
    return found;
}

/// Whether a point is more than a step above the base, both vertically and from the plane of the base's slope.
bool CharacterQueries::is_too_high(Vec3 point, const std::optional<GroundContact>& base) const {
    if (!base) return false;
    const Vec3 offset = point - base->point;
    return dot(offset, up_) > step_height_ && dot(offset, base->normal) > step_height_ * dot(base->normal, up_);
}

/// Steep surfaces can bear a character between them: two that face each other, or three that surround it.
std::optional<GroundContact> CharacterQueries::wedge_between(std::span<const ObstacleHit> contacts) const {
    for (const ObstacleHit& a : contacts) {
        for (const ObstacleHit& b : contacts) {
            const Vec3 out_of_a = level(a.normal), out_of_b = level(b.normal);
            if (dot(out_of_a, out_of_b) >= 0 || dot(a.normal, up_) < wall_up_cosine) continue;
            for (const ObstacleHit& c : contacts) {
                if (is_in_cone(up_, a.normal, b.normal, c.normal)) return GroundContact{a.obstacle->body, a.point, up_};
            }
            const Vec3 normal = normalized(a.normal * length(out_of_b) + b.normal * length(out_of_a), {});
            if (is_walkable(normal)) return GroundContact{a.obstacle->body, a.point, normal};
        }
    }
    return std::nullopt;
}

}  // namespace tumble::physics
