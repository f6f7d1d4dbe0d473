#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "server/physics/error.hpp"
#include "server/physics/math/float4.hpp"
#include "server/physics/math/vector.hpp"

namespace tumble::physics {

/// A convex solid with flat faces, with its centre of mass at the origin.
struct Polyhedron {
    struct Face {
        Vec3 normal;
        float distance = 0;                  ///< From the origin to the face's plane.
        std::vector<std::uint16_t> corners;  ///< Counter-clockwise from outside.
    };

    /// An edge, as the two faces that meet there.
    struct Edge {
        std::uint16_t first, second;
        float cosine = 0;  ///< The dot product of the two faces' normals.
    };

    std::vector<Vec3> vertices;
    std::vector<std::array<Float4, 3>> vertices_by_four;  ///< X, Y and Z, padded with the first vertex.
    std::vector<Face> faces;
    std::vector<Edge> edges;
    std::vector<std::vector<std::uint16_t>> faces_at;  ///< For each vertex, the faces that meet there.
    Vec3 center;                                       ///< The centre of mass, in the frame of the input points.

    [[nodiscard]] std::size_t farthest_vertex(Vec3 direction) const {
        Float4 max_projection = Float4{} - std::numeric_limits<float>::infinity();
        Mask4 best{}, index{0, 1, 2, 3};
        for (const auto& [x, y, z] : vertices_by_four) {
            const Float4 along = x * direction.x + y * direction.y + z * direction.z;
            best = along > max_projection ? index : best;
            max_projection = along > max_projection ? along : max_projection;
            index += 4;
        }
        const unsigned leading = lane_bits(max_projection == highest_lane(max_projection)) | 8U;
        const auto found = static_cast<std::size_t>(best[std::countr_zero(leading)]);
        return found < vertices.size() ? found : 0;
    }

    /// Among the faces at the farthest vertex along `direction`, the one whose normal is closest to `direction`.
    [[nodiscard]] const Face& face_toward(Vec3 direction) const;

    /// Calls `visit(a, b, c)` for triangles that cover the surface.
    template <class Visit>
    void for_each_triangle(Visit&& visit) const {
        for (const Face& face : faces) {
            for (std::size_t i = 2; i < face.corners.size(); ++i) {
                visit(vertices[face.corners[0]], vertices[face.corners[i - 1]], vertices[face.corners[i]]);
            }
        }
    }
};

/// Refuses points that enclose no volume.
Result<Polyhedron> convex_hull(std::span<const Vec3> points);

}  // namespace tumble::physics
