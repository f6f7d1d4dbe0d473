#include "server/physics/collide/gap.hpp"

#include "server/physics/collide/box_gap.hpp"
#include "server/physics/collide/epa.hpp"
#include "server/physics/collide/gjk.hpp"
#include "server/physics/collide/polytope_gap.hpp"
#include "server/physics/collide/triangle_gap.hpp"

namespace tumble::physics {
namespace {

using Core = Convex::Core;

Gap flipped(Gap gap) {
    gap.normal = -gap.normal;
    return gap;
}

Gap gap_from_cores(const Convex& a, const Convex& b, const CoreDistance& cores) {
    const float distance = cores.distance - a.radius - b.radius;
    return {distance, cores.normal, cores.on_a + cores.normal * (a.radius + distance / 2)};
}

Gap half_space_gap(const Convex& plane, const Convex& b) {
    const Vec3 normal = plane.axes.y, lowest = b.support(-normal);
    const float height = dot(lowest - plane.center, normal);
    return gap_from_cores(plane, b, {height, normal, lowest - normal * height});
}

/// Spheres and capsules: the nearest points of two segments, either of which may have no length.
Gap round_gap(const Convex& a, const Convex& b) {
    const Vec3 offset = b.center - a.center;
    const float half_a = a.half_size.y, half_b = b.half_size.y;
    const float cosine = dot(a.axes.y, b.axes.y), along_a = dot(offset, a.axes.y), along_b = dot(offset, b.axes.y);
    const Vec3 across = cross(a.axes.y, b.axes.y);
    const float sine_squared = length_squared(across);

    float s = sine_squared > 1e-10F ? dot(cross(offset, b.axes.y), across) / sine_squared : along_a / 2;
    const float t = std::clamp(std::clamp(s, -half_a, half_a) * cosine - along_b, -half_b, half_b);
    s = std::clamp(t * cosine + along_a, -half_a, half_a);

    const Vec3 on_a = a.center + a.axes.y * s, between = b.center + b.axes.y * t - on_a;
    const float distance = length(between);
    if (distance > 1e-6F * (half_a + half_b) + 1e-9F) return gap_from_cores(a, b, {distance, between / distance, on_a});
    const Vec3 aside = perpendicular(half_a > 0 ? a.axes.y : b.axes.y);
    const Vec3 way_out = half_a > 0 && half_b > 0 ? normalized(across, aside) : aside;
    return gap_from_cores(a, b, {0, half_a + half_b > 0 ? way_out : Vec3{0, 1, 0}, on_a});
}

Gap box_sphere_gap(const Convex& box, const Convex& sphere) {
    const Vec3 local = transpose_times(box.axes, sphere.center - box.center);
    const Vec3 outside = local - max(-box.half_size, min(local, box.half_size));
    float distance = length(outside);
    Vec3 normal;
    if (distance > 1e-9F) {
        normal = box.axes * (outside / distance);
    } else {
        const Vec3 beyond = abs(local) - box.half_size;
        const int axis = largest_axis(beyond);
        distance = beyond[axis];
        normal = local[axis] < 0 ? -box.axes[axis] : box.axes[axis];
    }
    return gap_from_cores(box, sphere, {distance, normal, sphere.center - normal * distance});
}

/// Calls `visit` with the outward normals along which something is most likely to leave `piece`.
template <class Visit>
void for_each_way_out(const Convex& piece, const Convex& other, Visit&& visit) {
    const auto both_ways = [&](Vec3 axis) { visit(axis), visit(-axis); };
    switch (piece.core) {
        case Core::Box:
            for (int axis = 0; axis < 3; ++axis) both_ways(piece.axes[axis]);
            break;
        case Core::Hull:
            for (const Polyhedron::Face& face : piece.hull->faces) visit(piece.axes * face.normal);
            break;
        case Core::Triangle: both_ways(piece.front); break;
        case Core::Cylinder: both_ways(piece.axes.y); [[fallthrough]];
        case Core::Segment: {
            const Vec3 offset = other.center - piece.center;
            visit(normalized(offset - piece.axes.y * dot(offset, piece.axes.y), piece.axes.x));
            for (int axis = 0; axis < 3 && other.core != Core::Triangle; ++axis) {
                both_ways(normalized(cross(piece.axes.y, other.axes[axis]), piece.axes.x));
            }
            break;
        }
        default: break;
    }
}

Gap best_way_out(const Convex& a, const Convex& b) {
    Gap best{.distance = -far_away};
    const auto consider = [&](Vec3 normal) {
        const float distance = gap_along(a, b, normal);
        if (distance > best.distance) best = {distance, normal};
    };
    for_each_way_out(a, b, consider);
    for_each_way_out(b, a, [&](Vec3 normal) { consider(-normal); });
    return best;
}

/// Improves an axis along which the cores overlap or nearly do. It lifts b clear along the axis, and the closest points
/// there give an axis that is never worse. This ends on the face or edge pair that is shallowest nearby.
Gap refine(const Convex& a, const Convex& b, Gap gap, float lift) {
    constexpr int max_rounds = 16;
    for (int round = 0; round < max_rounds; ++round) {
        const Vec3 shift = gap.normal * std::max(lift - (gap.distance + a.radius + b.radius), 0.0F);
        const std::optional<CoreDistance> cores = core_distance(a, b, shift, gap.normal, far_away);
        if (!cores) break;
        const bool in_line = length_squared(cross(cores->normal, shift)) < 0.01F * lift * lift;
        const bool settled = (in_line && dot(cores->normal, gap.normal) > 0.999999F) || shift == Vec3{};
        gap = gap_from_cores(a, b, {cores->distance - dot(shift, cores->normal), cores->normal, cores->on_a});
        if (settled) break;
    }
    if (!gap.point) gap.point = (a.core_reach() < b.core_reach() ? a.support(gap.normal) : b.support(-gap.normal));
    return gap;
}

Gap general_gap(const Convex& a, const Convex& b, Vec3 hint, float enough) {
    const float size = std::min(a.core_reach() + a.radius, b.core_reach() + b.radius);
    const float lift = 0.002F * size, radii = a.radius + b.radius;
    if (a.core == Core::Triangle) {
        if (const auto cores = corner_distance(a, b, lift / 2, enough + radii)) return gap_from_cores(a, b, *cores);
    }
    if (hint != Vec3{}) {
        const Gap hinted{gap_along(a, b, hint), hint};
        if (hinted.distance > enough) return hinted;
        const float between_cores = hinted.distance + radii;
        if (between_cores < lift && between_cores > -10 * lift) return refine(a, b, hinted, lift);
    }
    const Vec3 guess = hint != Vec3{} ? hint : b.center - a.center;
    const std::optional<CoreDistance> cores = core_distance(a, b, {}, guess, enough + radii);
    // Any nearer, and rounding decides the direction.
    if (cores && cores->distance > 0.02F * lift) return gap_from_cores(a, b, *cores);
    Gap gap = best_way_out(a, b);
    if (const auto better = shallower_way_out(a, b, gap.normal, 0.1F * lift)) gap = {gap_along(a, b, *better), *better};
    return refine(a, b, gap, lift);
}

}  // namespace

Gap exact_gap(const Convex& a, const Convex& b, Vec3 hint, float enough) {
    if (a.core < b.core) return flipped(exact_gap(b, a, -hint, enough));
    if (b.core == Core::HalfSpace) return {};
    if (a.core == Core::HalfSpace) return half_space_gap(a, b);
    if (a.is_round()) return round_gap(a, b);
    if (a.core == Core::Box && b.core == Core::Point) return box_sphere_gap(a, b);
    return general_gap(a, b, hint, enough);
}

Gap find_gap(const Convex& a, const Convex& b, Vec3 hint, float enough) {
    if (a.core == Core::Box && b.core == Core::Box) return box_gap(a, b, enough);
    if (suits_polytope_gap(a, b)) return polytope_gap(a, b, enough);
    if (suits_polytope_gap(b, a)) return flipped(polytope_gap(b, a, enough));
    return exact_gap(a, b, hint, enough);
}

}  // namespace tumble::physics
