#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// On Windows, a path's own conversions from and to `char` use the user's code page. These always use UTF-8.
namespace tumble {

inline std::string path_to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

inline std::filesystem::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

}  // namespace tumble
