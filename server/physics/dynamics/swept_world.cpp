#include "server/physics/dynamics/swept_world.hpp"

#include <algorithm>

#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/manifolds.hpp"
#include "server/physics/dynamics/sleep.hpp"
#include "server/physics/query/shape_cast.hpp"

namespace tumble::physics {

float SweptWorld::known_since(Index a, Index b) const {
    const auto since = [&](Index slot) { return path_of(slot) != nullptr ? path_of(slot)->last_impact_time : 0; };
    return std::max(since(a), since(b));
}

float SweptWorld::segment_end(Index a, Index b, float time) const {
    const auto end = [&](Index slot) {
        const PathSegment* segment = segment_at(slot, time);
        return segment != path_of(slot) ? segment->until : tick;
    };
    return std::min(end(a), end(b));
}

DVec3 SweptWorld::center_at(Index slot, float time) const {
    const PathSegment* segment = segment_at(slot, time);
    return segment != nullptr ? segment->center_at(time) : world.bodies[slot].center;
}

Quat SweptWorld::rotation_at(Index slot, float time) const {
    const PathSegment* segment = segment_at(slot, time);
    return segment != nullptr ? segment->rotation_at(time) : world.bodies[slot].rotation;
}

Trajectory SweptWorld::motion_at(Index slot, float time) const {
    const PathSegment* segment = segment_at(slot, time);
    if (segment == nullptr) return {};
    const Trajectory& course = segment->course;
    return {{}, course.velocity + course.acceleration * (time - segment->since), course.acceleration, course.spin};
}

ShapePair SweptWorld::pair_at(BodyPair bodies, float time) const {
    const DVec3 origin = center_at(world.smaller(bodies.a, bodies.b), time);
    const auto place = [&](Index slot) {
        return PlacedShape(world.shape(slot), center_at(slot, time) - origin, rotation_at(slot, time), world.flat());
    };
    ShapePair pair(place(bodies.a), place(bodies.b));
    pair.path_a = motion_at(bodies.a, time), pair.path_a.center = pair.a.center();
    pair.path_b = motion_at(bodies.b, time), pair.path_b.center = pair.b.center();
    pair.duration = segment_end(bodies.a, bodies.b, time) - time;
    add_support_planes(world, bodies, pair);
    return pair;
}

bool SweptWorld::is_let_through(BodyPair bodies, float time) const {
    const Body &a = world.bodies[bodies.a], &b = world.bodies[bodies.b];
    if (a.one_way == Vec3{} && b.one_way == Vec3{}) return false;
    ShapePair pair = pair_at(bodies, time);
    pair.duration = 0;
    ShapeContacts found;
    collide_shapes(pair, found);
    return std::ranges::none_of(found.list, [&](const ShapeContact& contact) {
        Manifold manifold;
        return fill_manifold(world, bodies, contact, manifold);
    });
}

float SweptWorld::travel_between(Index a, Index b, float time) const {
    const Trajectory of_a = motion_at(a, time), of_b = motion_at(b, time);
    const float duration = segment_end(a, b, time) - time;
    const float speed = length(of_a.velocity - of_b.velocity) +
                        length(of_a.acceleration - of_b.acceleration) * duration / 2 +
                        length(of_a.spin) * world.shape(a).turn_radius + length(of_b.spin) * world.shape(b).turn_radius;
    return speed * duration;
}

float SweptWorld::bend_after(Index slot, float time) const {
    const PathSegment* segment = path_of(slot);
    if (segment == nullptr) return 0;
    const DVec3 start = center_at(slot, time), move = world.bodies[slot].center - start;
    float bend = 0, corner = 0;
    for (;; segment = &movement.paths.earlier[segment->previous]) {
        const float duration = segment->until - std::max(segment->since, time);
        bend = std::max(bend, length_squared(segment->course.acceleration * (duration * duration / 8)));
        if (segment->since <= time || segment->previous == no_index) break;
        const DVec3 on_line = start + move * ((segment->since - time) / (tick - time));
        corner = std::max(corner, length_squared(narrow(segment->center - on_line)));
    }
    return std::sqrt(bend) + std::sqrt(corner);
}

std::optional<TimeSpan> SweptWorld::time_near(Index a, Index b, float time) const {
    const Index small = world.smaller(a, b), large = small == a ? b : a;
    const Shape& shape = world.shape(large);
    const DVec3 offset = center_at(large, time) - center_at(small, time);
    const Vec3 move = move_after(small, time) - move_after(large, time);
    const float radius =
        world.shape(small).outer_radius + bend_after(a, time) + bend_after(b, time) + 2 * touch_distance;
    double first = 0, last = 1;
    if (!shape.is_plane()) {
        const double reach = radius + shape.outer_radius, squared = length_squared(widen(move));
        const double outside = length_squared(offset) - reach * reach, toward = dot(offset, widen(move));
        const double discriminant = toward * toward - squared * outside;
        if (outside > 0 && (toward <= 0 || discriminant < 0)) return std::nullopt;
        if (squared > 1e-20) {
            const double root = std::sqrt(std::max(discriminant, 0.0));
            first = std::max((toward - root) / squared, 0.0), last = std::min((toward + root) / squared, 1.0);
        }
    }
    if (first <= 1 && shape.is_convex() && !world.activity[large].awake() && path_of(small) != nullptr &&
        (path_of(small)->previous != no_index || path_of(small)->wobbles)) {
        const PlacedShape placed(shape, offset, world.bodies[large].rotation, world.flat());
        const std::optional<PieceHit> hit = cast_piece({.radius = radius}, move, placed.part(0), touch_distance);
        first = hit ? hit->t : 2;
    }
    if (first > 1) return std::nullopt;
    return TimeSpan{time + static_cast<float>(first) * (tick - time), time + static_cast<float>(last) * (tick - time)};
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
    return moved(grown(box, bend_after(slot, time) + touch_distance), center_at(slot, time));
}

Vec3 SweptWorld::move_after(Index slot, float time) const {
    return narrow(world.bodies[slot].center - center_at(slot, time));
}

int SweptWorld::wobble_parts(Index slot) const {
    constexpr float allowed_error = 0.015F, max_parts = 16;  // `allowed_error` is in radians.
    const Body& body = world.bodies[slot];
    const Path& path = *path_of(slot);
    if (!body.anisotropic || !path.flying) return 1;
    const float duration = path.until - path.since;
    const float error = wobble_of(body, world.shape(slot)) * duration * duration / 8;
    return error <= allowed_error ? 1 : 1 + static_cast<int>(std::min(std::sqrt(error / allowed_error), max_parts));
}

void SweptWorld::follow_wobble(Index slot) {
    if (!wobbles(slot)) return;
    const Body& body = world.bodies[slot];
    const Shape& shape = world.shape(slot);
    Path& path = *path_of(slot);
    const PathSegment whole = path;
    const float duration = path.until - path.since;
    const int parts = wobble_parts(slot);
    const Index version = path.version;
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
    path.version = version, path.wobbles = false;
}

void SweptWorld::roll_back(Index slot, float time) {
    wake(world, slot);
    std::vector<Path>& paths = movement.paths.latest;
    for (std::size_t woken = paths.size(); woken < world.awake.size(); ++woken) {
        paths.emplace_back().begin_step(world.bodies[world.awake[woken]]);
        paths.back().until = tick;
    }

    follow_wobble(slot);
    Body& body = world.bodies[slot];
    const PathSegment segment = *segment_at(slot, time);
    const float fraction = segment.since < segment.until ? (time - segment.since) / (segment.until - segment.since) : 0;
    body.center = segment.center_at(time);
    body.rotation = segment.rotation_at(time);
    body.velocity = segment.velocity + (segment.last_velocity - segment.velocity) * fraction;
    body.flying = segment.flying;
    if (body.anisotropic) {
        const Vec3 last = unrotate(segment.last_rotation, segment.last_spin);
        const Vec3 first = segment.flying ? unrotate(segment.rotation, segment.spin) : last;
        body.spin = rotate(body.rotation, blend_spins(world.shape(slot), first, last, fraction));
    } else {
        body.spin = segment.spin + (segment.last_spin - segment.spin) * fraction;
    }

    Path& path = *path_of(slot);
    path.turned += segment.turning_until(world, slot, time);
    path.jumped = true;
    path.last_impact_time = time, path.stepper_run = 0, path.last_lean = 0;
    path.begin(body, time);
    path.course = {{}, narrow(body.velocity), {}, body.spin};
}

}  // namespace tumble::physics
