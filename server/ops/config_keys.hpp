#pragma once

#include <variant>

#include "server/ops/config.hpp"

// The one list of keys that files, variables, flags and `tumble check` all go by.
namespace tumble::server {

/// The newest version of the file's format. It is no key, so no variable or flag sets it.
inline constexpr std::uint32_t config_version = 1;

using ConfigList = std::vector<std::string>;

struct ConfigKey {
    std::string name;
    std::variant<bool*, double*, std::uint16_t*, std::uint32_t*, std::string*, std::filesystem::path*, Secret*,
                 LogLevel*, LogFormat*, Rank*, ConfigList*>
        place;
    double least = 0;  ///< Of a number.
    double most = 0;
};

inline constexpr std::string_view worlds_prefix = "worlds.";

/// All but those of single worlds.
std::vector<ConfigKey> general_keys(Config& config);
std::vector<ConfigKey> policy_keys(const std::string& prefix, Policy& policy);

/// A world's own policy starts as a copy of the general one, which must therefore be read first.
Result<ConfigKey> find_key(Config& config, std::string_view name);

/// Empty: of a type that no key has.
using ConfigValue = std::variant<std::monostate, bool, double, std::string, ConfigList>;

/// The error repeats neither the key nor the value.
Result<void> assign_key(const ConfigKey& key, const ConfigValue& value);
Result<void> assign_text(const ConfigKey& key, std::string_view text);

/// Reads the variables of the general keys, and those of single worlds.
Result<void> read_general_variables(const Variables& variables, Config& config);
Result<void> read_world_variables(const Variables& variables, Config& config);

/// What the defaults become under Agones.
Result<void> read_agones_variable(const Variables& variables, Config& config);

}  // namespace tumble::server
