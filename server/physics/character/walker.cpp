#include "tumble/physics/character/walker.hpp"

#include <algorithm>

namespace tumble::physics {
namespace {

constexpr int max_slides = 6;
constexpr int max_strides = 8;

bool is_negligible(Vec3 move) { return length_squared(move) < 1e-14F; }

/// The vector without its part into a surface.
Vec3 deflected(Vec3 v, Vec3 normal) { return v - normal * std::min(dot(v, normal), 0.0F); }

}  // namespace

/// Moves along what it meets, and along the crease of two things, until `stop_at(meeting)`.
template <class Stop>
void Walker::slide(Vec3 move, Index ignored, const Stop& stop_at) {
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
        last_normal = met->normal;
    }
}

/// Keeps its level speed over ground, and takes all else for an upright wall, so that nothing steep lifts it.
void Walker::slide_level(Vec3 move) {
    const Vec3 up = around_->up(), wanted = move;
    Vec3 floor = up, last_wall;
    for (int i = 0; i < max_slides && !is_negligible(move); ++i) {
        const Vec3 slope = floor / dot(floor, up), path = move - up * dot(move, slope);
        const std::optional<Meeting> met = around_->cast(at, path);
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
        drift = deflected(drift, wall);
        move = deflected(move, wall);
        if (dot(move, wanted) <= 0 || (dot(move, last_wall) < 0 && dot(wall, last_wall) < 0.9999F)) return;
        last_wall = wall;
    }
}

void Walker::ride(Vec3 move) {
    slide(move, ground->body, [](const Meeting&) { return false; });
    ground->point += move;
}

void Walker::get_clear() {
    const Vec3 start = at;
    for (int i = 0; i < max_slides; ++i) {
        const std::optional<Meeting> overlap = around_->deepest_overlap(at);
        const float room = around_->radius() - length(at - start);
        if (!overlap || room <= 0) return;
        slide(overlap->normal * std::min(-overlap->amount, room), no_index, [](const Meeting&) { return false; });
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
    const auto progress = [&](const Walker& walker) { return dot(walker.at - start, move); };
    const float whole = length_squared(move), cosine = around_->least_upness();
    const float steepest_drop = length(move) * std::min(std::sqrt(1 - cosine * cosine) / cosine, 2.0F);

    slide_level(move);
    come_down(around_->step_height() + steepest_drop);
    if (is_negligible(move) || progress(*this) > 0.99F * whole) return;
    stepping.step_over(move);
    if (stepping.ground && progress(stepping) > progress(*this) + 0.01F * whole) *this = stepping;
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

void Walker::fly(Vec3 move) {
    const Vec3 up = around_->up();
    const float rise = dot(move, up);
    slide_level(around_->level(move));
    const Vec3 start = at;
    bool hit_head = false;
    slide(up * rise, no_index, [&](const Meeting& met) {
        if (rise <= 0 && around_->footing(at, {})) return true;
        bump(met);
        hit_head |= rise > 0 && !met.obstacle->loose;
        // Only what is this near has been gathered.
        return length(around_->level(at - start)) > around_->radius();
    });
    if (hit_head) drift -= up * (std::max(dot(drift, up), 0.0F) * (1 - dot(at - start, up) / rise));
    if (rise <= 0) ground = around_->footing(at, {});
}

void Walker::bump(const Meeting& meeting) {
    const Index body = meeting.obstacle->body;
    if (!meeting.obstacle->dynamic || bumps.full() || std::ranges::count(bumps, body, &Bump::body) > 0) return;
    bumps.push_back({body, meeting.point, meeting.normal});
}

}  // namespace tumble::physics
