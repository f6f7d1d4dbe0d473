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

/// A convex solid with flat faces, around its centre of mass.
struct Polyhedron {
    struct Face {
        Vec3 normal;
        float distance = 0;                  ///< Of its plane from the centre.
        std::vector<std::uint16_t> corners;  ///< Counter-clockwise from outside.
    };

    /// An edge, as the two faces that meet there.
    struct Crease {
        std::uint16_t first, second;
        float cosine = 0;  ///< Between their normals.
    };

    std::vector<Vec3> vertices;
    std::vector<std::array<Float4, 3>> vertices_by_four;  ///< X, Y and Z, padded with the first vertex.
    std::vector<Face> faces;
    std::vector<Crease> creases;
    std::vector<std::vector<std::uint16_t>> faces_at;  ///< By vertex.
    Vec3 center;                                       ///< In the frame of the points it was made from.

    [[nodiscard]] std::size_t farthest_vertex(Vec3 direction) const {
        Float4 reach = Float4{} - std::numeric_limits<float>::infinity();
        Mask4 best{}, index{0, 1, 2, 3};
        for (const auto& [x, y, z] : vertices_by_four) {
            const Float4 along = x * direction.x + y * direction.y + z * direction.z;
            best = along > reach ? index : best;
            reach = along > reach ? along : reach;
            index += 4;
        }
        const unsigned leading = lane_bits(reach == highest_lane(reach)) | 8U;
        const auto found = static_cast<std::size_t>(best[std::countr_zero(leading)]);
        return found < vertices.size() ? found : 0;
    }

    /// Of the faces at the farthest vertex, the one that looks most along `direction`.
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
