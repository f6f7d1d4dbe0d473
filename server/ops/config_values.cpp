#include <algorithm>
#include <cmath>
#include <sstream>

#include "protocol/json/write.hpp"
#include "protocol/message/text.hpp"
#include "server/ops/config_keys.hpp"

// Each kind of key's value, from text and back.
namespace tumble::server {
namespace {

constexpr auto words_of(LogLevel /*kind*/) { return log_level_names; }
constexpr auto words_of(LogFormat /*kind*/) { return std::array<std::string_view, 2>{"text", "json"}; }
constexpr auto words_of(Rank /*kind*/) {
    return std::array<std::string_view, 4>{"everyone", "players", "creator", "admins"};
}

template <class Number>
Result<void> assign_number(const ConfigKey& key, const ConfigValue& value, Number& place) {
    const double* number = std::get_if<double>(&value);
    constexpr bool whole = std::is_integral_v<Number>;
    if (number == nullptr || std::isnan(*number) || *number < key.least || *number > key.most ||
        (whole && *number != std::floor(*number))) {
        return fail(std::string(whole ? "must be a whole number from " : "must be a number from ") +
                    json::to_text(key.least) + " to " + std::to_string(std::llround(key.most)));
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
        for (std::string item; std::getline(items >> std::ws, item, ',');) {
            place.push_back(item.substr(0, item.find_last_not_of(" \t") + 1));
        }
    } else {
        return fail("must be text in quotes, or a list of such");
    }
    return {};
}

template <class Choice>
Result<void> assign_word(std::string_view text, Choice& place) {
    const auto words = words_of(place);
    std::string all;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == text) {
            place = static_cast<Choice>(i);
            return {};
        }
        if (i > 0) all += i + 1 < words.size() ? ", " : " or ";
        json::write(all, words[i]);
    }
    return fail("must be " + all);
}

template <class T>
Result<void> assign_value(const ConfigKey& key, const ConfigValue& value, T& place) {
    const std::string* text = std::get_if<std::string>(&value);
    if constexpr (std::is_same_v<T, bool>) {
        if (!std::holds_alternative<bool>(value)) return fail("must be true or false");
        place = std::get<bool>(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        return assign_number(key, value, place);
    } else if constexpr (std::is_enum_v<T>) {
        return assign_word(text ? *text : "", place);
    } else {
        if (text == nullptr) return fail("must be text in quotes");
        place = T{*text};
    }
    return {};
}

/// JSON's numbers, strings and lists are TOML's too.
template <class T>
std::string setting_line(const std::string& name, const T& value) {
    if constexpr (std::is_same_v<T, Secret>) {
        return value.text.empty() ? setting_line(name, value.text) : "# " + name + " is set, and not shown\n";
    } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
        return setting_line(name, value.string());
    } else if constexpr (std::is_enum_v<T>) {
        return setting_line(name, words_of(value)[static_cast<std::size_t>(value)]);
    } else {
        return name + " = " + json::to_text(value) + '\n';
    }
}

std::string setting_lines(const std::vector<ConfigKey>& keys) {
    std::string lines;
    for (const ConfigKey& key : keys) {
        lines += std::visit([&](const auto* place) { return setting_line(key.name, *place); }, key.place);
    }
    return lines;
}

}  // namespace

Result<void> assign_key(const ConfigKey& key, const ConfigValue& value) {
    return std::visit([&](auto* place) { return assign_value(key, value, *place); }, key.place);
}

Result<void> assign_text(const ConfigKey& key, std::string_view text) {
    ConfigValue value = std::string(text);
    if (std::holds_alternative<bool*>(key.place)) {
        if (text == "true" || text == "false") value = text == "true";
    } else if (key.most > 0) {
        if (const std::optional<double> number = parse_number<double>(text)) value = *number;
    }
    return assign_key(key, value);
}

Result<void> set_config_key(Config& config, std::string_view key, std::string_view text) {
    return find_key(config, key).and_then([&](const ConfigKey& found) { return assign_text(found, text); });
}

std::string config_text(Config config) {
    std::string text = setting_line("version", config_version) + setting_lines(general_keys(config));
    for (auto& [name, policy] : config.host.world_policies) {
        text +=
            "\n[" + std::string(worlds_prefix) + json::to_text(name) + "]\n" + setting_lines(policy_keys("", policy));
    }
    return text;
}

}  // namespace tumble::server
