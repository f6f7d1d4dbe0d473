#pragma once

#include <cstddef>
#include <filesystem>
#include <map>

#include "protocol/message/fault.hpp"
#include "protocol/message/shape.hpp"

namespace tumble::server {

inline constexpr std::size_t max_mesh_file_bytes = std::size_t{1} << 30;

// Each reader returns all of a file's triangles as one mesh. The error does not repeat the file's name.
Result<Mesh> read_obj(const std::filesystem::path& file);
/// Reads .gltf or .glb. It takes the default scene, and applies each node's transform.
Result<Mesh> read_gltf(const std::filesystem::path& file);

/// The mesh files of one scene. Each file is read once, and the shapes that name it share its vertices and triangles.
class MeshFiles {
public:
    explicit MeshFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// If `shape` is a mesh that names a file, gives it that file's vertices and triangles instead.
    Check resolve(Shape& shape);

private:
    std::filesystem::path folder_;
    std::map<std::filesystem::path, Mesh> loaded_;
};

}  // namespace tumble::server
