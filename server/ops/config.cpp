#include "tumble/ops/config.hpp"

#include <toml++/toml.h>

#include "config_keys.hpp"
#include "tumble/protocol/message/text.hpp"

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

std::string line_of(const toml::source_region& region) { return "line " + std::to_string(region.begin.line) + ": "; }

/// Reads the keys of single worlds, or all the others.
Result<void> read_config_table(const toml::table& table, const std::string& prefix, bool of_worlds, Config& config) {
    for (const auto& [word, node] : table) {
        const std::string name = prefix + std::string(word.str());
        if (const toml::table* inner = node.as_table()) {
            if (Result<void> read = read_config_table(*inner, name + '.', of_worlds, config); !read) return read;
            continue;
        }
        if (name.starts_with(worlds_prefix) != of_worlds) continue;
        const Result<ConfigKey> key = find_key(config, name);
        if (!key) return fail(line_of(node.source()) + key.error().message);
        const Result<void> assigned = assign_key(*key, value_of(node));
        if (!assigned) return fail(line_of(node.source()) + name + ": " + assigned.error().message);
    }
    return {};
}

void anchor_paths(Config& config, const std::filesystem::path& folder) {
    for (const ConfigKey& key : general_keys(config)) {
        const auto* path = std::get_if<std::filesystem::path*>(&key.place);
        if (path != nullptr && !(*path)->empty()) **path = folder / **path;
    }
}

/// `origin` leads the errors that are the text's.
Result<Config> read_config(std::string_view text, const std::string& origin, const std::filesystem::path& folder,
                           const Variables& variables) {
    toml::table table;
    try {
        table = toml::parse(text);
    } catch (const toml::parse_error& error) {
        return fail(origin + line_of(error.source()) + std::string(error.description()));
    }
    Config config;
    const auto read_table = [&](bool of_worlds) {
        return read_config_table(table, "", of_worlds, config).map_error([&](const Error& error) {
            return Error{origin + error.message};
        });
    };
    return read_agones_variable(variables, config)
        .and_then([&] { return read_table(false); })
        .map([&] { anchor_paths(config, folder); })
        .and_then([&] { return read_general_variables(variables, config); })
        .and_then([&] { return read_table(true); })
        .and_then([&] { return read_world_variables(variables, config); })
        .map([&] { return std::move(config); });
}

}  // namespace

Result<Config> parse_config(std::string_view text, const std::filesystem::path& folder, const Variables& variables) {
    return read_config(text, "", folder, variables);
}

Result<Config> load_config(const std::filesystem::path& file, const Variables& variables) {
    const Result<std::string> text = file.empty() ? "" : read_text_file(file, max_config_bytes);
    if (!text) return fail(file.string() + ": " + text.error().message);
    return read_config(*text, file.string() + ": ", file.parent_path(), variables);
}

}  // namespace tumble::server
