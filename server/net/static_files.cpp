#include "server/net/static_files.hpp"

#include <initializer_list>

namespace tumble::server {

std::span<const StaticFile> viewer_files() {
    static const std::initializer_list<StaticFile> files{
#ifdef TUMBLE_VIEWER_FILES
#include TUMBLE_VIEWER_FILES
#endif
    };
    return {files.begin(), files.size()};
}

}  // namespace tumble::server
