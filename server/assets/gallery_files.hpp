#pragma once

#include <span>
#include <string_view>

namespace tumble::server {

struct GalleryFile {
    std::string_view path;  ///< From server/scenes, with forward slashes.
    std::string_view bytes;
};

/// The files that are built into the program, in order of path. embed_gallery.cmake writes the definition.
std::span<const GalleryFile> gallery_files();

}  // namespace tumble::server
