#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "protocol/message/fault.hpp"
#include "protocol/message/shape.hpp"

namespace tumble::server {

inline constexpr std::size_t max_mesh_file_bytes = std::size_t{1} << 30;

// Each reader returns all of a file's triangles as one mesh. The error does not repeat the file's name.
Result<Mesh> read_obj(const std::filesystem::path& file);
/// Reads the default scene of a .gltf or a .glb, and adds the paths of its buffers to `buffers`.
Result<Mesh> read_gltf(const std::filesystem::path& file, std::vector<std::filesystem::path>& buffers);

/// The mesh files of one scene. Each file is read once, and the shapes that name it share its lists.
class MeshFiles {
public:
    explicit MeshFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Gives each mesh or hull in `shape` that names a file that file's triangles or corners instead.
    Check resolve(Shape& shape);

    /// Every file that it has read, with the buffers of a .gltf.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

private:
    Result<Mesh> load(const std::string& name);
    Check resolve_mesh(Mesh& mesh);
    Check resolve_hull(Hull& hull);
    Check resolve_children(Compound& compound);

    std::filesystem::path folder_;
    std::map<std::filesystem::path, Mesh> loaded_;
    std::map<std::filesystem::path, SharedList<Point>> hulls_;
    std::vector<std::filesystem::path> buffers_;
};

}  // namespace tumble::server
