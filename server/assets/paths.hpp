#pragma once

#include <algorithm>
#include <filesystem>

namespace tumble::server {

/// Whether a path from some folder, as it is written, leads to a place in or below that folder.
inline bool stays_inside(const std::filesystem::path& path) {
    return !path.has_root_path() && std::ranges::count(path, "..") == 0;
}

/// Whether `folder / path` lies in or below `folder`, both as it is written and after following symbolic links.
inline bool stays_in_folder(const std::filesystem::path& path, const std::filesystem::path& folder) {
    if (!stays_inside(path)) return false;
    std::error_code error;
    const std::filesystem::path real = std::filesystem::canonical(folder / "." / path, error);
    if (error) return true;  // There is no such file to read.
    const std::filesystem::path way = real.lexically_relative(std::filesystem::canonical(folder / ".", error));
    return !way.empty() && stays_inside(way);
}

}  // namespace tumble::server
