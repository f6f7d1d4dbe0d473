#include "tumble/physics/dynamics/swept_world.hpp"

#include "tumble/physics/dynamics/manifolds.hpp"
#include "tumble/physics/dynamics/sleep.hpp"
#include "tumble/physics/math/functions.hpp"

namespace tumble::physics {

DVec3 SweptWorld::center_at(Index slot, float time) const {
    const Path* path = path_of(slot);
    return path != nullptr ? path->center + widen(path->course.move_by(time - path->since)) : world.bodies[slot].center;
}

Quat SweptWorld::rotation_at(Index slot, float time) const {
    const Path* path = path_of(slot);
    return path != nullptr ? turned(path->rotation, path->course.spin * (time - path->since))
                           : world.bodies[slot].rotation;
}

ShapePair SweptWorld::pair_at(BodyPair bodies, float time) const {
    const DVec3 origin = center_at(world.smaller(bodies.a, bodies.b), time);
    const auto place = [&](Index slot) {
        return PlacedShape(world.shape(slot), center_at(slot, time) - origin, rotation_at(slot, time), world.flat());
    };
    const auto set_motion = [&](Index slot, Trajectory& onward) {
        if (const Path* path = path_of(slot)) {
            const Trajectory& course = path->course;
            onward = {onward.center, course.velocity + course.acceleration * (time - path->since), course.acceleration,
                      course.spin};
        }
    };
    ShapePair pair(place(bodies.a), place(bodies.b));
    set_motion(bodies.a, pair.path_a);
    set_motion(bodies.b, pair.path_b);
    pair.duration = tick - time;
    add_guards(world, bodies, pair);
    return pair;
}

Bounds SweptWorld::loose_bounds_at(Index slot, float time) const {
    const Shape& shape = world.shape(slot);
    const Trajectory& course = path_of(slot)->course;
    const float left = tick - time;
    const float turning = length(course.spin) * left * shape.turn_radius;
    Bounds box = grown(PlacedShape(shape, {}, rotation_at(slot, time)).bounds(), turning);
    box = {max(box.low, splat(-shape.outer_radius)), min(box.high, splat(shape.outer_radius))};
    return moved(grown(box, length(course.acceleration) * left * left / 8 + touch_gap), center_at(slot, time));
}

Vec3 SweptWorld::move_after(Index slot, float time) const {
    return narrow(world.bodies[slot].center - center_at(slot, time));
}

void SweptWorld::roll_back(Index slot, float time) {
    wake(world, slot);
    for (std::size_t woken = paths_.size(); woken < world.awake.size(); ++woken) {
        Body& body = world.bodies[world.awake[woken]];
        paths_.push_back({.origin = body.center});
        paths_.back().begin(body, 0);
    }

    Body& body = world.bodies[slot];
    Path& path = *path_of(slot);
    const float fraction = path.since < tick ? (time - path.since) / (tick - path.since) : 0;
    const Quat rotation = rotation_at(slot, time);
    if (body.wobbles && body.flying) {
        // Blended in the body's own axes, where a blend cannot have more energy than its ends.
        const Vec3 first = unrotate(path.rotation, path.spin), last = unrotate(body.rotation, body.spin);
        body.spin = rotate(rotation, first + (last - first) * fraction);
    } else {
        body.spin = path.spin + (body.spin - path.spin) * fraction;
    }
    body.velocity = path.velocity + (body.velocity - path.velocity) * fraction;
    body.center = center_at(slot, time);
    body.rotation = rotation;
    path.turned += length(path.course.spin) * (time - path.since);
    path.jumped = true;
    path.begin(body, time);
    path.course = {{}, narrow(body.velocity), {}, body.spin};
}

}  // namespace tumble::physics
