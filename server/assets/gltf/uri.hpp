#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tumble::server::gltf {

bool is_data_uri(std::string_view uri);
/// The bytes of a data URI in base64.
std::string decode_data_uri(std::string_view uri);

/// Whether it is an http or https address.
bool is_web_uri(std::string_view uri);

/// The file that a URI names, from `folder`. The file need not exist.
std::filesystem::path path_of_uri(std::string_view uri, const std::filesystem::path& folder);

/// Whether `folder / path` lies in or below `folder`, both as it is written and after following symbolic links.
bool stays_in_folder(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace tumble::server::gltf
