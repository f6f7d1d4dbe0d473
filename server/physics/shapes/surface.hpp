#pragma once

#include <array>
#include <optional>
#include <vector>

#include "server/physics/broadphase/bvh.hpp"
#include "server/physics/shape_def.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {

/// The triangles of a mesh or a height field.
class Surface {
public:
    using Triangle = std::array<Vec3, 3>;

    /// A height field is solid to this depth, m. A body that is entirely deeper is left alone, which allows caves.
    static constexpr float solid_depth = 1;

    static Bounds bounds_of(const Triangle& t) { return {min(min(t[0], t[1]), t[2]), max(max(t[0], t[1]), t[2])}; }

    static Result<Surface> from(const Mesh& mesh);
    static Result<Surface> from(const HeightField& field);

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    [[nodiscard]] bool is_height_field() const { return !field_.heights.empty(); }
    /// The height of a height field at a point, or nothing beyond its border.
    [[nodiscard]] std::optional<double> height_at(double x, double z) const;

    /// Calls `visit(triangle)` for the triangles that may overlap a region.
    template <class Visit>
    void query(const SearchRegion& near, Visit&& visit) const {
        // Leaves are collected and prefetched in batches, so that their cache misses overlap.
        FixedVector<Index, 32> leaves;
        const auto visit_leaves = [&] {
            for (const Index leaf : leaves) {
                for_triangles_of(leaf, [&](const Triangle& triangle) {
                    if (overlaps(near.box, bounds_of(triangle))) visit(triangle);
                });
            }
            leaves.clear();
        };
        tree_.query(near, [&](Index leaf) {
            if (leaf < triangles_.size()) prefetch(triangles_[leaf]);
            leaves.push_back(leaf);
            if (leaves.full()) visit_leaves();
        });
        visit_leaves();
    }

    /// Calls `visit(triangle, material)` for the triangles that may overlap a box, if the mesh has materials.
    template <class Visit>
    void query_materials(const Bounds& box, Visit&& visit) const {
        if (!materials_.empty()) tree_.query(box, [&](Index leaf) { visit(triangles_[leaf], materials_[leaf]); });
    }

    template <class Visit>
    void cast(const BoxCast& path, Visit&& visit) const {
        tree_.cast(path, [&](Index leaf) { for_triangles_of(leaf, visit); });
    }

private:
    /// A leaf is one triangle of a mesh, or a tile of a height field that is this many cells across.
    static constexpr std::size_t tile_cells = 2;

    template <class Visit>
    void for_triangles_of(Index leaf, Visit&& visit) const {
        if (field_.heights.empty()) {
            visit(triangles_[leaf]);
        } else {
            for (const Triangle& triangle : tile(leaf)) visit(triangle);
        }
    }

    [[nodiscard]] FixedVector<Triangle, 2 * tile_cells * tile_cells> tile(Index leaf) const;
    [[nodiscard]] std::size_t tiles_across() const { return (field_.heights[0].size() - 2) / tile_cells + 1; }
    void build_tree(std::size_t leaves);

    std::vector<Triangle> triangles_;
    std::vector<std::uint8_t> materials_;  ///< Empty, or one for each of `triangles_`.
    HeightField field_;
    Bvh tree_;
    Bounds bounds_;
};

}  // namespace tumble::physics
