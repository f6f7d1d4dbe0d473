#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string_view>

#include "server/ops/settings.hpp"
#include "server/session/server_settings.hpp"
#include "server/world/settings.hpp"

namespace tumble::server {

class Playback;

/// Everything that `tumble serve` can be told. docs/server.md lists the keys.
struct Config {
    ServerSettings server;
    HostSettings host;
    std::filesystem::path scene;          ///< The scene of the world "main". Empty means the demo.
    std::shared_ptr<Playback> recording;  ///< If set, "main" plays it back from `recording_start`.
    Tick recording_start = 0;
    LogSettings log;
    AccessSettings access;
    LifecycleSettings lifecycle;
    AgonesSettings agones;
    std::vector<std::string> warnings;  ///< About TUMBLE_ variables that match no setting.
};

/// Environment variables, by name.
using Variables = std::map<std::string, std::string>;

Variables process_variables();

/// Values by key, each written as it would be in a flag.
using Overrides = std::map<std::string, std::string>;

/// Applies the TOML text, then the TUMBLE_ variables and then `overrides` to the defaults. Paths in the text are
/// relative to `folder`, and an error in the text starts with `origin`.
Result<Config> parse_config(std::string_view text, const std::filesystem::path& folder, const Variables& variables = {},
                            const Overrides& overrides = {}, const std::string& origin = {});

/// Like parse_config(), with the text of `file`, if one is named, and this process's variables. An error starts with
/// the name of the file, the variable or the key.
Result<Config> load_config(const std::filesystem::path& file, const Overrides& overrides = {});

/// Sets one key, such as "limits.clients", from the text of a flag. The error does not repeat the key.
Result<void> set_config_key(Config& config, std::string_view key, std::string_view text);

/// Writes every key as TOML that reads back to the same config, except that secrets are left out.
std::string config_text(Config config);

}  // namespace tumble::server
