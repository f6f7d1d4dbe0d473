#include "server/physics/shapes/surface.hpp"

#include "server/physics/limits.hpp"
#include "server/physics/support/checks.hpp"

namespace tumble::physics {

Result<Surface> Surface::from(const Mesh& mesh) {
    if (mesh.triangles.size() > limits::max_triangles) {
        return refuse("triangles", "must be at most " + std::to_string(limits::max_triangles));
    }
    for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
        Checks checks;
        if (checks.vector("", mesh.vertices[i], limits::max_position).failed()) {
            return refuse(element_path("vertices", i), checks.error().value().problem);
        }
    }

    const std::vector<std::uint32_t>& materials = mesh.triangle_materials;
    if (materials.size() != (mesh.materials.empty() ? 0 : mesh.triangles.size())) {
        if (mesh.materials.empty()) return refuse("materials", "must be given with triangle_materials");
        return refuse("triangle_materials",
                      "must have one index for each of the " + std::to_string(mesh.triangles.size()) + " triangles");
    }
    for (std::size_t i = 0; i < materials.size(); ++i) {
        if (materials[i] < mesh.materials.size()) continue;
        return refuse(element_path("triangle_materials", i), "is " + std::to_string(materials[i]) + ", but there are " +
                                                                 std::to_string(mesh.materials.size()) + " materials");
    }

    Surface surface;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = mesh.triangles[i];
        if (const std::size_t highest = std::max({a, b, c}); highest >= mesh.vertices.size()) {
            return refuse(element_path("triangles", i), "has the index " + std::to_string(highest) +
                                                            ", but there are " + std::to_string(mesh.vertices.size()) +
                                                            " vertices");
        }
        // Modelling tools leave triangles without area, which have no normal and stop nothing.
        const DVec3 ab = widen(mesh.vertices[b] - mesh.vertices[a]), ac = widen(mesh.vertices[c] - mesh.vertices[a]);
        const double area = length(cross(ab, ac));
        if (area <= 1e-12 || area <= 1e-6 * length(ab) * length(ac)) continue;
        surface.triangles_.push_back({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]});
        if (!materials.empty()) surface.materials_.push_back(static_cast<std::uint8_t>(materials[i]));
    }
    if (surface.triangles_.empty()) return refuse("triangles", "must hold a triangle that has an area");
    surface.build_tree(surface.triangles_.size());
    return surface;
}

Result<Surface> Surface::from(const HeightField& field) {
    const std::size_t rows = field.heights.size(), columns = rows == 0 ? 0 : field.heights[0].size();
    Checks checks;
    checks.that(rows >= 2 && columns >= 2, "heights", "must have at least 2 rows of at least 2 values")
        .that(2 * rows * columns <= limits::max_triangles, "heights",
              "must have at most " + std::to_string(limits::max_triangles / 2) + " values")
        .range("cell_size", field.cell_size, limits::min_size,
               limits::max_position / static_cast<double>(std::max(rows, columns)));
    for (std::size_t row = 0; row < rows && !checks.failed(); ++row) {
        const std::string path = element_path("heights", row);
        checks.that(field.heights[row].size() == columns, path, "must be as long as the first row");
        for (const float height : field.heights[row]) checks.range(path, height, -limits::max_size, limits::max_size);
    }
    if (checks.failed()) return checks.error();

    Surface surface;
    surface.field_ = field;
    surface.build_tree(surface.tiles_across() * ((rows - 2) / tile_cells + 1));
    return surface;
}

std::optional<double> Surface::height_at(double x, double z) const {
    const auto& heights = field_.heights;
    const std::size_t cells_x = heights[0].size() - 1, cells_z = heights.size() - 1;
    x /= field_.cell_size, z /= field_.cell_size;
    const bool within = x >= 0 && z >= 0 && x <= static_cast<double>(cells_x) && z <= static_cast<double>(cells_z);
    if (!within) return std::nullopt;
    const std::size_t column = std::min(static_cast<std::size_t>(x), cells_x - 1);
    const std::size_t row = std::min(static_cast<std::size_t>(z), cells_z - 1);
    const double u = x - static_cast<double>(column), v = z - static_cast<double>(row);
    const double next_x = heights[row][column + 1], next_z = heights[row + 1][column];
    if (u + v <= 1) return heights[row][column] * (1 - u - v) + next_x * u + next_z * v;
    return heights[row + 1][column + 1] * (u + v - 1) + next_x * (1 - v) + next_z * (1 - u);
}

auto Surface::tile(Index leaf) const -> FixedVector<Triangle, 2 * tile_cells * tile_cells> {
    FixedVector<Triangle, 2 * tile_cells * tile_cells> triangles;
    const auto sample = [&](std::size_t x, std::size_t z) {
        const float cell = field_.cell_size;
        return Vec3{static_cast<float>(x) * cell, field_.heights[z][x], static_cast<float>(z) * cell};
    };
    const std::size_t first_x = leaf % tiles_across() * tile_cells, first_z = leaf / tiles_across() * tile_cells;
    for (std::size_t z = first_z; z < first_z + tile_cells && z + 1 < field_.heights.size(); ++z) {
        for (std::size_t x = first_x; x < first_x + tile_cells && x + 1 < field_.heights[0].size(); ++x) {
            triangles.push_back({sample(x, z), sample(x, z + 1), sample(x + 1, z)});
            triangles.push_back({sample(x + 1, z), sample(x, z + 1), sample(x + 1, z + 1)});
        }
    }
    return triangles;
}

void Surface::build_tree(std::size_t leaves) {
    std::vector<Bounds> boxes(leaves);
    for (Index leaf = 0; leaf < leaves; ++leaf) {
        for_triangles_of(leaf,
                         [&](const Triangle& triangle) { boxes[leaf] = merged(boxes[leaf], bounds_of(triangle)); });
        bounds_ = merged(bounds_, boxes[leaf]);
    }
    tree_ = Bvh(boxes);
}

}  // namespace tumble::physics
