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
    std::filesystem::path scene;          ///< Of the world "main". Empty: the demo.
    std::shared_ptr<Playback> recording;  ///< If there is one, "main" plays it, from this tick.
    Tick recording_start = 0;
    LogSettings log;
    AccessSettings access;
    LifecycleSettings lifecycle;
    AgonesSettings agones;
    std::vector<std::string> warnings;  ///< Of variables that look like settings and are none.
};

/// Environment variables, by name.
using Variables = std::map<std::string, std::string>;

Variables process_variables();

/// The defaults, then the TOML text, then the TUMBLE_ variables. A relative path in the text is taken from `folder`.
Result<Config> parse_config(std::string_view text, const std::filesystem::path& folder,
                            const Variables& variables = {});

/// The same with a file, unless `file` is empty. An error starts with the name of the file or the variable.
Result<Config> load_config(const std::filesystem::path& file = {}, const Variables& variables = process_variables());

/// Sets one key, such as "limits.clients", from the text of a flag. The error does not repeat the key.
Result<void> set_config_key(Config& config, std::string_view key, std::string_view text);

/// Every key as TOML that reads back the same, but for secrets.
std::string config_text(Config config);

}  // namespace tumble::server
