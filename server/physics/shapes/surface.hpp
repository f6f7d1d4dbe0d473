#pragma once

#include <array>
#include <vector>

#include "tumble/physics/broadphase/bvh.hpp"
#include "tumble/physics/shape_def.hpp"

namespace tumble::physics {

/// The triangles of a mesh or a height field.
class Surface {
public:
    using Triangle = std::array<Vec3, 3>;

    static Result<Surface> from(const Mesh& mesh);
    static Result<Surface> from(const HeightField& field);

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    /// Calls `visit(triangle)` for each triangle whose bounds overlap `box`.
    template <class Visit>
    void query(const Bounds& box, Visit&& visit) const {
        tree_.query(box, [&](Index leaf) {
            for (const Triangle& triangle : triangles_of(leaf)) {
                if (overlaps(box, bounds_of(triangle))) visit(triangle);
            }
        });
    }

    template <class Visit>
    void cast(const BoxCast& path, Visit&& visit) const {
        tree_.cast(path, [&](Index leaf) {
            for (const Triangle& triangle : triangles_of(leaf)) visit(triangle);
        });
    }

private:
    /// A leaf is one triangle of a mesh, or a tile of a height field that is this many cells across.
    static constexpr std::size_t tile_cells = 2;

    static Bounds bounds_of(const Triangle& t) { return {min(min(t[0], t[1]), t[2]), max(max(t[0], t[1]), t[2])}; }
    [[nodiscard]] FixedVector<Triangle, 2 * tile_cells * tile_cells> triangles_of(Index leaf) const;
    [[nodiscard]] std::size_t tiles_across() const { return (field_.heights[0].size() - 2) / tile_cells + 1; }
    void build_tree(std::size_t leaves);

    Mesh mesh_;
    HeightField field_;
    Bvh tree_;
    Bounds bounds_;
};

}  // namespace tumble::physics
