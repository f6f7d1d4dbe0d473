#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "protocol/message/command.hpp"
#include "protocol/message/scene_parts.hpp"

namespace tumble::server {

/// What one imported file adds to a scene.
struct Level {
    /// A file that the level is made of.
    struct Part {
        std::string name;  ///< Its path from the level's own folder, with "/" between folders.
        std::filesystem::path path;
    };

    std::vector<BodyDef> bodies;  ///< Their names are unique and valid.
    std::vector<SpawnPrefab> instances;
    std::vector<Marker> markers;
    std::vector<std::uint8_t> body_nodes;  ///< As FileInfo has them.
    /// The other files that a .gltf refers to: its buffers, and those of its images that exist. All lie in or below
    /// the level's own folder.
    std::vector<Part> parts;
    std::vector<std::string> notes;  ///< What `tumble check` lists although it is no error.
};

/// Reads `import.file` from the scene's folder. Unless `served_as` is empty, each body's `visual` is that name, any
/// scale, a "#" and its node. The error does not repeat the file's name.
Result<Level> read_level(const Import& import, const std::filesystem::path& folder, const std::string& served_as,
                         std::size_t max_bodies);

}  // namespace tumble::server
