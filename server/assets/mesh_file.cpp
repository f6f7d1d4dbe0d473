#include "server/assets/mesh_file.hpp"

#include "protocol/message/text.hpp"

namespace tumble::server {
namespace {

Result<Mesh> read_by_extension(const std::filesystem::path& file) {
    const std::string extension = lower_case(file.extension().string());
    if (extension != ".obj" && extension != ".gltf" && extension != ".glb") {
        return fail("must end in .obj, .gltf or .glb");
    }
    Result<Mesh> mesh = extension == ".obj" ? read_obj(file) : read_gltf(file);
    if (mesh && mesh->triangles.size() == 0) return fail("has no faces");
    return mesh;
}

}  // namespace

Check MeshFiles::resolve(Shape& shape) {
    auto* mesh = std::get_if<Mesh>(&shape);
    if (!mesh || mesh->file.empty()) return {};
    if (mesh->vertices.size() + mesh->triangles.size() > 0) {
        return Fault{"cannot be given together with vertices or triangles", "file"};
    }
    const std::filesystem::path file = folder_ / mesh->file;
    if (!loaded_.contains(file)) {
        Result<Mesh> read = read_by_extension(file);
        if (!read) return Fault{quote(mesh->file) + ": " + read.error().message, "file"};
        loaded_.emplace(file, std::move(*read));
    }
    const Mesh& loaded = loaded_.at(file);
    mesh->vertices = loaded.vertices, mesh->triangles = loaded.triangles;
    mesh->file.clear();
    return {};
}

}  // namespace tumble::server
