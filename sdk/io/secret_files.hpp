#pragma once

#include <filesystem>

#include "protocol/admission/tokens.hpp"

// Reads the files that hold keys and connect tokens. An error starts with the file's name, and never shows a secret.
namespace tumble {

Result<netcode::ConnectToken> load_token(const std::filesystem::path& file);
Result<std::vector<netcode::Key>> load_keys(const std::filesystem::path& file);

}  // namespace tumble
