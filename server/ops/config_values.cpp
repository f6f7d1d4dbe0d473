#include <algorithm>
#include <cmath>
#include <sstream>

#include "protocol/json/write.hpp"
#include "protocol/message/text.hpp"
#include "server/ops/config_keys.hpp"

// Parses and prints the value of each type of key.
namespace tumble::server {
namespace {

constexpr auto words_of(LogLevel /*kind*/) { return log_level_names; }
constexpr auto words_of(LogFormat /*kind*/) { return std::array<std::string_view, 2>{"text", "json"}; }
constexpr auto words_of(Rank /*kind*/) {
    return std::array<std::string_view, 4>{"everyone", "players", "creator", "admins"};
}

template <class Number>
Result<void> assign_number(const ConfigKey& key, const ConfigValue& value, Number& target) {
    const double* number = std::get_if<double>(&value);
    constexpr bool whole = std::is_integral_v<Number>;
    if (number == nullptr || std::isnan(*number) || *number < key.min || *number > key.max ||
        (whole && *number != std::floor(*number))) {
        return fail(std::string(whole ? "must be a whole number from " : "must be a number from ") +
                    json::to_text(key.min) + " to " + std::to_string(std::llround(key.max)));
    }
    target = static_cast<Number>(*number);
    return {};
}

/// A list may also be one text, with commas between its items.
Result<void> assign_value(const ConfigKey& /*key*/, const ConfigValue& value, ConfigList& target) {
    if (const auto* list = std::get_if<ConfigList>(&value)) {
        target = *list;
    } else if (const auto* text = std::get_if<std::string>(&value)) {
        target.clear();
        std::istringstream items(*text);
        for (std::string item; std::getline(items >> std::ws, item, ',');) {
            target.push_back(item.substr(0, item.find_last_not_of(" \t") + 1));
        }
    } else {
        return fail("must be text in quotes, or a list of such");
    }
    return {};
}

template <class Choice>
Result<void> assign_word(std::string_view text, Choice& target) {
    const auto words = words_of(target);
    std::string all;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == text) {
            target = static_cast<Choice>(i);
            return {};
        }
        if (i > 0) all += i + 1 < words.size() ? ", " : " or ";
        json::write(all, words[i]);
    }
    return fail("must be " + all);
}

template <class T>
Result<void> assign_value(const ConfigKey& key, const ConfigValue& value, T& target) {
    const std::string* text = std::get_if<std::string>(&value);
    if constexpr (std::is_same_v<T, bool>) {
        if (!std::holds_alternative<bool>(value)) return fail("must be true or false");
        target = std::get<bool>(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        return assign_number(key, value, target);
    } else if constexpr (std::is_enum_v<T>) {
        return assign_word(text ? *text : "", target);
    } else {
        if (text == nullptr) return fail("must be text in quotes");
        target = T{*text};
    }
    return {};
}

/// JSON's numbers, strings and lists are TOML's too.
template <class T>
std::string toml_line(const std::string& name, const T& value) {
    if constexpr (std::is_same_v<T, Secret>) {
        return value.text.empty() ? toml_line(name, value.text) : "# " + name + " is set, and not shown\n";
    } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
        return toml_line(name, value.string());
    } else if constexpr (std::is_enum_v<T>) {
        return toml_line(name, words_of(value)[static_cast<std::size_t>(value)]);
    } else {
        return name + " = " + json::to_text(value) + '\n';
    }
}

std::string toml_lines(const std::vector<ConfigKey>& keys) {
    std::string lines;
    for (const ConfigKey& key : keys) {
        lines += std::visit([&](const auto* target) { return toml_line(key.name, *target); }, key.target);
    }
    return lines;
}

}  // namespace

Result<void> assign_key(const ConfigKey& key, const ConfigValue& value) {
    return std::visit([&](auto* target) { return assign_value(key, value, *target); }, key.target);
}

Result<void> assign_text(const ConfigKey& key, std::string_view text) {
    ConfigValue value = std::string(text);
    if (std::holds_alternative<bool*>(key.target)) {
        if (text == "true" || text == "false") value = text == "true";
    } else if (key.max > 0) {
        if (const std::optional<double> number = parse_number<double>(text)) value = *number;
    }
    return assign_key(key, value);
}

Result<void> set_config_key(Config& config, std::string_view key, std::string_view text) {
    return find_key(config, key).and_then([&](const ConfigKey& found) { return assign_text(found, text); });
}

std::string config_text(Config config) {
    std::string text = toml_line("version", config_version) + toml_lines(general_keys(config));
    for (auto& [name, policy] : config.host.world_policies) {
        text += "\n[" + std::string(worlds_prefix) + json::to_text(name) + "]\n" + toml_lines(policy_keys("", policy));
    }
    return text;
}

}  // namespace tumble::server
