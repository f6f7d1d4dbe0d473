#include "server/physics/collide/separation.hpp"

#include "server/physics/collide/box_separation.hpp"
#include "server/physics/collide/cylinder_separation.hpp"
#include "server/physics/collide/epa.hpp"
#include "server/physics/collide/gjk.hpp"
#include "server/physics/collide/polytope_separation.hpp"
#include "server/physics/collide/triangle_separation.hpp"
#include "server/physics/support/work.hpp"

namespace tumble::physics {
namespace {

using Core = Convex::Core;

/// The tolerance within which a witness counts as the nearest feature, as a share of refine()'s `lift`.
constexpr float witness_share = 0.05F;

Separation flipped(Separation separation) {
    separation.normal = -separation.normal;
    return separation;
}

Separation separation_from_cores(const Convex& a, const Convex& b, const CoreDistance& cores) {
    const float distance = cores.distance - a.radius - b.radius;
    return {distance, cores.normal, cores.on_a + cores.normal * (a.radius + distance / 2), cores.witness};
}

Separation half_space_separation(const Convex& plane, const Convex& b) {
    const Vec3 normal = plane.axes.y, lowest = b.support(-normal);
    const float height = dot(lowest - plane.center, normal);
    return separation_from_cores(plane, b, {height, normal, lowest - normal * height});
}

/// Spheres and capsules: the nearest points of two segments, either of which may have no length.
Separation round_separation(const Convex& a, const Convex& b) {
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
    if (distance > 1e-6F * (half_a + half_b) + 1e-9F)
        return separation_from_cores(a, b, {distance, between / distance, on_a});
    const Vec3 aside = perpendicular(half_a > 0 ? a.axes.y : b.axes.y);
    const Vec3 fallback_normal = half_a > 0 && half_b > 0 ? normalized(across, aside) : aside;
    return separation_from_cores(a, b, {0, half_a + half_b > 0 ? fallback_normal : Vec3{0, 1, 0}, on_a});
}

Separation box_sphere_separation(const Convex& box, const Convex& sphere) {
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
    return separation_from_cores(box, sphere, {distance, normal, sphere.center - normal * distance});
}

/// Calls `visit` with the outward normals of `piece` that are likely axes of least penetration.
template <class Visit>
void for_each_candidate_axis(const Convex& piece, const Convex& other, Visit&& visit) {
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

Separation best_candidate_axis(const Convex& a, const Convex& b) {
    Separation best{.distance = -far_away};
    const auto consider = [&](Vec3 normal) {
        count_work(a.support_work() + b.support_work());
        const float distance = separation_along(a, b, normal);
        if (distance > best.distance) best = {distance, normal};
    };
    for_each_candidate_axis(a, b, consider);
    for_each_candidate_axis(b, a, [&](Vec3 normal) { consider(-normal); });
    return best;
}

/// Refines an axis along which the cores overlap or nearly do. Each round moves b clear along the axis, and takes the
/// direction between the closest points there as the next axis, which is never worse. It converges on the locally
/// shallowest face or edge pair. `lift` is the distance between the cores after such a move, m.
Separation refine(const Convex& a, const Convex& b, Separation separation, float lift) {
    constexpr int max_rounds = 16;
    for (int round = 0; round < max_rounds; ++round) {
        const Vec3 shift = separation.normal * std::max(lift - (separation.distance + a.radius + b.radius), 0.0F);
        const std::optional<CoreDistance> cores = core_distance(a, b, shift, separation.normal, far_away);
        if (!cores) break;
        const bool in_line = length_squared(cross(cores->normal, shift)) < 0.01F * lift * lift;
        const bool settled = (in_line && dot(cores->normal, separation.normal) > 0.999999F) || shift == Vec3{};
        separation = separation_from_cores(
            a, b, {cores->distance - dot(shift, cores->normal), cores->normal, cores->on_a, cores->witness});
        if (settled) break;
        if (const auto same = witnessed_distance(a, b, cores->witness, witness_share * lift, far_away))
            return separation_from_cores(a, b, *same);
    }
    if (!separation.point)
        separation.point = (a.core_bounding_radius() < b.core_bounding_radius() ? a.support(separation.normal)
                                                                                : b.support(-separation.normal));
    return separation;
}

Separation general_separation(const Convex& a, const Convex& b, Vec3 hint, float max_distance, const Witness& witness) {
    const float size = std::min(a.bounding_radius(), b.bounding_radius());
    const float lift = 0.002F * size, radii = a.radius + b.radius;
    if (a.core == Core::Triangle) {
        if (const auto cores = triangle_distance(a, b, lift / 2, max_distance + radii))
            return separation_from_cores(a, b, *cores);
    } else if (a.core == Core::Cylinder) {
        if (const auto cores = cylinder_distance(a, b, lift, max_distance + radii))
            return separation_from_cores(a, b, *cores);
    } else if (b.core == Core::Cylinder) {
        if (const auto cores = cylinder_distance(b, a, lift, max_distance + radii))
            return flipped(separation_from_cores(b, a, *cores));
    }
    if (const auto cores = witnessed_distance(a, b, witness, witness_share * lift, max_distance + radii))
        return separation_from_cores(a, b, *cores);
    if (hint != Vec3{}) {
        const Separation hinted{separation_along(a, b, hint), hint};
        if (hinted.distance > max_distance) return hinted;
        const float between_cores = hinted.distance + radii;
        if (between_cores < lift && between_cores > -10 * lift) return refine(a, b, hinted, lift);
    }
    const Vec3 guess = hint != Vec3{} ? hint : b.center - a.center;
    const std::optional<CoreDistance> cores = core_distance(a, b, {}, guess, max_distance + radii);
    // At a smaller distance, rounding would decide the direction.
    if (cores && cores->distance > 0.02F * lift) return separation_from_cores(a, b, *cores);
    Separation separation = best_candidate_axis(a, b);
    if (const auto better = epa_penetration_axis(a, b, separation.normal, 0.1F * lift))
        separation = {separation_along(a, b, *better), *better};
    return refine(a, b, separation, lift);
}

}  // namespace

Separation exact_separation(const Convex& a, const Convex& b, Vec3 hint, float max_distance, const Witness& witness) {
    if (a.core < b.core) return flipped(exact_separation(b, a, -hint, max_distance, witness));
    if (b.core == Core::HalfSpace) return {};
    if (a.core == Core::HalfSpace) return half_space_separation(a, b);
    if (a.is_round()) return round_separation(a, b);
    if (a.core == Core::Box && b.core == Core::Point) return box_sphere_separation(a, b);
    return general_separation(a, b, hint, max_distance, witness);
}

Separation find_separation(const Convex& a, const Convex& b, Vec3 hint, float max_distance, const Witness& witness) {
    count_work(80);
    if (a.core == Core::Box && b.core == Core::Box) return box_separation(a, b, max_distance);
    if (suits_polytope_separation(a, b)) return polytope_separation(a, b, max_distance);
    if (suits_polytope_separation(b, a)) return flipped(polytope_separation(b, a, max_distance));
    return exact_separation(a, b, hint, max_distance, witness);
}

}  // namespace tumble::physics
