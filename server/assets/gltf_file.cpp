#include "server/assets/gltf/geometry.hpp"
#include "server/assets/mesh_file.hpp"

namespace tumble::server {

Result<Mesh> read_gltf(const std::filesystem::path& file, std::vector<std::filesystem::path>& buffers) {
    return gltf::result_of([&] {
        gltf::File source(file, gltf::Use::Shape);
        for (const auto& buffer : source.files_of(source.buffers)) buffers.push_back(source.folder() / buffer);
        const gltf::NodeTree tree(source, {});
        gltf::Geometries geometries(source, tree);
        std::vector<gltf::PlacedGeometry> parts;
        for (const gltf::Node* node : tree.scene()) {
            if (!node->has_mesh()) continue;
            const auto own = gltf::within(node->label(), [&] { return geometries.of_node(*node, node->world); });
            parts.insert(parts.end(), own.begin(), own.end());
        }
        return gltf::merged(parts);
    });
}

}  // namespace tumble::server
