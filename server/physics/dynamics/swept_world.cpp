#include "server/physics/dynamics/swept_world.hpp"

#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/query/shape_cast.hpp"

namespace tumble::physics {

float SweptWorld::known_since(Index a, Index b) const {
    const auto since = [&](Index slot) { return path_of(slot) != nullptr ? path_of(slot)->struck_at : 0; };
    return std::max(since(a), since(b));
}

float SweptWorld::stretch_end(Index a, Index b, float time) const {
    const auto end = [&](Index slot) {
        const Stretch* stretch = stretch_at(slot, time);
        return stretch != path_of(slot) ? stretch->until : tick;
    };
    return std::min(end(a), end(b));
}

DVec3 SweptWorld::center_at(Index slot, float time) const {
    const Stretch* stretch = stretch_at(slot, time);
    return stretch != nullptr ? stretch->center_at(time) : world.bodies[slot].center;
}

Quat SweptWorld::rotation_at(Index slot, float time) const {
    const Stretch* stretch = stretch_at(slot, time);
    return stretch != nullptr ? stretch->rotation_at(time) : world.bodies[slot].rotation;
}

Trajectory SweptWorld::motion_at(Index slot, float time) const {
    const Stretch* stretch = stretch_at(slot, time);
    if (stretch == nullptr) return {};
    const Trajectory& course = stretch->course;
    return {{}, course.velocity + course.acceleration * (time - stretch->since), course.acceleration, course.spin};
}

ShapePair SweptWorld::pair_at(BodyPair bodies, float time) const {
    const DVec3 origin = center_at(world.smaller(bodies.a, bodies.b), time);
    const auto place = [&](Index slot) {
        return PlacedShape(world.shape(slot), center_at(slot, time) - origin, rotation_at(slot, time), world.flat());
    };
    ShapePair pair(place(bodies.a), place(bodies.b));
    pair.path_a = motion_at(bodies.a, time), pair.path_a.center = pair.a.center();
    pair.path_b = motion_at(bodies.b, time), pair.path_b.center = pair.b.center();
    pair.duration = stretch_end(bodies.a, bodies.b, time) - time;
    add_guards(world, bodies, pair);
    return pair;
}

float SweptWorld::travel_between(Index a, Index b, float time) const {
    const Trajectory of_a = motion_at(a, time), of_b = motion_at(b, time);
    const float duration = stretch_end(a, b, time) - time;
    const float speed = length(of_a.velocity - of_b.velocity) +
                        length(of_a.acceleration - of_b.acceleration) * duration / 2 +
                        length(of_a.spin) * world.shape(a).turn_radius + length(of_b.spin) * world.shape(b).turn_radius;
    return speed * duration;
}

float SweptWorld::bend_after(Index slot, float time) const {
    const Stretch* stretch = path_of(slot);
    if (stretch == nullptr) return 0;
    const DVec3 start = center_at(slot, time), move = world.bodies[slot].center - start;
    float bend = 0, corner = 0;
    for (;; stretch = &movement.paths.earlier[stretch->previous]) {
        const float duration = stretch->until - std::max(stretch->since, time);
        bend = std::max(bend, length_squared(stretch->course.acceleration * (duration * duration / 8)));
        if (stretch->since <= time || stretch->previous == no_index) break;
        const DVec3 on_line = start + move * ((stretch->since - time) / (tick - time));
        corner = std::max(corner, length_squared(narrow(stretch->center - on_line)));
    }
    return std::sqrt(bend) + std::sqrt(corner);
}

std::optional<float> SweptWorld::first_near(Index a, Index b, float time) const {
    const Index small = world.smaller(a, b), large = small == a ? b : a;
    const Shape& shape = world.shape(large);
    const DVec3 offset = center_at(large, time) - center_at(small, time);
    const Vec3 move = move_after(small, time) - move_after(large, time);
    const float radius = world.shape(small).outer_radius + bend_after(a, time) + bend_after(b, time) + 2 * touch_gap;
    std::optional<double> share = 0;
    if (!shape.is_plane()) share = enter_sphere({-offset, widen(move)}, radius + shape.outer_radius);
    if (share && shape.is_convex() && !world.activity[large].awake() && path_of(small) != nullptr &&
        path_of(small)->previous != no_index) {
        const PlacedShape placed(shape, offset, world.bodies[large].rotation, world.flat());
        const std::optional<PieceHit> hit = cast_piece({.radius = radius}, move, placed.part(0), touch_gap);
        share = hit ? std::optional<double>(hit->t) : std::nullopt;
    }
    if (!share || *share > 1) return std::nullopt;
    return time + static_cast<float>(*share) * (tick - time);
}

Bounds SweptWorld::loose_bounds_at(Index slot, float time) const {
    const Shape& shape = world.shape(slot);
    const Path& path = *path_of(slot);
    const float turning = path.turned + path.turning_until(world, slot, path.until);
    Bounds box = bounds_around({}, splat(shape.outer_radius));
    if (turning < shape.turn_radius) {
        const Bounds near = grown(PlacedShape(shape, {}, rotation_at(slot, time)).bounds(), turning);
        box = {max(box.low, near.low), min(box.high, near.high)};
    }
    return moved(grown(box, bend_after(slot, time) + touch_gap), center_at(slot, time));
}

Vec3 SweptWorld::move_after(Index slot, float time) const {
    return narrow(world.bodies[slot].center - center_at(slot, time));
}

void SweptWorld::follow_wobble(Index slot) {
    constexpr float allowed_error = 0.015F, most_parts = 16;  // The first is in radians.
    const Body& body = world.bodies[slot];
    Path& path = *path_of(slot);
    if (!body.wobbles || !path.flying) return;
    const Shape& shape = world.shape(slot);
    const float duration = path.until - path.since;
    const float error = wobble_of(body, shape) * duration * duration / 8;
    if (error <= allowed_error) return;

    const Stretch whole = path;
    const int parts = 1 + static_cast<int>(std::min(std::sqrt(error / allowed_error), most_parts));
    Body turning = body;
    turning.rotation = whole.rotation, turning.spin = whole.spin;
    for (int part = 1; part <= parts; ++part) {
        const float fraction = static_cast<float>(part) / static_cast<float>(parts);
        const float until = part < parts ? whole.since + duration * fraction : whole.until;
        turn_freely(turning, shape, until - path.since);
        turning.center = whole.center_at(until);
        turning.velocity = whole.velocity + (whole.last_velocity - whole.velocity) * fraction;
        path.end_in_flight(part < parts ? turning : body, until - path.since);
        if (part < parts) movement.paths.extend(world, world.activity[slot].awake_index, turning);
    }
}

void SweptWorld::roll_back(Index slot, float time) {
    wake(world, slot);
    std::vector<Path>& paths = movement.paths.latest;
    for (std::size_t woken = paths.size(); woken < world.awake.size(); ++woken) {
        paths.emplace_back().begin_step(world.bodies[world.awake[woken]]);
        paths.back().until = tick;
    }

    Body& body = world.bodies[slot];
    const Stretch stretch = *stretch_at(slot, time);
    const float fraction = stretch.since < stretch.until ? (time - stretch.since) / (stretch.until - stretch.since) : 0;
    body.center = stretch.center_at(time);
    body.rotation = stretch.rotation_at(time);
    body.velocity = stretch.velocity + (stretch.last_velocity - stretch.velocity) * fraction;
    body.flying = stretch.flying;
    if (body.wobbles) {
        const Vec3 last = unrotate(stretch.last_rotation, stretch.last_spin);
        const Vec3 first = stretch.flying ? unrotate(stretch.rotation, stretch.spin) : last;
        body.spin = rotate(body.rotation, blend_spins(world.shape(slot), first, last, fraction));
    } else {
        body.spin = stretch.spin + (stretch.last_spin - stretch.spin) * fraction;
    }

    Path& path = *path_of(slot);
    path.turned += stretch.turning_until(world, slot, time);
    path.jumped = true;
    path.struck_at = time, path.slicing = 0, path.last_lean = 0;
    path.begin(body, time);
    path.course = {{}, narrow(body.velocity), {}, body.spin};
}

}  // namespace tumble::physics
