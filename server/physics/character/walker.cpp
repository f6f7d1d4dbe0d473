#include "server/physics/character/walker.hpp"

#include <algorithm>

namespace tumble::physics {
namespace {

constexpr int max_slides = 6;
constexpr int max_strides = 8;
/// A stride that ends this near its aim was not blocked, m.
constexpr float least_miss = 2e-6F;

bool is_negligible(Vec3 move) { return length_squared(move) < 1e-14F; }

/// The vector without its part into a surface.
Vec3 deflected(Vec3 v, Vec3 normal) { return v - normal * std::min(dot(v, normal), 0.0F); }

}  // namespace

/// Moves along what it meets, and along the crease of two things, until `stop_at(meeting)`.
template <class Stop>
void Walker::slide(Vec3 move, Ignored ignored, const Stop& stop_at) {
    const Vec3 wanted = move;
    Vec3 last_normal;
    for (int i = 0; i < max_slides && !is_negligible(move); ++i) {
        const std::optional<Meeting> met = around_->cast(at, move, ignored);
        at += move * (met ? met->amount : 1);
        if (!met || stop_at(*met)) return;
        const Vec3 left = move * (1 - met->amount);
        move = deflected(left, met->normal);
        if (dot(move, last_normal) < 0 && dot(met->normal, last_normal) < 0.9999F) {
            const Vec3 crease = normalized(cross(met->normal, last_normal), {});
            move = crease * dot(left, crease);
        }
        if (dot(move, wanted) <= 0) return;  // In a corner, a crease can lead back out.
        last_normal = met->normal;
    }
}

void Walker::slide(Vec3 move, Ignored ignored) {
    slide(move, ignored, [](const Meeting&) { return false; });
}

/// Takes from the drift its part into an obstacle, as seen from that obstacle.
void Walker::deflect_drift(const Obstacle& obstacle, Vec3 normal) {
    drift -= normal * std::min(dot(drift - obstacle.shift / tick_, normal), 0.0F);
}

/// Keeps its level speed over ground, and takes all else for an upright wall, so that nothing steep lifts it.
void Walker::slide_level(Vec3 move, Ignored ignored) {
    const Vec3 up = around_->up(), wanted = move;
    Vec3 floor = up, last_wall;
    for (int i = 0; i < max_slides && !is_negligible(move); ++i) {
        const Vec3 slope = floor / dot(floor, up), path = move - up * dot(move, slope);
        const std::optional<Meeting> met = around_->cast(at, path, ignored);
        at += path * (met ? met->amount : 1);
        if (!met) return;
        move *= 1 - met->amount;
        const float upness = dot(met->normal, up);
        if (upness > 0.8F * around_->least_upness() && around_->footing_on(*met, at, ground)) {
            floor = met->normal;
            continue;
        }
        // The level direction in which following the floor leads away from what was met.
        const Vec3 wall = normalized(around_->level(met->normal - slope * upness), {});
        bump(*met);
        met_climbable_ |= !met->obstacle->loose;
        deflect_drift(*met->obstacle, wall);
        move = deflected(move, wall);
        if (dot(move, wanted) <= 0 || (dot(move, last_wall) < 0 && dot(wall, last_wall) < 0.9999F)) return;
        last_wall = wall;
    }
}

void Walker::ride(Vec3 move) {
    slide(move, {.moving = true});
    if (ground) ground->point += move;
}

bool Walker::yield_to_movers(Index ignored) {
    bool borne = false;
    for (int i = 0; i < max_slides; ++i) {
        const std::optional<Meeting> met = around_->first_mover(at, ignored);
        if (!met) break;
        const Vec3 start = at;
        const float depth = dot(met->obstacle->shift - at, met->normal) * (1 - met->amount);
        slide(met->normal * depth, {.body = met->obstacle->body});
        borne |= dot(met->normal, around_->up()) > 0;
        if (!ground) {
            bump(*met);
            deflect_drift(*met->obstacle, met->normal);
        }
        if (dot(at - start, met->normal) < 0.1F * depth) break;
    }
    return borne;
}

void Walker::advance(Vec3 move) {
    slide(move, {}, [&](const Meeting& met) {
        return met.obstacle->dynamic || dot(met.normal, around_->up()) < around_->least_upness();
    });
}

void Walker::get_clear() {
    const Vec3 start = at;
    for (int i = 0; i < max_slides; ++i) {
        const std::optional<Meeting> overlap = around_->deepest_overlap(at);
        const float room = around_->radius() - length(at - start);
        if (!overlap || room <= 0) return;
        // Each piece of a floor alone may be nearest to leave sideways, which leads into the next piece.
        const float sunk = -overlap->amount > 0.9F * around_->radius() ? around_->depth_in_floor(at) : 0;
        if (sunk > 0) {
            slide(around_->up() * std::min(sunk, room), {.embedding = true});
            drift = deflected(drift, around_->up());
        } else {
            slide(overlap->normal * std::min(-overlap->amount, room), {});
        }
    }
}

void Walker::walk(Vec3 move) {
    // Short strides, so that none passes over a whole stair.
    const int strides = std::min(static_cast<int>(2 * length(move) / around_->radius()) + 1, max_strides);
    for (int i = 0; i < strides; ++i) {
        if (ground) {
            stride(move / static_cast<float>(strides));
        } else {
            slide_level(move / static_cast<float>(strides));
        }
    }
}

void Walker::stride(Vec3 move) {
    Walker stepping = *this;
    const Vec3 start = at;
    // Progress along the move would hide a step that is met at a glancing angle.
    const auto miss = [&](const Walker& walker) { return length(around_->level(start + move - walker.at)); };
    const float cosine = around_->least_upness();
    const float steepest_drop = length(move) * std::min(std::sqrt(1 - cosine * cosine) / cosine, 2.0F);

    met_climbable_ = false;
    slide_level(move);
    come_down(around_->step_height() + steepest_drop);
    if (!met_climbable_ || miss(*this) < least_miss) return;
    stepping.step_over(move);
    if (stepping.ground && miss(stepping) < 0.98F * miss(*this)) *this = stepping;
}

void Walker::step_over(Vec3 move) {
    const Vec3 start = at, lift = around_->up() * around_->step_height();
    const std::optional<Meeting> ceiling = around_->cast(at, lift);
    at += lift * (ceiling ? ceiling->amount : 1);
    slide_level(move);
    come_down(dot(at - start, around_->up()) + length(move));
}

/// Stands on what is at most so far below, or else stays where it is, off the ground.
void Walker::come_down(float most) {
    const Vec3 drop = around_->up() * -most;
    const std::optional<Meeting> met = around_->cast(at, drop);
    const Vec3 landing = met ? at + drop * met->amount : at;
    ground = around_->footing(landing, ground);
    if (ground) at = landing;
}

void Walker::fly(Vec3 move, Ignored ignored) {
    const Vec3 up = around_->up();
    const float rise = dot(move, up);
    slide_level(around_->level(move), ignored);
    const Vec3 start = at;
    const Obstacle* ceiling = nullptr;
    slide(up * rise, ignored, [&](const Meeting& met) {
        if (rise <= 0 && around_->footing(at, {})) return true;
        bump(met);
        if (rise > 0 && !met.obstacle->loose) ceiling = met.obstacle;
        // Only what is this near has been gathered.
        return length(around_->level(at - start)) > around_->radius();
    });
    if (ceiling != nullptr) {
        const float closing = std::max(dot(drift - ceiling->shift / tick_, up), 0.0F);
        drift -= up * (closing * (1 - dot(at - start, up) / rise));
    }
    if (rise <= 0) ground = around_->footing(at, {});
}

void Walker::fly_among_movers(Vec3 passive, Vec3 walk) {
    fly(passive, {.moving = true});
    ground.reset();
    const bool borne = yield_to_movers(no_index);
    get_clear();
    slide_level(walk);
    if (borne || dot(passive, around_->up()) <= 0) ground = around_->footing(at, {});
}

void Walker::bump(const Meeting& meeting) {
    const Index body = meeting.obstacle->body;
    if (!meeting.obstacle->dynamic || bumps.full() || std::ranges::count(bumps, body, &Bump::body) > 0) return;
    bumps.push_back({body, meeting.point, meeting.normal});
}

}  // namespace tumble::physics
