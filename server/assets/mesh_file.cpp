#include "server/assets/mesh_file.hpp"

#include <algorithm>
#include <set>

#include "protocol/message/text.hpp"
#include "server/assets/gltf/hull.hpp"

namespace tumble::server {
namespace {

bool has_file_to_resolve(const Shape& shape) {
    if (const auto* mesh = std::get_if<Mesh>(&shape)) return !mesh->file.empty();
    if (const auto* hull = std::get_if<Hull>(&shape)) return !hull->file.empty();
    const auto* compound = std::get_if<Compound>(&shape);
    return compound != nullptr && std::ranges::any_of(compound->children, has_file_to_resolve, &CompoundChild::shape);
}

Fault mesh_file_fault(const std::string& name, const std::string& problem) {
    return {quote(name) + ": " + problem, "file"};
}

}  // namespace

Check MeshFiles::resolve(Shape& shape) {
    if (!has_file_to_resolve(shape)) return {};
    if (auto* mesh = std::get_if<Mesh>(&shape)) return resolve_mesh(*mesh);
    if (auto* hull = std::get_if<Hull>(&shape)) return resolve_hull(*hull);
    return resolve_children(std::get<Compound>(shape));
}

std::vector<std::filesystem::path> MeshFiles::files() const {
    std::set<std::filesystem::path> all(buffers_.begin(), buffers_.end());
    for (const auto& [file, mesh] : loaded_) all.insert(file);
    return {all.begin(), all.end()};
}

Result<Mesh> MeshFiles::load(const std::string& name) {
    const std::filesystem::path file = folder_ / name;
    if (const auto known = loaded_.find(file); known != loaded_.end()) return known->second;
    const std::string extension = lower_case(file.extension().string());
    if (extension != ".obj" && extension != ".gltf" && extension != ".glb") {
        return fail("must end in .obj, .gltf or .glb");
    }
    Result<Mesh> mesh = extension == ".obj" ? read_obj(file) : read_gltf(file, buffers_);
    if (mesh) loaded_.emplace(file, *mesh);
    return mesh;
}

Check MeshFiles::resolve_mesh(Mesh& mesh) {
    if (mesh.vertices.size() + mesh.triangles.size() > 0) {
        return Fault{"cannot be given together with vertices or triangles", "file"};
    }
    const Result<Mesh> loaded = load(mesh.file);
    if (!loaded) return mesh_file_fault(mesh.file, loaded.error().message);
    if (loaded->triangles.size() == 0) return mesh_file_fault(mesh.file, "has no faces");
    mesh.vertices = loaded->vertices, mesh.triangles = loaded->triangles;
    mesh.file.clear();
    return {};
}

Check MeshFiles::resolve_hull(Hull& hull) {
    if (hull.points.size() > 0) return Fault{"cannot be given together with points", "file"};
    SharedList<Point>& points = hulls_[folder_ / hull.file];
    if (points.size() == 0) {
        const Result<Mesh> loaded = load(hull.file);
        if (!loaded) return mesh_file_fault(hull.file, loaded.error().message);
        std::vector<Point> corners = gltf::hull_corners(loaded->vertices.items());
        if (corners.size() < 3) return mesh_file_fault(hull.file, "has fewer than 3 vertices");
        // Corners that are flat in XY are a polygon for a 2D world, as they would be in `points`.
        const bool is_polygon = std::ranges::all_of(corners, [&](const Point& p) { return p[2] == corners[0][2]; });
        points = is_polygon ? std::move(corners) : gltf::thickened(std::move(corners));
        if (points.size() == 0) return mesh_file_fault(hull.file, "is less than a millimetre across");
    }
    hull.points = points;
    hull.file.clear();
    return {};
}

Check MeshFiles::resolve_children(Compound& compound) {
    std::vector<CompoundChild> children = compound.children.items();
    for (std::size_t i = 0; i < children.size(); ++i) {
        if (Check fault = resolve(children[i].shape))
            return std::move(*fault).inside("shape").inside(i).inside("children");
    }
    compound.children = std::move(children);
    return {};
}

}  // namespace tumble::server
