#pragma once

#include <span>
#include <string_view>

namespace tumble::server {

/// A file that is built into the program.
struct StaticFile {
    std::string_view path;
    std::string_view type;
    std::string_view etag;
    std::string_view bytes;
    std::string_view gzipped;
};

/// Empty if the server was built without the viewer.
std::span<const StaticFile> viewer_files();

}  // namespace tumble::server
