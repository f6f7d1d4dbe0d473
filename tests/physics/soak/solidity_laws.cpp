#include <algorithm>
#include <cmath>

#include "server/physics/geometry.hpp"
#include "server/physics/math/functions.hpp"
#include "server/physics/shapes/shape.hpp"
#include "tests/physics/soak/laws.hpp"

namespace tumble::physics::soak {
namespace {

/// A body's origin is at least 2 cm inside it, so one whose origin is this far beyond a wall is mostly through, m.
constexpr double escape_tolerance = 0.01;
/// An impact may sink a body this deep, or by a quarter of the smaller body's bounding radius, unnoticed, m.
constexpr double impact_depth = 0.05;
/// A sleeping body is on view for a long time, so it may sink only this deep, or by 2% of the smaller bounding radius,
/// m.
constexpr double resting_depth = 0.01;

Pose pose_of(const BodyState& state) { return {state.position, state.rotation}; }

/// How far two bodies overlap, m. Against a surface it is the shortest move that separates them among those tried:
/// `least` times powers of two, in 26 directions. A depth under `least` may be returned as 0.
double depth_of(const Geometry& solid, const Pose& pose, const Geometry& other, const Pose& other_pose, double least) {
    if (!other.shape->surface) {
        const auto closest = closest_points(*solid.shape, pose, *other.shape, other_pose);
        return closest ? -closest->distance : 0;
    }
    if (!overlaps(*solid.shape, pose, *other.shape, other_pose)) return 0;
    constexpr int doublings = 6;
    for (int doubled = 0; doubled < doublings; ++doubled) {
        for (int i = 0; i < 27; ++i) {
            const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
            const DVec3 move =
                rotate(other_pose.rotation, DVec3{1.0 * x, 1.0 * y, 1.0 * z} * std::ldexp(least, doubled));
            if (!overlaps(*solid.shape, {pose.position + move, pose.rotation}, *other.shape, other_pose))
                return doubled == 0 ? 0 : std::ldexp(least, doubled);
        }
    }
    return std::ldexp(least, doublings);
}

/// A body's path through one tick, as far as the states at its ends tell it.
class TickPath {
public:
    TickPath(const Scene& scene, const Body& body, const BodyState& from, const BodyState& to)
        : offset_(body.geometry.shape->center),
          start_(center_of_mass(body, from)),
          end_(center_of_mass(body, to)),
          rotation_(from.rotation) {
        const double step = 1 / scene.settings.tick_rate;
        turn_ = (from.angular_velocity + to.angular_velocity) * static_cast<float>(step / 2);
        if (body.def.motion == Motion::Static) return;
        const DVec3 fall = body.is_dynamic() && !to.asleep ? scene.settings.gravity * step : DVec3{};
        doubt = (length(to.velocity - from.velocity - fall) + length(fall) / 8) * step +
                length(end_ - start_ - (from.velocity + to.velocity) * (step / 2));
        const double turn_doubt = length(to.angular_velocity - from.angular_velocity) * step +
                                  length(turn_of(to.rotation * inverse(turned(rotation_, turn_))));
        doubt += turn_doubt * body.geometry.bounding_radius;
    }

    [[nodiscard]] Pose at(double share) const {
        const Quat rotation = turned(rotation_, turn_ * static_cast<float>(share));
        return {start_ + (end_ - start_) * share - widen(rotate(rotation, offset_)), rotation};
    }

    double doubt = 0;  ///< How far any point of the body may have been from this path, m. An impact makes it large.

private:
    Vec3 offset_;
    DVec3 start_, end_;
    Quat rotation_;
    Vec3 turn_;
};

/// Whether the origin of one body went into or through another.
bool crosses(const TickPath& path, const TickPath& other_path, const Shape& other) {
    constexpr int pieces = 8;
    const auto relative = [&](int piece) {
        const double share = static_cast<double>(piece) / pieces;
        const Pose frame = other_path.at(share);
        return unrotate(frame.rotation, path.at(share).position - frame.position);
    };
    DVec3 from = relative(0);
    for (int piece = 1; piece <= pieces; ++piece) {
        const DVec3 to = relative(piece);
        if (ray_cast({from, to}, other)) return true;
        from = to;
    }
    return false;
}

/// Checks that the dynamic body `a` stays out of `b` through the tick that ends at frame `at`.
void check_pair(const Scene& scene, const Trace& trace, std::size_t at, std::size_t a, std::size_t b,
                Verdict& verdict) {
    const Frame &before = trace.frames[at - 1], &after = trace.frames[at];
    const Geometry &solid = scene.bodies[a].geometry, &other = scene.bodies[b].geometry;
    const double smaller = std::min(solid.bounding_radius, other.bounding_radius);
    const double separation =
        length(after[a].position - after[b].position) - solid.bounding_radius - other.bounding_radius;
    const int tick = trace.tick_of(at);
    const auto check_depth = [&](Law law, double tolerance) {
        verdict.check(law,
                      {separation > 0 ? 0 : depth_of(solid, pose_of(after[a]), other, pose_of(after[b]), tolerance),
                       tolerance, tick, a});
    };

    if (after[a].asleep && !before[a].asleep)
        check_depth(Law::SleepingOverlap, std::max(resting_depth, 0.02 * smaller));
    if (scene.starts_overlapped || (after[a].asleep && before[a].asleep && before[b].position == after[b].position &&
                                    before[b].rotation == after[b].rotation))
        return;
    if (!std::ranges::all_of(std::array{before[a], after[a], before[b], after[b]}, has_everyday_speed)) return;
    if (a > b || !scene.bodies[b].is_dynamic()) check_depth(Law::Penetration, std::max(impact_depth, smaller / 4));

    // Nothing crosses a plane without ending behind it, where the other laws see it.
    const double travel =
        length(after[a].position - before[a].position) + length(after[b].position - before[b].position);
    if (other.shape->is_plane() || solid.core_radius == 0 || separation > travel) return;
    const TickPath path(scene, scene.bodies[a], before[a], after[a]),
        other_path(scene, scene.bodies[b], before[b], after[b]);
    // If the origin met the other body, then the core went at least this deep.
    const double depth = solid.core_radius - path.doubt - other_path.doubt, tolerance = solid.core_radius / 2;
    if (depth > tolerance)
        verdict.check(Law::Crossing, {crosses(path, other_path, *other.shape) ? depth : 0, tolerance, tick, a});
}

/// How far a point is outside the room or under the ground, m.
double escape_of(const Scene& scene, const Frame& frame, DVec3 point) {
    double escape = 0;
    if (scene.room) {
        const Pose room = scene.room->carrier ? pose_of(frame[*scene.room->carrier]) : Pose{};
        escape = max_component(abs(unrotate(room.rotation, point - room.position)) - widen(scene.room->half_extents));
    }
    if (scene.ground) {
        const Segment down{{point.x, std::max(point.y, 0.0) + 10, point.z}, point};
        if (const auto hit = ray_cast(down, *scene.bodies[*scene.ground].geometry.shape, pose_of(frame[*scene.ground])))
            escape = std::max(escape, hit->point.y - point.y);
    }
    return escape;
}

}  // namespace

void check_containment(const Scene& scene, const Trace& trace, Verdict& verdict) {
    if (!scene.room && !scene.ground) return;
    // Bodies that start inside each other may push one another anywhere at first, so only the outcome counts.
    for (std::size_t at = scene.starts_overlapped ? trace.frames.size() - 1 : 0; at < trace.frames.size(); ++at) {
        const Frame& frame = trace.frames[at];
        for (std::size_t i = 0; i < frame.size(); ++i) {
            // A character's origin is at its feet.
            const Body& body = scene.bodies[i];
            const DVec3 point = body.def.character ? center_of_mass(body, frame[i]) : frame[i].position;
            if (!body.essential)
                verdict.check(Law::Containment,
                              {escape_of(scene, frame, point), escape_tolerance, trace.tick_of(at), i});
        }
    }
}

void check_solidity(const Scene& scene, const Trace& trace, Verdict& verdict) {
    // An edit can put a body inside another, a one-way body lets it through, and a character may squeeze it.
    const auto is_exempt = [](const Body& body) {
        const auto edits = [](const Action& action) { return std::holds_alternative<Edit>(action.what); };
        return body.def.one_way != Vec3{} || body.def.character || std::ranges::any_of(body.actions, edits);
    };
    if (std::ranges::any_of(scene.bodies, is_exempt)) return;
    for (std::size_t a = 0; a < scene.bodies.size(); ++a) {
        if (!scene.bodies[a].is_dynamic()) continue;
        for (std::size_t b = 0; b < scene.bodies.size(); ++b) {
            const std::uint32_t group = scene.bodies[a].def.group;
            if (a == b || scene.are_joined(a, b) || (group != 0 && group == scene.bodies[b].def.group)) continue;
            for (std::size_t at = 1; at < trace.frames.size(); ++at) check_pair(scene, trace, at, a, b, verdict);
        }
    }
}

}  // namespace tumble::physics::soak
