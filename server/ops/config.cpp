#include "tumble/ops/config.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>
#include <variant>
#include <vector>

#include <toml++/toml.h>

#include "tumble/protocol/message/text.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_config_bytes = 1 << 20;
constexpr std::array<std::string_view, 4> log_level_names{"debug", "info", "warning", "error"};
constexpr std::array<std::string_view, 4> rank_names{"everyone", "players", "creator", "admins"};

using ConfigList = std::vector<std::string>;

/// A value from a file or a flag. Empty: of a type that no key has.
using ConfigValue = std::variant<std::monostate, bool, double, std::string, ConfigList>;

struct ConfigKey {
    std::string name;
    std::variant<bool*, double*, std::uint16_t*, std::uint32_t*, std::string*, std::filesystem::path*, LogLevel*, Rank*,
                 ConfigList*>
        place;
    double least = 0;  ///< Of a number.
    double most = 0;
};

std::vector<ConfigKey> policy_keys(const std::string& prefix, Policy& policy) {
    return {
        {prefix + "create", &policy.create},
        {prefix + "spawn", &policy.spawn},
        {prefix + "spawn_character", &policy.spawn_character},
        {prefix + "spawn_fixed", &policy.spawn_fixed},
        {prefix + "push", &policy.push},
        {prefix + "set", &policy.set},
        {prefix + "despawn", &policy.despawn},
        {prefix + "joint", &policy.joint},
        {prefix + "joint_to_server", &policy.joint_to_server},
        {prefix + "query", &policy.query},
        {prefix + "label", &policy.label},
        {prefix + "set_value", &policy.set_value},
        {prefix + "message", &policy.message},
        {prefix + "input", &policy.input},
        {prefix + "max_force", &policy.max_force, 0, 1e18},
        {prefix + "max_impulse", &policy.max_impulse, 0, 1e18},
        {prefix + "max_lever_arm", &policy.max_lever_arm, 0, 1e18},
        {prefix + "max_duration", &policy.max_duration, 0, 1e18},
        {prefix + "max_speed", &policy.max_speed, 0, 1e18},
        {prefix + "max_spin", &policy.max_spin, 0, 1e18},
        {prefix + "max_size", &policy.max_size, 0, 1e18},
        {prefix + "min_mass", &policy.min_mass, 0, 1e18},
        {prefix + "max_mass", &policy.max_mass, 0, 1e18},
        {prefix + "max_restitution", &policy.max_restitution, 0, 1e18},
        {prefix + "max_gravity_scale", &policy.max_gravity_scale, 0, 1e18},
        {prefix + "max_motor_speed", &policy.max_motor_speed, 0, 1e18},
        {prefix + "max_motor_force", &policy.max_motor_force, 0, 1e18},
        {prefix + "max_tick_rate", &policy.max_tick_rate, 0, 1e18},
        {prefix + "max_crowd", &policy.max_crowd, 0, 1e7},
        {prefix + "bodies_per_player", &policy.bodies_per_player, 0, 1e7},
    };
}

std::vector<ConfigKey> keys_of(Config& config) {
    Limits& limits = config.host.limits;
    return {
        {"bind", &config.server.bind},
        {"port", &config.server.port, 0, 65'535},
        {"http_port", &config.server.http_port, 0, 65'535},
        {"threads", &config.server.threads, 0, 256},
        {"open", &config.server.open},
        {"key_file", &config.server.key_file},
        {"public_address", &config.server.public_addresses},
        {"tls.certificate", &config.server.tls_certificate},
        {"tls.key", &config.server.tls_key},
        {"proxies", &config.server.proxies},
        {"web.origins", &config.server.origins},
        {"web.hosts", &config.server.hosts},
        {"scene", &config.scene},
        {"snapshot_rate", &config.host.snapshot_rate, 1, 1000},
        {"log.level", &config.log_level},
        {"limits.clients", &limits.clients, 1, 1e6},
        {"limits.worlds", &limits.worlds, 1, 1e6},
        {"limits.bodies_per_world", &limits.bodies_per_world, 1, 1e7},
        {"limits.message_bytes", &limits.message_bytes, 1024, 1e9},
        {"limits.pending_commands", &limits.pending_commands, 1, 1e7},
        {"limits.queued_bytes", &limits.queued_bytes, 65'536, 1e9},
        {"limits.bytes_per_second", &limits.bytes_per_second, 10'000, 1e9},
        {"limits.timeout_seconds", &limits.timeout_seconds, 1, 3600},
        {"limits.resume_seconds", &limits.resume_seconds, 0, 600},
        {"limits.empty_world_seconds", &limits.empty_world_seconds, 1, 1e9},
        {"limits.handshake_seconds", &limits.handshake_seconds, 1, 3600},
        {"limits.clients_per_address", &limits.clients_per_address, 1, 1e6},
        {"limits.worlds_per_player", &limits.worlds_per_player, 0, 1e6},
        {"limits.contacts_per_world", &limits.contacts_per_world, 1, 1e9},
        {"limits.cost_per_second", &limits.cost_per_second, 1, 1e9},
        {"limits.cost_burst", &limits.cost_burst, 1, 1e9},
        {"limits.query_milliseconds", &limits.query_milliseconds, 0, 1e6},
        {"limits.script_instructions", &limits.script.instructions, 1000, 1e9},
        {"limits.script_milliseconds", &limits.script.milliseconds, 1, 1e6},
        {"limits.script_bytes", &limits.script.bytes, 1 << 20, 1e9},
        {"limits.history_seconds", &limits.history_seconds, 0, 10},
        {"limits.rewind_margin_seconds", &limits.rewind_margin_seconds, 0, 10},
        {"limits.hull_points", &limits.hull_points, 0, 1e7},
        {"limits.compound_children", &limits.compound_children, 0, 1e6},
        {"limits.compound_depth", &limits.compound_depth, 0, 8},
        {"limits.mesh_triangles", &limits.mesh_triangles, 0, 1e7},
        {"limits.log_lines_per_second", &limits.log_lines_per_second, 1, 1e6},
    };
}

template <class Number>
Result<void> assign_number(const ConfigKey& key, const ConfigValue& value, Number& place) {
    const double* number = std::get_if<double>(&value);
    constexpr bool whole = std::is_integral_v<Number>;
    if (number == nullptr || std::isnan(*number) || *number < key.least || *number > key.most ||
        (whole && *number != std::floor(*number))) {
        return fail(std::string(whole ? "must be a whole number from " : "must be a number from ") +
                    std::to_string(std::llround(key.least)) + " to " + std::to_string(std::llround(key.most)));
    }
    place = static_cast<Number>(*number);
    return {};
}

/// A list may also be one text, with commas between its items.
Result<void> assign_value(const ConfigKey& /*key*/, const ConfigValue& value, ConfigList& place) {
    if (const auto* list = std::get_if<ConfigList>(&value)) {
        place = *list;
    } else if (const auto* text = std::get_if<std::string>(&value)) {
        place.clear();
        std::istringstream items(*text);
        for (std::string item; std::getline(items >> std::ws, item, ',');) place.push_back(item);
    } else {
        return fail("must be text in quotes, or a list of such");
    }
    return {};
}

template <class T>
Result<void> assign_value(const ConfigKey& key, const ConfigValue& value, T& place) {
    const std::string* text = std::get_if<std::string>(&value);
    if constexpr (std::is_same_v<T, bool>) {
        if (!std::holds_alternative<bool>(value)) return fail("must be true or false");
        place = std::get<bool>(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        return assign_number(key, value, place);
    } else if constexpr (std::is_same_v<T, LogLevel>) {
        const auto found = std::ranges::find(log_level_names, text ? *text : "");
        if (found == log_level_names.end()) return fail(R"(must be "debug", "info", "warning" or "error")");
        place = static_cast<LogLevel>(found - log_level_names.begin());
    } else if constexpr (std::is_same_v<T, Rank>) {
        const auto found = std::ranges::find(rank_names, text ? *text : "");
        if (found == rank_names.end()) return fail(R"(must be "everyone", "players", "creator" or "admins")");
        place = static_cast<Rank>(found - rank_names.begin());
    } else {
        if (text == nullptr) return fail("must be text in quotes");
        place = *text;
    }
    return {};
}

Result<void> assign_key(const ConfigKey& key, const ConfigValue& value) {
    return std::visit([&](auto* place) { return assign_value(key, value, *place); }, key.place);
}

/// All that `name` could be. A world's own policy starts as a copy of the general one, which must be read first.
std::vector<ConfigKey> keys_like(Config& config, std::string_view name) {
    constexpr std::string_view worlds = "worlds.";
    if (const std::size_t dot = name.rfind('.'); name.starts_with(worlds) && dot > worlds.size()) {
        const std::string world(name.substr(worlds.size(), dot - worlds.size()));
        Policy& policy = config.host.world_policies.try_emplace(world, config.host.policy).first->second;
        return policy_keys(std::string(name.substr(0, dot + 1)), policy);
    }
    std::vector<ConfigKey> keys = keys_of(config);
    std::ranges::move(policy_keys("policy.", config.host.policy), std::back_inserter(keys));
    return keys;
}

Result<ConfigKey> find_key(Config& config, std::string_view name) {
    const std::vector<ConfigKey> keys = keys_like(config, name);
    std::vector<std::string_view> names;
    for (const ConfigKey& key : keys) {
        if (key.name == name) return key;
        names.push_back(key.name);
    }
    return fail(describe_unknown("key", name, names));
}

ConfigValue value_of(const toml::node& node) {
    if (const auto* flag = node.as_boolean()) return flag->get();
    if (const auto* text = node.as_string()) return text->get();
    if (const auto number = node.value<double>()) return *number;
    const toml::array* array = node.as_array();
    if (array == nullptr) return {};
    ConfigList list;
    for (const toml::node& item : *array) {
        if (!item.is_string()) return {};
        list.push_back(item.as_string()->get());
    }
    return list;
}

std::string line_of(const toml::source_region& region) { return "line " + std::to_string(region.begin.line) + ": "; }

/// A table gives its keys in alphabetical order, so "policy" comes before "worlds".
Result<void> read_config_table(const toml::table& table, const std::string& prefix, Config& config) {
    for (const auto& [word, node] : table) {
        const std::string name = prefix + std::string(word.str());
        if (const toml::table* inner = node.as_table()) {
            if (Result<void> read = read_config_table(*inner, name + '.', config); !read) return read;
            continue;
        }
        const Result<ConfigKey> key = find_key(config, name);
        if (!key) return fail(line_of(node.source()) + key.error().message);
        const Result<void> assigned = assign_key(*key, value_of(node));
        if (!assigned) return fail(line_of(node.source()) + name + ": " + assigned.error().message);
    }
    return {};
}

}  // namespace

Result<Config> parse_config(std::string_view text, const std::filesystem::path& folder) {
    Config config;
    try {
        const Result<void> read = read_config_table(toml::parse(text), "", config);
        if (!read) return tl::unexpected(read.error());
    } catch (const toml::parse_error& error) {
        return fail(line_of(error.source()) + std::string(error.description()));
    }
    for (const ConfigKey& key : keys_of(config)) {
        const auto* path = std::get_if<std::filesystem::path*>(&key.place);
        if (path != nullptr && !(*path)->empty()) **path = folder / **path;
    }
    return config;
}

Result<Config> load_config(const std::filesystem::path& file) {
    return read_text_file(file, max_config_bytes)
        .and_then([&](const std::string& text) { return parse_config(text, file.parent_path()); })
        .map_error([&](const Error& error) { return Error{file.string() + ": " + error.message}; });
}

Result<void> set_config_key(Config& config, std::string_view key, std::string_view text) {
    const Result<ConfigKey> found = find_key(config, key);
    if (!found) return tl::unexpected(found.error());
    ConfigValue value = std::string(text);
    if (std::holds_alternative<bool*>(found->place)) {
        if (text == "true" || text == "false") value = text == "true";
    } else if (found->most > 0) {
        double number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error == std::errc{} && end == text.data() + text.size()) value = number;
    }
    return assign_key(*found, value);
}

}  // namespace tumble::server
