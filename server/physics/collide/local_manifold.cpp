#include "server/physics/collide/local_manifold.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "server/physics/collide/feature.hpp"

namespace tumble::physics {
namespace {

constexpr std::size_t max_clipped = 2 * Feature::max_corners;
using Candidates = FixedVector<ManifoldPoint, max_clipped>;

/// A polygon or a segment. It has a spare place, so that a corner can be written before it is known to be kept.
struct Outline {
    Outline() {}  // NOLINT(modernize-use-equals-default): leaves the storage untouched

    void push_back(Vec3 corner) { corners[size++] = corner; }
    [[nodiscard]] std::span<const Vec3> all() const { return {corners, size}; }

    union {
        Vec3 corners[max_clipped + 2];
    };
    std::size_t size = 0;
};

/// One step of Sutherland-Hodgman clipping: keeps the part of a polygon or a segment that is behind a plane. It does
/// not branch on the corners, since that would often be mispredicted.
void cut(const Outline& whole, Vec3 on_plane, Vec3 outward, Outline& kept) {
    std::size_t count = 0;
    Vec3 from = whole.corners[whole.size - 1];
    float from_height = dot(from - on_plane, outward);
    bool has_edge = whole.size != 2;  // A segment has one edge, not two.
    for (const Vec3 to : whole.all()) {
        const float to_height = dot(to - on_plane, outward);
        const bool crosses = std::max(std::min(from_height, -to_height), std::min(-from_height, to_height)) > 0;
        kept.corners[count] = from + (to - from) * (from_height / (from_height - to_height));
        count += static_cast<std::size_t>(crosses) & static_cast<std::size_t>(has_edge);
        kept.corners[count] = to;
        count = std::min(count + static_cast<std::size_t>(to_height <= 0), max_clipped);
        from = to, from_height = to_height, has_edge = true;
    }
    kept.size = count;
}

/// Whether any corner is in front of a plane.
bool reaches_past(const Outline& outline, Vec3 on_plane, Vec3 outward) {
    float highest = 0;
    for (const Vec3 corner : outline.all()) highest = std::max(highest, dot(corner - on_plane, outward));
    return highest > 0;
}

/// Keeps the part of a segment that is over a disc. `from_center(point)` projects a point onto the disc's plane.
void cut_to_disc(Outline& segment, float radius, const auto& from_center) {
    const Vec3 start = segment.corners[0], edge = segment.corners[1] - start;
    const Vec3 from = from_center(start), along = from_center(start + edge) - from;
    const float squared = std::max(length_squared(along), 1e-20F), middle = -dot(from, along) / squared;
    const float room = radius * radius - length_squared(from + along * middle),
                half = std::sqrt(std::max(room, 0.0F) / squared);
    const float first = std::max(middle - half, 0.0F), last = std::min(middle + half, 1.0F);
    segment.corners[0] = start + edge * first, segment.corners[1] = start + edge * last;
    if (room < 0 || first > last) segment.size = 0;
}

/// A feature, and how far its piece's surface lies beyond it.
struct Side {
    const Feature& feature;
    float radius;
};

/// Clips the incident feature to the sides of the reference face, and adds the corners within `margin`. `normal` points
/// out of the reference face.
void clip_to_face(Side reference, Side incident, Vec3 normal, float margin, Candidates& found) {
    const Feature& face = reference.feature;
    const Vec3 slope = face.normal / dot(face.normal, normal);
    const auto separation_at = [&](Vec3 corner) {
        return dot(corner - face.corners[0], slope) - reference.radius - incident.radius;
    };

    // A corner that is beyond the margin, as both its neighbours are, cannot add a point.
    Outline first, second;
    Outline *outline = &first, *spare = &second;
    const auto& corners = incident.feature.corners;
    std::uint64_t near = 0;
    for (std::size_t i = 0; i < corners.size(); ++i)
        near |= static_cast<std::uint64_t>(separation_at(corners[i]) <= margin) << i;
    if (near == 0) return;
    near |= near << 1 | near >> 1 | near << (corners.size() - 1) | near >> (corners.size() - 1);
    for (std::size_t i = 0; i < corners.size(); ++i)
        first.corners[first.size] = corners[i], first.size += near >> i & 1;

    bool clipped = face.corners.size() <= 2;
    if (face.disc_radius > 0) {
        const Vec3 center = (face.corners[0] + face.corners[face.corners.size() / 2]) / 2;
        const auto from_center = [&](Vec3 point) { return point - center - normal * dot(point - center, slope); };
        if (first.size == 2) cut_to_disc(first, face.disc_radius, from_center);
        clipped = first.size <= 2 || std::ranges::all_of(first.all(), [&](Vec3 corner) {
                      return length_squared(from_center(corner)) <= face.disc_radius * face.disc_radius;
                  });
    }
    Vec3 from = face.corners.back();
    for (std::size_t i = 0; i < face.corners.size() && !clipped && outline->size > 0; ++i) {
        const Vec3 to = face.corners[i], outward = cross(to - std::exchange(from, to), normal);
        if (!reaches_past(*outline, to, outward)) continue;
        cut(*outline, to, outward, *spare);
        std::swap(outline, spare);
    }
    for (const Vec3 corner : outline->all()) {
        const float separation = separation_at(corner);
        if (separation <= margin) found.push_back({corner - normal * (incident.radius + separation / 2), separation});
    }
}

/// Adds the two ends of the interval over which two nearly parallel edges lie side by side.
void clip_edges(Side a, Side b, Vec3 normal, float margin, Candidates& found) {
    const Vec3 start = a.feature.corners[0], edge_a = a.feature.corners[1] - start;
    const Vec3 edge_b = b.feature.corners[1] - b.feature.corners[0];
    const float along = dot(edge_a, edge_b);
    if (along * along < 0.998F * length_squared(edge_a) * length_squared(edge_b)) return;

    Outline whole, kept;
    for (const Vec3 corner : b.feature.corners) whole.push_back(corner);
    cut(whole, start, -edge_a, kept);
    if (kept.size == 0) return;
    cut(kept, start + edge_a, edge_a, whole);
    for (const Vec3 corner : whole.all()) {
        const Vec3 on_a = start + edge_a * (dot(corner - start, edge_a) / length_squared(edge_a));
        const float separation = dot(corner - on_a, normal) - a.radius - b.radius;
        if (separation > margin) continue;
        // Measure from the piece with the smaller radius, since an offset along a slanted normal shifts the point
        // sideways.
        const bool from_a = a.radius < b.radius;
        found.push_back(
            {from_a ? on_a + normal * (a.radius + separation / 2) : corner - normal * (b.radius + separation / 2),
             separation});
    }
}

template <class Score>
const ManifoldPoint& highest(std::span<const ManifoldPoint> points, const Score& score) {
    const ManifoldPoint* best = points.data();
    float best_score = score(*best);
    for (const ManifoldPoint& point : points.subspan(1)) {
        const float own = score(point);
        if (own > best_score) best = &point, best_score = own;
    }
    return *best;
}

/// Sets the manifold's points to the deepest candidate and those that span the most area with it.
void keep_widest(LocalManifold& manifold, std::span<const ManifoldPoint> candidates) {
    manifold.points.clear();
    if (candidates.size() <= 1) {
        for (const ManifoldPoint& point : candidates) manifold.points.push_back(point);
        return;
    }
    const ManifoldPoint& first = highest(candidates, [](const ManifoldPoint& p) { return -p.separation; });
    const auto from_first = [&](const ManifoldPoint& p) { return p.position - first.position; };
    const ManifoldPoint& second =
        highest(candidates, [&](const ManifoldPoint& p) { return length_squared(from_first(p)); });
    manifold.points.push_back(first);
    const float span_squared = length_squared(from_first(second));
    if (span_squared < 1e-10F) return;
    manifold.points.push_back(second);

    const auto area = [&](const ManifoldPoint& from, const ManifoldPoint& to, const ManifoldPoint& p) {
        return dot(cross(to.position - from.position, p.position - from.position), manifold.normal);
    };
    const float min_area = 1e-3F * span_squared;
    const ManifoldPoint& third =
        highest(candidates, [&](const ManifoldPoint& p) { return std::abs(area(first, second, p)); });
    if (std::abs(area(first, second, third)) < min_area) return;
    manifold.points.push_back(third);

    const float outward = area(first, second, third) > 0 ? -1 : 1;
    const auto added_area = [&](const ManifoldPoint& p) {
        return std::max(
            {outward * area(first, second, p), outward * area(second, third, p), outward * area(third, first, p)});
    };
    const ManifoldPoint& fourth = highest(candidates, added_area);
    if (added_area(fourth) >= min_area) manifold.points.push_back(fourth);
}

}  // namespace

[[gnu::flatten]] LocalManifold clip_manifold(const Convex& a, const Convex& b, Vec3 normal, float margin) {
    LocalManifold manifold{.normal = normal};
    if (a.core == Convex::Core::Point || b.core == Convex::Core::Point) {
        const float separation = separation_along(a, b, normal);
        const bool on_a = a.core == Convex::Core::Point;
        manifold.points.push_back(
            {on_a ? a.center + normal * (a.radius + separation / 2) : b.center - normal * (b.radius + separation / 2),
             separation});
        return manifold;
    }

    const Feature feature_a = feature_toward(a, normal), feature_b = feature_toward(b, -normal);
    const Side side_a{feature_a, a.radius}, side_b{feature_b, b.radius};
    const float facing_a = dot(feature_a.normal, normal), facing_b = -dot(feature_b.normal, normal);
    const bool a_leads = facing_a + (a.core_bounding_radius() >= b.core_bounding_radius() ? 1e-6F : -1e-6F) > facing_b;
    const float facing = a_leads ? facing_a : facing_b;

    Candidates found;
    if (facing > 0.5F) {
        // The separating axis that was found may be slightly off the face's normal, so snap to that.
        if (facing > 0.999995F) manifold.normal = a_leads ? feature_a.normal : -feature_b.normal;
        if (a_leads) {
            clip_to_face(side_a, side_b, manifold.normal, margin, found);
        } else {
            clip_to_face(side_b, side_a, -manifold.normal, margin, found);
        }
    } else if (feature_a.corners.size() == 2 && feature_b.corners.size() == 2) {
        clip_edges(side_a, side_b, normal, margin, found);
    }
    keep_widest(manifold, found);
    return manifold;
}

LocalManifold make_manifold(const Convex& a, const Convex& b, const Separation& separation, float margin) {
    const bool has_sphere = a.core == Convex::Core::Point || b.core == Convex::Core::Point;
    LocalManifold manifold =
        has_sphere ? LocalManifold{.normal = separation.normal} : clip_manifold(a, b, separation.normal, margin);
    if (!separation.point)
        return manifold.points.empty() ? make_manifold(a, b, exact_separation(a, b, separation.normal), margin)
                                       : manifold;

    const float slack = 0.002F * std::min(a.bounding_radius(), b.bounding_radius());
    if (manifold.min_separation() > separation.distance + slack) {
        FixedVector<ManifoldPoint, LocalManifold::max_points + 1> all;
        for (const ManifoldPoint& point : manifold.points) all.push_back(point);
        all.push_back({*separation.point, separation.distance});
        keep_widest(manifold, all);
    }
    return manifold;
}

}  // namespace tumble::physics
