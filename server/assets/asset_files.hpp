#pragma once

#include <filesystem>
#include <map>

#include "protocol/message/basics.hpp"

// Access to a scene's files, which are on disk or in the gallery. An error does not repeat the file's name.
namespace tumble::server {

/// The gallery's files are built into the program, and are read as if they lay in this folder. Checkpoints and
/// recordings hold such paths.
inline constexpr std::string_view gallery_folder = "/<gallery>";

/// Whether the path leads into that folder, and so can reach nothing on disk.
bool is_built_in(const std::filesystem::path& path);

Result<std::string> read_asset(const std::filesystem::path& file, std::size_t max_bytes);
/// Takes any encoding that TextDecoder knows, and returns UTF-8.
Result<std::string> read_text_asset(const std::filesystem::path& file, std::size_t max_bytes);

/// Whether it is a regular file, or a link to one.
bool is_asset(const std::filesystem::path& file);
Result<std::uintmax_t> asset_size(const std::filesystem::path& file);

/// Up to `most` names in a folder, sorted, each with whether it is a folder itself. A link to a folder is not one.
std::map<std::string, bool> list_assets(const std::filesystem::path& folder, std::size_t most);

}  // namespace tumble::server
