#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "protocol/message/basics.hpp"

// The errors of these functions do not repeat the file's name.
namespace tumble {

/// Reads a file's bytes.
Result<std::string> read_file(const std::filesystem::path& file, std::size_t max_bytes);

/// Reads a text file in any encoding that TextDecoder knows, and returns UTF-8.
Result<std::string> read_text_file(const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace tumble
