#include "server/ops/config.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <toml++/toml.h>

#include "protocol/json/write.hpp"
#include "protocol/message/text.hpp"
#include "sdk/io/read_file.hpp"
#include "server/assets/scene_file.hpp"
#include "server/ops/config_keys.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_config_bytes = 1 << 20;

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

tl::unexpected<Error> fail_at(const toml::source_region& region, std::string_view problem) {
    return fail("line " + std::to_string(region.begin.line) + ", column " + std::to_string(region.begin.column) + ": " +
                std::string(problem));
}

/// Checks and removes `version`. This is done first, since a newer version explains a file's unknown keys.
Result<void> take_version(toml::table& table) {
    const toml::node* node = table.get("version");
    if (node == nullptr) return {};
    const std::optional<double> version = node->value<double>();
    if (!version || *version < 1 || *version > config_version || *version != std::floor(*version)) {
        return fail_at(node->source(), "version: " + (version ? "is " + json::to_text(*version) : "is not a number") +
                                           ", but this program reads configs of version " +
                                           std::to_string(config_version));
    }
    table.erase("version");
    return {};
}

/// Catches a misspelt table that has no keys, which the check of keys would miss.
Result<void> check_table_name(const std::string& name, Config& config) {
    if ((name + '.').starts_with(worlds_prefix)) return {};
    const std::vector<ConfigKey> keys = general_keys(config);
    std::vector<std::string_view> known{"worlds"};
    for (const ConfigKey& key : keys) {
        if (const std::size_t dot = key.name.find('.'); dot != name.npos) known.emplace_back(key.name.data(), dot);
    }
    if (std::ranges::count(known, name) > 0) return {};
    return fail(describe_unknown("table", name, known));
}

/// Reads either the per-world keys or the general ones. TOML takes "a.b" and a.b for two different keys, so `seen`
/// collects the full names to catch one that is given twice.
Result<void> read_config_table(const toml::table& table, const std::string& prefix, bool world_keys,
                               std::set<std::string>& seen, Config& config) {
    for (const auto& [word, node] : table) {
        const std::string name = prefix + std::string(word.str());
        if (const toml::table* inner = node.as_table()) {
            const Result<void> known = inner->empty() ? check_table_name(name, config) : Result<void>();
            if (!known) return fail_at(inner->source(), known.error().message);
            if (auto read = read_config_table(*inner, name + '.', world_keys, seen, config); !read) return read;
            continue;
        }
        if (name.starts_with(worlds_prefix) != world_keys) continue;
        const Result<ConfigKey> key = find_key(config, name);
        if (!key) return fail_at(word.source(), key.error().message);
        if (!seen.insert(name).second) return fail_at(word.source(), name + ": is given twice");
        const Result<void> assigned = assign_key(*key, value_of(node));
        if (!assigned) return fail_at(node.source(), name + ": " + assigned.error().message);
    }
    return {};
}

Result<toml::table> parse_toml(std::string_view text) {
    try {
        toml::table table = toml::parse(text);
        return take_version(table).map([&] { return std::move(table); });
    } catch (const toml::parse_error& error) {
        // Windows paths and bare words are the usual mistakes, and the library's errors do not say how to fix them.
        std::string problem(error.description());
        const auto says = [&](std::string_view words) { return problem.find(words) != problem.npos; };
        if (says("escape sequence") || says("unicode scalar")) problem += "; write a path with /";
        if (says("value type")) problem += "; text goes in straight quotes";
        return fail_at(error.source(), problem);
    }
}

void resolve_paths(Config& config, const std::filesystem::path& folder) {
    for (const ConfigKey& key : general_keys(config)) {
        const auto* path = std::get_if<std::filesystem::path*>(&key.target);
        if (path == nullptr || (*path)->empty()) continue;
        **path = *path == &config.scene ? locate_scene(config.scene, folder) : folder / **path;
    }
}

/// Sets either the per-world keys or the general ones.
Result<void> apply_overrides(const Overrides& overrides, bool world_keys, Config& config) {
    for (const auto& [key, text] : overrides) {
        if (key.starts_with(worlds_prefix) != world_keys) continue;
        if (const Result<void> set = set_config_key(config, key, text); !set) {
            return fail(key + ": " + set.error().message);
        }
    }
    return {};
}

}  // namespace

Result<Config> parse_config(std::string_view text, const std::filesystem::path& folder, const Variables& variables,
                            const Overrides& overrides, const std::string& origin) {
    const auto with_origin = [&](const Error& error) { return Error{origin + error.message}; };
    const Result<toml::table> table = parse_toml(text);
    if (!table) return tl::unexpected(with_origin(table.error()));
    Config config;
    std::set<std::string> seen;
    const auto read_table = [&](bool world_keys) {
        return read_config_table(*table, "", world_keys, seen, config).map_error(with_origin);
    };
    // A world's policy starts as a copy of the general one, so that must be complete first.
    return read_agones_variable(variables, config)
        .and_then([&] { return read_table(false); })
        .map([&] { resolve_paths(config, folder); })
        .and_then([&] { return read_general_variables(variables, config); })
        .and_then([&] { return apply_overrides(overrides, false, config); })
        .and_then([&] { return read_table(true); })
        .and_then([&] { return read_world_variables(variables, config); })
        .and_then([&] { return apply_overrides(overrides, true, config); })
        .map([&] { return std::move(config); });
}

Result<Config> load_config(const std::filesystem::path& file, const Overrides& overrides) {
    const Result<std::string> text = file.empty() ? "" : read_text_file(file, max_config_bytes);
    if (!text) return fail(file.string() + ": " + text.error().message);
    return parse_config(*text, file.parent_path(), process_variables(), overrides, file.string() + ": ");
}

}  // namespace tumble::server
