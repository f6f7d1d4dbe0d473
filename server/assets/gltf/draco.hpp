#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "server/assets/gltf/accessor.hpp"

namespace tumble::server::gltf {

/// What a primitive's KHR_draco_mesh_compression object decompresses to.
struct DracoPrimitive {
    struct Attribute {
        Accessor layout;  ///< Without its `bytes` and `normalized`.
        std::string bytes;
    };

    std::vector<std::uint32_t> corners;           ///< Three for each triangle.
    std::map<std::string, Attribute> attributes;  ///< Only POSITION, JOINTS_n and WEIGHTS_n.
};

/// Refuses a stream that announces more triangles or vertices than these before it decodes any.
DracoPrimitive decompress_draco(File& file, const Item& compression, std::size_t most_triangles,
                                std::size_t most_vertices);

}  // namespace tumble::server::gltf
