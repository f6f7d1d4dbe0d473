#include "server/physics/geometry.hpp"

#include "server/physics/collide/separation.hpp"
#include "server/physics/query/shape_cast.hpp"

namespace tumble::physics {

Plane plane_through(DVec3 point, Vec3 normal) {
    const Vec3 unit = normalized(normal);
    return {unit, static_cast<float>(-dot(point, widen(unit)))};
}

double signed_distance(const Plane& plane, DVec3 point) {
    return (dot(point, widen(plane.normal)) + plane.d) / length(widen(plane.normal));
}

DVec3 closest_point(const Plane& plane, DVec3 point) {
    return point - normalized(widen(plane.normal)) * signed_distance(plane, point);
}

DVec3 closest_point(const Segment& segment, DVec3 point) {
    const DVec3 move = segment.end - segment.start;
    const double along = dot(point - segment.start, move);
    return segment.at(along <= 0 ? 0 : std::min(along / length_squared(move), 1.0));
}

bool overlaps(const Ball& a, const Ball& b) {
    return length_squared(b.center - a.center) <= (a.radius + b.radius) * (a.radius + b.radius);
}

bool overlaps(const Aabb2& a, const Aabb2& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

bool overlaps(const Aabb3& a, const Aabb3& b) { return min_component(min(b.max - a.min, a.max - b.min)) >= 0; }

bool overlaps(const Ball& ball, const Plane& plane) { return signed_distance(plane, ball.center) <= ball.radius; }

bool overlaps(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
    return posed_shapes_overlap(posed(a, pose_a), posed(b, pose_b));
}

PlaneCrossing intersect(const Segment& segment, const Plane& plane) {
    using Kind = PlaneCrossing::Kind;
    const double start = signed_distance(plane, segment.start), end = signed_distance(plane, segment.end);
    // A tilted plane's normal is rounded to floats, so it needs a larger tolerance.
    const DVec3 tilt = abs(normalized(widen(plane.normal)));
    const auto blur = [&](DVec3 v) { return (max_component(tilt) == 1 ? 1e-15 : 2e-7) * dot(abs(v), tilt); };
    if (std::abs(start) <= blur(segment.start) && std::abs(end) <= blur(segment.end)) return {Kind::InPlane, 0};
    if (std::abs(start - end) <= blur(segment.end - segment.start)) return {Kind::Parallel, 0};
    const double t = start / (start - end) + 0.0;
    return {t >= 0 && t <= 1 ? Kind::Crosses : Kind::Misses, t};
}

std::optional<Hit> ray_cast(const Segment& segment, const Shape& target, const Pose& pose) {
    return cast_ray({segment.start, segment.end - segment.start}, posed(target, pose));
}

std::optional<Hit> shape_cast(const Shape& shape, const Segment& path, Quat rotation, const Shape& target,
                              const Pose& pose) {
    return cast_shape(posed(shape, {path.start, rotation}), path.end - path.start, posed(target, pose));
}

std::optional<ClosestPoints> closest_points(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
    const PosedShape posed_a = posed(a, pose_a), posed_b = posed(b, pose_b);
    const DVec3 origin = origin_for(posed_a, posed_b);
    const PlacedShape first = place(posed_a, origin), second = place(posed_b, origin);
    Separation least;
    for (Index i = 0; i < a.parts.size(); ++i) {
        for (Index j = 0; j < b.parts.size(); ++j) {
            const Separation separation =
                exact_separation(first.part(i), second.part(j), {}, std::max(least.distance, 0.0F));
            if (separation.distance < least.distance) least = separation;
        }
    }
    if (!least.point) return std::nullopt;
    const DVec3 middle = origin + widen(*least.point), half = widen(least.normal) * (least.distance / 2);
    return ClosestPoints{least.distance, middle - half, middle + half, least.normal};
}

std::optional<double> time_of_impact(const SweptBall& a, const SweptBall& b) {
    const DVec3 start = a.path.start - b.path.start, end = a.path.end - b.path.end;
    return enter_sphere({start, end - start}, a.radius + b.radius);
}

}  // namespace tumble::physics
