#include "server/assets/gltf/hull.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>

#include <libqhull_r/libqhull_r.h>

#include "server/assets/gltf/affine.hpp"
#include "server/physics/limits.hpp"

namespace tumble::server::gltf {
namespace {

/// Three axes at right angles, from about the longest way through some points to about the thinnest.
struct Spread {
    std::array<DVec3, 3> axes;
    DVec3 sizes;
    DVec3 middle;
};

Spread spread_of(const std::vector<Point>& points) {
    const auto farthest = [&](const auto& distance) {
        return widened(*std::ranges::max_element(points, {}, [&](const Point& p) { return distance(widened(p)); }));
    };
    const DVec3 a = farthest([&](DVec3 p) { return length_squared(p - widened(points[0])); });
    const DVec3 along = normalized(farthest([&](DVec3 p) { return length_squared(p - a); }) - a);
    const DVec3 c = farthest([&](DVec3 p) { return length_squared(cross(p - a, along)); });
    const DVec3 off_line = cross(along, c - a);
    const bool on_line = length(off_line) <= 1e-9 * length(c - a);
    const DVec3 normal = on_line ? widen(perpendicular(narrow(along))) : normalized(off_line);

    Spread spread{{along, cross(normal, along), normal}};
    DVec3 low, high;
    for (const Point& point : points) {
        const DVec3 offset = widened(point) - a;
        const DVec3 local{dot(offset, spread.axes[0]), dot(offset, spread.axes[1]), dot(offset, spread.axes[2])};
        low = min(low, local), high = max(high, local);
    }
    spread.sizes = high - low;
    spread.middle = Affine{spread.axes, a}.point((low + high) / 2);
    return spread;
}

/// The indices of at most `most` corners. Qhull adds the point that is farthest outside the hull so far ("Q9"), and
/// stops when it has added enough ("TA").
std::vector<std::size_t> prominent_corners(std::vector<coordT> coordinates, std::size_t most) {
    // Qhull writes long error messages to a stream. They go to this buffer and are discarded.
    std::array<char, 64> complaints{};
    FILE* const log = fmemopen(complaints.data(), complaints.size(), "w");
    const auto state = std::make_unique<qhT>();
    qhT* const qh = state.get();
    qh_zero(qh, log);
    constexpr std::size_t first_simplex = 4;
    std::string options = "qhull Q9 Q12 C-1e-6 TA" + std::to_string(most - first_simplex);
    std::vector<std::size_t> corners;
    const auto count = static_cast<int>(coordinates.size() / 3);
    if (qh_new_qhull(qh, 3, count, coordinates.data(), False, options.data(), nullptr, log) == 0) {
        for (const vertexT* vertex = qh->vertex_list; vertex && vertex->next; vertex = vertex->next) {
            if (!vertex->deleted) corners.push_back(qh_pointid(qh, vertex->point));
        }
    }
    int blocks_left = 0, bytes_left = 0;
    qh_freeqhull(qh, False);
    qh_memfreeshort(qh, &blocks_left, &bytes_left);
    if (log != nullptr) std::fclose(log);
    return corners;
}

void drop_repeats(std::vector<Point>& points) {
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
}

}  // namespace

std::vector<Point> hull_corners(std::vector<Point> points) {
    constexpr std::size_t most_solid = physics::limits::max_hull_vertices, most_flat = most_solid / 2;
    drop_repeats(points);
    if (points.size() <= most_flat) return points;
    const Spread spread = spread_of(points);
    const bool flat = spread.sizes.z < 1e-5 * spread.sizes.x;
    if (!flat && points.size() <= most_solid) return points;

    std::vector<Point> corners;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax_element(points, {}, [&](const Point& p) { return p[axis]; });
        corners.insert(corners.end(), {*low, *high});
    }
    std::vector<coordT> coordinates;
    coordinates.reserve(3 * points.size() + 3);
    for (const Point& point : points) {
        const DVec3 offset = (widened(point) - widened(points[0])) / spread.sizes.x;
        coordinates.insert(coordinates.end(), {dot(offset, spread.axes[0]), dot(offset, spread.axes[1]),
                                               flat ? 0 : dot(offset, spread.axes[2])});
    }
    // Qhull needs a volume, so flat points become the base of a pyramid.
    if (flat) coordinates.insert(coordinates.end(), {0, 0, 1});
    const std::size_t room = (flat ? most_flat : most_solid) - corners.size();
    for (const std::size_t index : prominent_corners(std::move(coordinates), room)) {
        if (index < points.size()) corners.push_back(points[index]);
    }
    drop_repeats(corners);
    return corners;
}

std::vector<Point> thickened(std::vector<Point> corners) {
    if (corners.empty()) return corners;
    const Spread spread = spread_of(corners);
    if (spread.sizes.x < min_thickness / 2) return {};
    // A very wide sheet needs more, or its two sides would round to the same floats.
    const double thickness = std::max(min_thickness, 1e-4 * spread.sizes.x);
    for (const int axis : {2, 1}) {
        if (spread.sizes[axis] >= thickness) continue;
        // Flattening first keeps the rim free of faces too narrow for the engine to tell apart.
        const DVec3 normal = spread.axes[axis], half = normal * (thickness / 2);
        for (Point& corner : corners)
            corner = to_point(widened(corner) - normal * dot(widened(corner) - spread.middle, normal));
        corners = hull_corners(std::move(corners));
        std::vector<Point> sides;
        for (const Point& corner : corners)
            sides.insert(sides.end(), {to_point(widened(corner) - half), to_point(widened(corner) + half)});
        corners = std::move(sides);
    }
    return corners.size() > physics::limits::max_hull_vertices ? hull_corners(std::move(corners)) : corners;
}

}  // namespace tumble::server::gltf
