#include <algorithm>

#include <unistd.h>

#include "protocol/message/text.hpp"
#include "server/ops/config_keys.hpp"

namespace tumble::server {
namespace {

constexpr std::string_view variable_prefix = "TUMBLE_";
constexpr std::string_view world_variable_prefix = "TUMBLE_WORLDS_";

/// Within the 30 s that Kubernetes gives a pod by default.
constexpr double agones_drain_seconds = 20;

/// "limits.clients" gives "LIMITS_CLIENTS".
std::string to_variable_case(std::string_view key) {
    std::string name(key);
    for (char& letter : name) {
        if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
        if (letter == '.' || letter == '-') letter = '_';
    }
    return name;
}

/// Kubernetes gives every pod variables such as TUMBLE_PORT=tcp://10.0.0.1:7777 for a Service named tumble.
bool is_service_link(std::string_view name, std::string_view value) {
    const bool url = value.starts_with("tcp://") || value.starts_with("udp://") || value.starts_with("sctp://");
    return (url && name.ends_with("_PORT")) || name.find("_SERVICE_") != name.npos || name.find("_PORT_") != name.npos;
}

/// The variables that the project's clients and tests read.
bool is_for_another_program(std::string_view name) {
    return name == "TUMBLE_TOKEN" || name == "TUMBLE_ADMIN_SECRET" || name == "TUMBLE_PROGRAMS" ||
           name.starts_with("TUMBLE_SOAK_");
}

bool is_setting(std::string_view name, std::string_view value) {
    return name.starts_with(variable_prefix) && !is_service_link(name, value) && !is_for_another_program(name);
}

Result<void> assign_variable(const ConfigKey& key, const std::string& name, std::string_view value) {
    return assign_text(key, value).map_error([&](const Error& error) { return Error{name + ": " + error.message}; });
}

/// The key that TUMBLE_WORLDS_NAME_KEY sets, if any. NAME is matched against the worlds in the config file, and
/// otherwise taken in lower case.
std::optional<std::string> world_key_of(std::string_view variable, const Config& config) {
    const std::string_view rest = variable.substr(world_variable_prefix.size());
    Policy unused;
    std::string key;
    for (const ConfigKey& candidate : policy_keys(".", unused)) {
        const bool fits = rest.size() > candidate.name.size() && rest.ends_with(to_variable_case(candidate.name));
        if (fits && candidate.name.size() > key.size()) key = candidate.name;
    }
    if (key.empty()) return {};
    const std::string name(rest.substr(0, rest.size() - key.size()));
    std::string world = lower_case(name);
    for (const auto& [known, policy] : config.host.world_policies) {
        if (to_variable_case(known) == name) world = known;
    }
    return std::string(worlds_prefix) + world + key;
}

}  // namespace

Variables process_variables() {
    Variables variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        const std::size_t equals = text.find('=');
        if (equals != text.npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    return variables;
}

Result<void> read_agones_variable(const Variables& variables, Config& config) {
    const auto found = variables.find("AGONES_SDK_HTTP_PORT");
    if (found == variables.end() || found->second.empty()) return {};
    config.lifecycle.drain_seconds = agones_drain_seconds;
    return assign_variable({"", &config.agones.port, 1, 65'535}, found->first, found->second);
}

Result<void> read_general_variables(const Variables& variables, Config& config) {
    const std::vector<ConfigKey> keys = general_keys(config);
    std::vector<std::string> names;
    names.reserve(keys.size());
    for (const ConfigKey& key : keys) names.push_back(std::string(variable_prefix) + to_variable_case(key.name));

    for (const auto& [name, value] : variables) {
        if (!is_setting(name, value) || name.starts_with(world_variable_prefix)) continue;
        const auto found = std::ranges::find(names, name);
        if (found == names.end()) {
            const std::vector<std::string_view> known(names.begin(), names.end());
            config.warnings.push_back("ignoring the " + describe_unknown("variable", name, known));
            continue;
        }
        Result<void> set = assign_variable(keys[static_cast<std::size_t>(found - names.begin())], name, value);
        if (!set) return set;
    }
    return {};
}

Result<void> read_world_variables(const Variables& variables, Config& config) {
    for (const auto& [name, value] : variables) {
        if (!is_setting(name, value) || !name.starts_with(world_variable_prefix)) continue;
        const std::optional<std::string> key = world_key_of(name, config);
        if (!key) {
            config.warnings.push_back("ignoring the variable " + quote(name) + ", which ends in no key of a policy");
        } else if (Result<void> set = assign_variable(find_key(config, *key).value(), name, value); !set) {
            return set;
        }
    }
    return {};
}

}  // namespace tumble::server
