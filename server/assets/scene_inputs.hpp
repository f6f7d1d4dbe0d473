#pragma once

#include "protocol/message/fault.hpp"
#include "server/assets/paths.hpp"
#include "server/sim/scene.hpp"

// The other files that a scene names: its script, meshes, levels, and what it serves to clients.
namespace tumble::server {

inline constexpr std::size_t max_served_files = 1024;
/// For all of a scene's served files together.
inline constexpr std::size_t max_served_bytes = std::size_t{1} << 30;

/// SHA-256, as FileInfo has it.
std::string content_hash(std::string_view bytes);

/// Reads all that a parsed scene names into it, and fills in its origin. `text_hash` is of the scene's own file.
Check read_inputs(Scene& scene, const std::filesystem::path& file, const std::string& text_hash,
                  std::size_t max_bodies);

/// Every file that a world was read from.
std::vector<std::filesystem::path> files_of(const SceneOrigin& origin, const std::optional<Script>& script,
                                            const std::optional<Script>& control);

/// Reads a restored scene's file again. It fails if the bytes are no longer the same.
Result<ServedFile> read_again(ServedFile file);

}  // namespace tumble::server
