#pragma once

#include <filesystem>
#include <string_view>

#include "tumble/host/environment.hpp"
#include "tumble/host/server_settings.hpp"
#include "tumble/host/settings.hpp"
#include "tumble/protocol/message/basics.hpp"

namespace tumble::server {

/// Everything that `tumble serve` can be told. docs/server.md lists the keys.
struct Config {
    ServerSettings server;
    HostSettings host;
    std::filesystem::path scene;  ///< Of the world "main". Empty: the demo.
    LogLevel log_level = LogLevel::Info;
};

/// A relative path in the text is taken from `folder`.
Result<Config> parse_config(std::string_view text, const std::filesystem::path& folder);

/// The error starts with the file's name.
Result<Config> load_config(const std::filesystem::path& file);

/// Sets one key, such as "limits.clients", from the text of a flag. The error does not repeat the key.
Result<void> set_config_key(Config& config, std::string_view key, std::string_view text);

}  // namespace tumble::server
