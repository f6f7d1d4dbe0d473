#include "server/physics/shapes/polyhedron.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>

#include <libqhull_r/qhull_ra.h>

#include "server/physics/limits.hpp"
#include "server/physics/math/bounds.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

using FacePoints = std::vector<std::size_t>;

/// Which points lie on each face, in no order. Empty if the points are flat.
std::vector<FacePoints> find_faces(std::span<const Vec3> points) {
    Bounds box;
    for (const Vec3 point : points) box = merged(box, point);
    const double size = std::max<double>(max_component(box.half_size()), limits::min_size);
    std::vector<coordT> coordinates;
    for (const Vec3 point : points) {
        const DVec3 scaled = (widen(point) - widen(box.center())) / size;
        coordinates.insert(coordinates.end(), {scaled.x, scaled.y, scaled.z});
    }

    // Qhull writes long error messages to a stream. They go to this buffer and are discarded.
    std::array<char, 64> complaints{};
    FILE* const log = fmemopen(complaints.data(), complaints.size(), "w");
    const auto state = std::make_unique<qhT>();
    qhT* const qh = state.get();
    qh_zero(qh, log);
    std::string options = "qhull C-1e-6";  // Merges faces that only a float's rounding sets apart.
    const int count = static_cast<int>(points.size());
    std::vector<FacePoints> faces;
    if (qh_new_qhull(qh, 3, count, coordinates.data(), False, options.data(), nullptr, log) == 0) {
        for (const facetT* facet = qh->facet_list; facet != nullptr && facet->next != nullptr; facet = facet->next) {
            FacePoints& face = faces.emplace_back();
            for (int i = 0; i < qh_setsize(qh, facet->vertices); ++i) {
                face.push_back(qh_pointid(qh, SETelemt_(facet->vertices, i, vertexT)->point));
            }
        }
    }
    int blocks_left = 0, bytes_left = 0;
    qh_freeqhull(qh, False);
    qh_memfreeshort(qh, &blocks_left, &bytes_left);
    if (log != nullptr) std::fclose(log);
    return faces;
}

/// Orders the corners and finds the normal. The origin must be inside the hull.
Polyhedron::Face make_face(std::vector<std::uint16_t> corners, std::span<const Vec3> vertices) {
    DVec3 middle;
    for (const auto corner : corners) middle += widen(vertices[corner]) / static_cast<double>(corners.size());
    const auto spoke = [&](std::uint16_t corner) { return widen(vertices[corner]) - middle; };

    const DVec3 first = spoke(corners[0]);
    DVec3 outward;
    for (const auto corner : corners) {
        const DVec3 candidate = cross(first, spoke(corner));
        if (length_squared(candidate) > length_squared(outward)) outward = candidate;
    }
    const DVec3 second = cross(normalized(dot(outward, middle) < 0 ? -outward : outward), first);
    std::ranges::stable_sort(corners, {}, [&](std::uint16_t corner) {
        return arc_tangent(dot(spoke(corner), second), dot(spoke(corner), first));
    });

    DVec3 area;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        area += cross(spoke(corners[i]), spoke(corners[(i + 1) % corners.size()]));
    }
    return {.normal = narrow(normalized(area)), .corners = std::move(corners)};
}

std::vector<Polyhedron::Edge> find_edges(const Polyhedron& solid) {
    std::vector<Polyhedron::Edge> edges;
    for (std::size_t index = 0; index < solid.faces.size(); ++index) {
        const Polyhedron::Face& face = solid.faces[index];
        std::uint16_t from = face.corners.back();
        for (const std::uint16_t to : face.corners) {
            for (const std::uint16_t other : solid.faces_at[std::exchange(from, to)]) {
                if (other <= index || !std::ranges::binary_search(solid.faces_at[to], other)) continue;
                edges.push_back(
                    {static_cast<std::uint16_t>(index), other, dot(face.normal, solid.faces[other].normal)});
            }
        }
    }
    return edges;
}

void move_origin(Polyhedron& solid, DVec3 origin) {
    for (Vec3& vertex : solid.vertices) vertex = narrow(widen(vertex) - origin);
    solid.center += narrow(origin);
}

DVec3 center_of_mass(const Polyhedron& solid) {
    DVec3 moment;
    double volume = 0;
    solid.for_each_triangle([&](Vec3 a, Vec3 b, Vec3 c) {
        const double weight = dot(widen(a), cross(widen(b), widen(c)));
        volume += weight;
        moment += (widen(a) + widen(b) + widen(c)) * (weight / 4);
    });
    return volume > 0 ? moment / volume : DVec3{};
}

}  // namespace

const Polyhedron::Face& Polyhedron::face_toward(Vec3 direction) const {
    const auto facing = [&](std::uint16_t face) { return dot(faces[face].normal, direction); };
    return faces[std::ranges::max(faces_at[farthest_vertex(direction)], {}, facing)];
}

Result<Polyhedron> convex_hull(std::span<const Vec3> points) {
    const auto no_volume = refuse("points", "must enclose a volume, but lie on a plane or a line");
    std::vector<FacePoints> faces = points.size() < 4 ? std::vector<FacePoints>{} : find_faces(points);
    if (faces.empty()) return no_volume;

    // Sort by input index, so that the result does not depend on the order in which Qhull worked.
    FacePoints used;
    for (FacePoints& face : faces) {
        std::ranges::sort(face);
        used.insert(used.end(), face.begin(), face.end());
    }
    std::ranges::sort(faces);
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    if (used.size() > limits::max_hull_vertices) {
        return refuse("points", "make a hull of " + std::to_string(used.size()) + " vertices, and the most is " +
                                    std::to_string(limits::max_hull_vertices));
    }

    Polyhedron solid;
    DVec3 mean;
    for (const std::size_t point : used) {
        solid.vertices.push_back(points[point]);
        mean += widen(points[point]);
    }
    move_origin(solid, mean / static_cast<double>(used.size()));

    solid.faces_at.resize(used.size());
    for (const FacePoints& face : faces) {
        std::vector<std::uint16_t> corners;
        for (const std::size_t point : face) {
            corners.push_back(static_cast<std::uint16_t>(std::ranges::lower_bound(used, point) - used.begin()));
            solid.faces_at[corners.back()].push_back(static_cast<std::uint16_t>(solid.faces.size()));
        }
        solid.faces.push_back(make_face(std::move(corners), solid.vertices));
    }

    solid.edges = find_edges(solid);

    move_origin(solid, center_of_mass(solid));
    solid.vertices_by_four.resize((used.size() + 3) / 4);
    for (std::size_t i = 0; i < 4 * solid.vertices_by_four.size(); ++i) {
        for (int axis = 0; axis < 3; ++axis)
            solid.vertices_by_four[i / 4][axis][i % 4] = solid.vertices[i < used.size() ? i : 0][axis];
    }
    for (Polyhedron::Face& face : solid.faces) {
        face.distance = dot(face.normal, solid.vertices[solid.farthest_vertex(face.normal)]);
        if (face.distance < limits::min_size / 4) return no_volume;
    }
    return solid;
}

}  // namespace tumble::physics
