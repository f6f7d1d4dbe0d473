#include "tumble/room/mesh_file.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include <tiny_obj_loader.h>

#include "tumble/protocol/message/text.hpp"

namespace tumble::server {
namespace {

Result<Mesh> read_by_extension(const std::filesystem::path& file) {
    std::string extension = file.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (extension != ".obj" && extension != ".gltf" && extension != ".glb") {
        return fail("must end in .obj, .gltf or .glb");
    }
    Result<Mesh> mesh = extension == ".obj" ? read_obj(file) : read_gltf(file);
    if (mesh && mesh->triangles.size() == 0) return fail("has no faces");
    return mesh;
}

}  // namespace

Result<Mesh> read_obj(const std::filesystem::path& file) {
    Result<std::string> text = read_text_file(file, max_mesh_file_bytes);
    if (!text) return tl::unexpected(text.error());
    std::istringstream stream(std::move(*text));
    tinyobj::attrib_t attributes;
    std::vector<tinyobj::shape_t> objects;
    std::vector<tinyobj::material_t> materials;
    std::string warning;
    std::string error;
    // With no material reader it opens no other file.
    if (!tinyobj::LoadObj(&attributes, &objects, &materials, &warning, &error, &stream, nullptr, true, false)) {
        return fail(escape(error.substr(0, error.find('\n'))));
    }

    std::vector<Point> vertices(attributes.vertices.size() / 3);
    for (std::size_t i = 0; i < attributes.vertices.size(); ++i) vertices[i / 3][i % 3] = attributes.vertices[i];
    // The library leaves out some such faces with only a warning, which would make a hole in the level.
    bool stray = warning.find("invalid vertex index") != std::string::npos ||
                 warning.find("Vertex indices out of bounds") != std::string::npos;
    std::vector<Triangle> triangles;
    for (const tinyobj::shape_t& object : objects) {
        const auto corner = [&](std::size_t i) {
            return static_cast<std::uint32_t>(object.mesh.indices[i].vertex_index);
        };
        for (std::size_t i = 0; i + 2 < object.mesh.indices.size(); i += 3) {
            triangles.push_back({corner(i), corner(i + 1), corner(i + 2)});
            stray = stray || std::ranges::max(triangles.back()) >= vertices.size();
        }
    }
    if (stray) return fail("a face has an index outside its " + std::to_string(vertices.size()) + " vertices");
    return Mesh{std::move(vertices), std::move(triangles)};
}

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
    shape = loaded_.at(file);
    return {};
}

}  // namespace tumble::server
