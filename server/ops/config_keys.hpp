#pragma once

#include <variant>

#include "server/ops/config.hpp"

// The one list of keys that files, variables, flags and `tumble check` all go by.
namespace tumble::server {

/// The newest version of the file's format. It is not a setting, so no variable or flag sets it.
inline constexpr std::uint32_t config_version = 1;

using ConfigList = std::vector<std::string>;

struct ConfigKey {
    std::string name;
    std::variant<bool*, double*, std::uint16_t*, std::uint32_t*, std::string*, std::filesystem::path*, Secret*,
                 LogLevel*, LogFormat*, Rank*, ConfigList*>
        target;
    double min = 0;  ///< `min` and `max` bound a number, and are 0 for other types.
    double max = 0;
};

inline constexpr std::string_view worlds_prefix = "worlds.";

/// Every key except the per-world ones.
std::vector<ConfigKey> general_keys(Config& config);
std::vector<ConfigKey> policy_keys(const std::string& prefix, Policy& policy);

/// A world's own policy starts as a copy of the general one, which must therefore be read first.
Result<ConfigKey> find_key(Config& config, std::string_view name);

/// std::monostate stands for a TOML value of a type that no key has.
using ConfigValue = std::variant<std::monostate, bool, double, std::string, ConfigList>;

/// The error repeats neither the key nor the value.
Result<void> assign_key(const ConfigKey& key, const ConfigValue& value);
Result<void> assign_text(const ConfigKey& key, std::string_view text);

/// These read the variables of the general keys and of the per-world keys respectively.
Result<void> read_general_variables(const Variables& variables, Config& config);
Result<void> read_world_variables(const Variables& variables, Config& config);

/// Detects Agones by its sidecar's port variable, and changes the defaults to suit it.
Result<void> read_agones_variable(const Variables& variables, Config& config);

}  // namespace tumble::server
