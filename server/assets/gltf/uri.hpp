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

}  // namespace tumble::server::gltf
