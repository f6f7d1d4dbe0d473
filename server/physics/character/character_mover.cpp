#include "server/physics/character/character_mover.hpp"

#include <algorithm>

namespace tumble::physics {
namespace {

constexpr int max_slides = 6;
constexpr int max_segments = 8;
/// A segment of a walk that ends this near its aim was not blocked, m.
constexpr float min_miss = 2e-6F;

bool is_negligible(Vec3 move) { return length_squared(move) < 1e-14F; }

/// The vector without its part into a surface.
Vec3 deflected(Vec3 v, Vec3 normal) { return v - normal * std::min(dot(v, normal), 0.0F); }

}  // namespace

/// Slides along each obstacle, and along the crease between two, until `stop_at(hit)` is true.
template <class Stop>
void CharacterMover::slide(Vec3 move, CastFilter filter, const Stop& stop_at) {
    const Vec3 wanted = move;
    Vec3 last_normal;
    for (int i = 0; i < max_slides && !is_negligible(move); ++i) {
        const std::optional<ObstacleHit> hit = queries_->cast(at, move, filter);
        at += move * (hit ? hit->amount : 1);
        if (!hit || stop_at(*hit)) return;
        const Vec3 left = move * (1 - hit->amount);
        move = deflected(left, hit->normal);
        if (dot(move, last_normal) < 0 && dot(hit->normal, last_normal) < 0.9999F) {
            const Vec3 crease = normalized(cross(hit->normal, last_normal), {});
            move = crease * dot(left, crease);
        }
        if (dot(move, wanted) <= 0) return;  // In a corner, a crease can lead back out.
        last_normal = hit->normal;
    }
}

void CharacterMover::slide(Vec3 move, CastFilter filter) {
    slide(move, filter, [](const ObstacleHit&) { return false; });
}

/// Takes from the drift its part into an obstacle, as seen from that obstacle.
void CharacterMover::deflect_drift(const Obstacle& obstacle, Vec3 normal) {
    drift -= normal * std::min(dot(drift - obstacle.shift / tick_, normal), 0.0F);
}

/// A horizontal slide. It keeps its horizontal speed over ground, and treats all else as a vertical wall so that no
/// steep slope lifts it.
void CharacterMover::slide_level(Vec3 move, CastFilter filter) {
    const Vec3 up = queries_->up(), wanted = move;
    Vec3 floor = up, last_wall;
    for (int i = 0; i < max_slides && !is_negligible(move); ++i) {
        const Vec3 slope = floor / dot(floor, up), path = move - up * dot(move, slope);
        const std::optional<ObstacleHit> hit = queries_->cast(at, path, filter);
        at += path * (hit ? hit->amount : 1);
        if (!hit) return;
        move *= 1 - hit->amount;
        const float up_cosine = dot(hit->normal, up);
        if (up_cosine > 0.8F * queries_->min_up_cosine() && queries_->ground_contact_on(*hit, at, ground)) {
            floor = hit->normal;
            continue;
        }
        // The level direction in which following the floor leads away from what was met.
        const Vec3 wall = normalized(queries_->level(hit->normal - slope * up_cosine), {});
        bump(*hit);
        touch(*hit, wall);
        met_climbable_ |= !hit->obstacle->loose;
        deflect_drift(*hit->obstacle, wall);
        move = deflected(move, wall);
        if (dot(move, wanted) <= 0 || (dot(move, last_wall) < 0 && dot(wall, last_wall) < 0.9999F)) return;
        last_wall = wall;
    }
}

void CharacterMover::ride(Vec3 move) {
    slide(move, {.moving = true});
    if (ground) ground->point += move;
}

bool CharacterMover::yield_to_moving_obstacles(Index ignored) {
    bool borne = false;
    for (int i = 0; i < max_slides; ++i) {
        const std::optional<ObstacleHit> hit = queries_->first_moving_obstacle(at, ignored);
        if (!hit) break;
        const Vec3 start = at;
        const float depth = dot(hit->obstacle->shift - at, hit->normal) * (1 - hit->amount);
        // A kinematic body pushes a pushable character into what is movable, and the solver then moves that too.
        const bool pushes_through = queries_->pushable() && !hit->obstacle->dynamic && !hit->obstacle->pushable;
        slide(hit->normal * depth, {.body = hit->obstacle->body, .movable = pushes_through});
        pushed_by_kinematic |= pushes_through;
        borne |= dot(hit->normal, queries_->up()) > 0;
        const Vec3 aside = queries_->level(hit->normal);
        touch(*hit, length(aside) > 0.5F ? normalized(aside) : Vec3{});
        if (!ground) {
            bump(*hit);
            deflect_drift(*hit->obstacle, hit->normal);
        }
        if (dot(at - start, hit->normal) < 0.1F * depth) break;
    }
    return borne;
}

void CharacterMover::advance(Vec3 move) {
    slide(move, {}, [&](const ObstacleHit& hit) {
        return hit.obstacle->dynamic || dot(hit.normal, queries_->up()) < queries_->min_up_cosine();
    });
}

void CharacterMover::depenetrate() {
    const Vec3 start = at;
    for (int i = 0; i < max_slides; ++i) {
        const std::optional<ObstacleHit> overlap = queries_->deepest_overlap(at);
        const float room = queries_->radius() - length(at - start);
        if (!overlap || room <= 0) break;
        // Leave a deep floor upward. The shortest move out of one piece may be sideways, into the next piece.
        const float sunk = -overlap->amount > 0.9F * queries_->radius() ? queries_->depth_in_floor(at) : 0;
        if (sunk > 0) {
            slide(queries_->up() * std::min(sunk, room), {.embedding = true});
            drift = deflected(drift, queries_->up());
        } else {
            slide(overlap->normal * std::min(-overlap->amount, room), {});
        }
    }
    depenetration += at - start;
}

void CharacterMover::walk(Vec3 move) {
    // Short segments, so that none passes over a whole stair.
    const int segments = std::min(static_cast<int>(2 * length(move) / queries_->radius()) + 1, max_segments);
    for (int i = 0; i < segments; ++i) {
        if (ground) {
            walk_segment(move / static_cast<float>(segments));
        } else {
            slide_level(move / static_cast<float>(segments));
        }
    }
}

void CharacterMover::walk_segment(Vec3 move) {
    CharacterMover stepping = *this;
    const Vec3 start = at;
    // Compare distances from the target, because progress along the move would hide a step that is met at a glancing
    // angle.
    const auto miss = [&](const CharacterMover& mover) { return length(queries_->level(start + move - mover.at)); };
    const float cosine = queries_->min_up_cosine();
    const float steepest_drop = length(move) * std::min(std::sqrt(1 - cosine * cosine) / cosine, 2.0F);

    met_climbable_ = false;
    slide_level(move);
    snap_down(queries_->step_height() + steepest_drop);
    if (!met_climbable_ || miss(*this) < min_miss) return;
    stepping.step_over(move);
    if (stepping.ground && miss(stepping) < 0.98F * miss(*this)) *this = stepping;
}

void CharacterMover::step_over(Vec3 move) {
    const Vec3 start = at, lift = queries_->up() * queries_->step_height();
    const std::optional<ObstacleHit> ceiling = queries_->cast(at, lift);
    at += lift * (ceiling ? ceiling->amount : 1);
    slide_level(move);
    snap_down(dot(at - start, queries_->up()) + length(move));
}

/// Snaps down to ground that is at most `most` below. If there is none, it stays where it is and becomes airborne.
void CharacterMover::snap_down(float most) {
    const Vec3 drop = queries_->up() * -most;
    const std::optional<ObstacleHit> hit = queries_->cast(at, drop);
    const Vec3 landing = hit ? at + drop * hit->amount : at;
    ground = queries_->ground_contact(landing, ground);
    if (ground) at = landing;
}

void CharacterMover::fly(Vec3 move, CastFilter filter) {
    const Vec3 up = queries_->up();
    const float rise = dot(move, up);
    slide_level(queries_->level(move), filter);
    const Vec3 start = at;
    const Obstacle* ceiling = nullptr;
    slide(up * rise, filter, [&](const ObstacleHit& hit) {
        if (rise <= 0 && queries_->ground_contact(at, {})) return true;
        bump(hit);
        touch(hit, {});
        if (rise > 0 && !hit.obstacle->loose) ceiling = hit.obstacle;
        // Stop after sliding one radius sideways, since obstacles were gathered only that far.
        return length(queries_->level(at - start)) > queries_->radius();
    });
    if (ceiling != nullptr) {
        const float closing = std::max(dot(drift - ceiling->shift / tick_, up), 0.0F);
        drift -= up * (closing * (1 - dot(at - start, up) / rise));
    }
    if (rise <= 0) ground = queries_->ground_contact(at, {});
}

void CharacterMover::fly_among_moving_obstacles(Vec3 passive, Vec3 walk) {
    fly(passive, {.moving = true});
    ground.reset();
    const bool borne = yield_to_moving_obstacles(no_index);
    depenetrate();
    slide_level(walk);
    if (borne || dot(passive, queries_->up()) <= 0) ground = queries_->ground_contact(at, {});
}

void CharacterMover::bump(const ObstacleHit& hit) {
    const Index body = hit.obstacle->body;
    const bool movable = hit.obstacle->dynamic || hit.obstacle->pushable;
    if (!movable || bumps.full() || std::ranges::count(bumps, body, &Bump::body) > 0) return;
    bumps.push_back({body, hit.point, hit.normal});
}

void CharacterMover::touch(const ObstacleHit& hit, Vec3 wall) {
    const auto is_same = [&](const Touch& known) {
        return known.body == hit.obstacle->body && dot(known.normal, hit.normal) > 0.999F;
    };
    if (touches.full() || std::ranges::any_of(touches, is_same)) return;
    touches.push_back({{hit.obstacle->body, hit.point, hit.normal}, wall});
}

}  // namespace tumble::physics
