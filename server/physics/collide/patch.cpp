#include "server/physics/collide/patch.hpp"

#include <utility>

#include "server/physics/collide/feature.hpp"

namespace tumble::physics {
namespace {

constexpr std::size_t max_clipped = 2 * Feature::max_corners;
using Outline = FixedVector<Vec3, max_clipped>;
using Candidates = FixedVector<PatchPoint, max_clipped>;

/// Sutherland and Hodgman's step: keeps what is behind a plane, of a polygon or a segment.
void cut(const Outline& whole, Vec3 on_plane, Vec3 outward, Outline& kept) {
    kept.clear();
    Vec3 from = whole.back();
    float from_height = dot(from - on_plane, outward);
    bool skip_edge = whole.size() == 2;  // A segment has one edge, not two.
    for (const Vec3 to : whole) {
        const float to_height = dot(to - on_plane, outward);
        const bool crosses = (from_height < 0 && to_height > 0) || (from_height > 0 && to_height < 0);
        if (!std::exchange(skip_edge, false) && crosses && !kept.full()) {
            kept.push_back(from + (to - from) * (from_height / (from_height - to_height)));
        }
        if (to_height <= 0 && !kept.full()) kept.push_back(to);
        from = to, from_height = to_height;
    }
}

/// A feature, and how far its piece's surface lies beyond it.
struct Side {
    const Feature& feature;
    float radius;
};

/// The corners of what `incident` has in front of the reference face, looking along `normal`, which points out of it.
void clip_to_face(Side reference, Side incident, Vec3 normal, float margin, Candidates& found) {
    const Feature& face = reference.feature;
    Outline first, second;
    Outline *outline = &first, *spare = &second;
    for (const Vec3 corner : incident.feature.corners) outline->push_back(corner);
    if (face.corners.size() > 2) {
        Vec3 from = face.corners.back();
        for (const Vec3 to : face.corners) {
            cut(*outline, to, cross(to - from, normal), *spare);
            std::swap(outline, spare);
            if (outline->empty()) return;
            from = to;
        }
    }
    const Vec3 slope = face.normal / dot(face.normal, normal);
    for (const Vec3 corner : *outline) {
        const float gap = dot(corner - face.corners[0], slope) - reference.radius - incident.radius;
        if (gap <= margin) found.push_back({corner - normal * (incident.radius + gap / 2), gap});
    }
}

/// The ends of the stretch where two nearly parallel edges lie side by side.
void clip_edges(Side a, Side b, Vec3 normal, float margin, Candidates& found) {
    const Vec3 start = a.feature.corners[0], edge_a = a.feature.corners[1] - start;
    const Vec3 edge_b = b.feature.corners[1] - b.feature.corners[0];
    const float along = dot(edge_a, edge_b);
    if (along * along < 0.998F * length_squared(edge_a) * length_squared(edge_b)) return;

    Outline whole, kept;
    for (const Vec3 corner : b.feature.corners) whole.push_back(corner);
    cut(whole, start, -edge_a, kept);
    if (kept.empty()) return;
    cut(kept, start + edge_a, edge_a, whole);
    for (const Vec3 corner : whole) {
        const Vec3 on_a = start + edge_a * (dot(corner - start, edge_a) / length_squared(edge_a));
        const float gap = dot(corner - on_a, normal) - a.radius - b.radius;
        if (gap > margin) continue;
        // From the thinner one, since a radius along a slanted normal leads off to the side.
        const bool from_a = a.radius < b.radius;
        found.push_back({from_a ? on_a + normal * (a.radius + gap / 2) : corner - normal * (b.radius + gap / 2), gap});
    }
}

template <class Score>
const PatchPoint& highest(std::span<const PatchPoint> points, const Score& score) {
    const PatchPoint* best = points.data();
    float best_score = score(*best);
    for (const PatchPoint& point : points.subspan(1)) {
        const float own = score(point);
        if (own > best_score) best = &point, best_score = own;
    }
    return *best;
}

/// Sets the patch's points to the deepest candidate and those that span the most area with it.
void keep_widest(Patch& patch, std::span<const PatchPoint> candidates) {
    patch.points.clear();
    if (candidates.size() <= 1) {
        for (const PatchPoint& point : candidates) patch.points.push_back(point);
        return;
    }
    const PatchPoint& first = highest(candidates, [](const PatchPoint& p) { return -p.gap; });
    const auto from_first = [&](const PatchPoint& p) { return p.position - first.position; };
    const PatchPoint& second = highest(candidates, [&](const PatchPoint& p) { return length_squared(from_first(p)); });
    patch.points.push_back(first);
    const float span_squared = length_squared(from_first(second));
    if (span_squared < 1e-10F) return;
    patch.points.push_back(second);

    const auto area = [&](const PatchPoint& from, const PatchPoint& to, const PatchPoint& p) {
        return dot(cross(to.position - from.position, p.position - from.position), patch.normal);
    };
    const float least_area = 1e-3F * span_squared;
    const PatchPoint& third =
        highest(candidates, [&](const PatchPoint& p) { return std::abs(area(first, second, p)); });
    if (std::abs(area(first, second, third)) < least_area) return;
    patch.points.push_back(third);

    const float outward = area(first, second, third) > 0 ? -1 : 1;
    const auto added_area = [&](const PatchPoint& p) {
        return std::max(
            {outward * area(first, second, p), outward * area(second, third, p), outward * area(third, first, p)});
    };
    const PatchPoint& fourth = highest(candidates, added_area);
    if (added_area(fourth) >= least_area) patch.points.push_back(fourth);
}

}  // namespace

[[gnu::flatten]] Patch clip_patch(const Convex& a, const Convex& b, Vec3 normal, float margin) {
    Patch patch{.normal = normal};
    if (a.core == Convex::Core::Point || b.core == Convex::Core::Point) {
        const float gap = gap_along(a, b, normal);
        const bool on_a = a.core == Convex::Core::Point;
        patch.points.push_back(
            {on_a ? a.center + normal * (a.radius + gap / 2) : b.center - normal * (b.radius + gap / 2), gap});
        return patch;
    }

    const Feature feature_a = feature_toward(a, normal), feature_b = feature_toward(b, -normal);
    const Side side_a{feature_a, a.radius}, side_b{feature_b, b.radius};
    const float facing_a = dot(feature_a.normal, normal), facing_b = -dot(feature_b.normal, normal);
    const bool a_leads = facing_a + (a.core_reach() >= b.core_reach() ? 1e-6F : -1e-6F) > facing_b;
    const float facing = a_leads ? facing_a : facing_b;

    Candidates found;
    if (facing > 0.5F) {
        // The search for the gap ends near a face's normal, and not always on it.
        if (facing > 0.999995F) patch.normal = a_leads ? feature_a.normal : -feature_b.normal;
        if (a_leads) {
            clip_to_face(side_a, side_b, patch.normal, margin, found);
        } else {
            clip_to_face(side_b, side_a, -patch.normal, margin, found);
        }
    } else if (feature_a.corners.size() == 2 && feature_b.corners.size() == 2) {
        clip_edges(side_a, side_b, normal, margin, found);
    }
    keep_widest(patch, found);
    return patch;
}

Patch make_patch(const Convex& a, const Convex& b, const Gap& gap, float margin) {
    const bool has_sphere = a.core == Convex::Core::Point || b.core == Convex::Core::Point;
    Patch patch = has_sphere ? Patch{.normal = gap.normal} : clip_patch(a, b, gap.normal, margin);
    if (!gap.point) return patch.points.empty() ? make_patch(a, b, exact_gap(a, b, gap.normal), margin) : patch;

    const float slack = 0.002F * std::min(a.core_reach() + a.radius, b.core_reach() + b.radius);
    if (patch.least_gap() > gap.distance + slack) {
        const PatchPoint nearest{*gap.point, gap.distance};
        add_points(patch, {&nearest, 1});
    }
    return patch;
}

void add_points(Patch& patch, std::span<const PatchPoint> points) {
    FixedVector<PatchPoint, 2 * Patch::max_points> all;
    for (const PatchPoint& point : patch.points) all.push_back(point);
    for (const PatchPoint& point : points) all.push_back(point);
    keep_widest(patch, all);
}

}  // namespace tumble::physics
