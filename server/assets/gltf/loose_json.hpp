#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/json/read.hpp"
#include "protocol/message/descriptions.hpp"
#include "protocol/message/text.hpp"

// Reads described types from custom properties. A modelling tool's properties are only numbers, arrays of numbers and
// text, so this takes more forms than json::read() does.
namespace tumble::server::gltf {

/// In lower case and without spaces, hyphens or underscores, so that "Linear Damping" matches "linear_damping".
std::string folded_key(std::string_view key);

/// The value that a text spells: JSON, a word such as "True", a number such as ".5" or "0xFF", or a list such as
/// "(1, 2, 3)".
std::optional<json::Document> parse_loosely(std::string_view text);

/// Empty unless the value is a boolean, 1 or 0.
std::optional<bool> as_flag(const json::Value& value);

template <class T>
Check read_loosely(const json::Value& value, T& out);

template <reflect::Record T>
Check read_record_loosely(const json::Value& value, T& out) {
    if (value.kind() != json::Kind::Object) return json::mismatch("an object", value);
    std::array<bool, reflect::field_count<T>> given{};
    Check check;
    for (auto at = value.begin(); at != value.end() && !check; ++at) {
        const std::string_view key = (*at).string();
        const json::Value& item = *++at;
        check = json::unknown_key(key, reflect::field_names<T>, {});
        reflect::for_each_field<T>([&](const auto& field) {
            if (folded_key(field.name) != folded_key(key)) return;
            check = inside(field.name, read_loosely(item, out.*field.member));
            given[reflect::field_index<T>(field.name)] = true;
        });
    }
    reflect::for_each_field<T>([&](const auto& field) {
        if (!check && field.required && !given[reflect::field_index<T>(field.name)])
            check = Fault{"is required", std::string(field.name)};
    });
    return check;
}

/// Like read_loosely(), but a string stays a string.
template <class T>
Check read_parsed(const json::Value& value, T& out) {
    if constexpr (std::is_same_v<T, bool>) {
        const std::optional<bool> flag = as_flag(value);
        out = flag.value_or(false);
        return flag ? Check{} : json::mismatch("true, false, 1 or 0", value);
    } else if constexpr (std::is_same_v<T, std::uint32_t>) {
        // Blender's integers are signed, so a mask of all 32 bits is -1.
        const double number = value.is_number() ? value.number() : 0;
        if (number >= 0 || number < -0x1p31 || number != static_cast<std::int32_t>(number))
            return json::read(value, out);
        out = static_cast<std::uint32_t>(static_cast<std::int32_t>(number));
        return {};
    } else if constexpr (std::is_same_v<T, Axes>) {
        if (const std::optional<bool> all = as_flag(value)) return out.fill(*all), Check{};
        if (value.kind() != json::Kind::Array || value.size() != out.size()) return json::read(value, out);
        std::size_t axis = 0;
        for (const json::Value& item : value) {
            if (Check fault = read_loosely(item, out[axis])) return inside(axis, std::move(fault));
            ++axis;
        }
        return {};
    } else if constexpr (std::is_same_v<T, std::optional<Character>>) {
        const std::optional<bool> flag = as_flag(value);
        if (!flag) return read_record_loosely(value, out.emplace());
        if (*flag) out.emplace();
        return {};
    } else if constexpr (reflect::Record<T>) {
        return read_record_loosely(value, out);
    } else if constexpr (reflect::is_instance<T, std::vector>) {
        out.clear();
        return json::read_list(value, out,
                               [](const json::Value& item, auto& into) { return read_loosely(item, into); });
    } else {
        return json::read(value, out);
    }
}

template <class T>
Check read_loosely(const json::Value& value, T& out) {
    const bool is_string = value.kind() == json::Kind::String;
    if constexpr (std::is_same_v<T, std::string>) {
        out = is_string ? std::string(value.string()) : json::text_of(value);
        return {};
    } else if constexpr (reflect::Choice<T>) {
        const auto& words = reflect::description<T>;
        const auto word = std::ranges::find(words, folded_key(is_string ? value.string() : ""), folded_key);
        if (word == words.end()) return json::read(value, out);
        out = static_cast<T>(word - words.begin());
        return {};
    } else if constexpr (reflect::Optional<T> && !std::is_same_v<T, std::optional<Character>>) {
        return read_loosely(value, out.emplace());
    } else {
        const std::optional<json::Document> parsed = is_string ? parse_loosely(value.string()) : std::nullopt;
        if (!parsed) return read_parsed(value, out);
        // "0,5" spells a list, but the error for a number should quote what was typed.
        const bool is_misplaced_list = std::is_arithmetic_v<T> && parsed->root().kind() == json::Kind::Array;
        return read_parsed(is_misplaced_list ? value : parsed->root(), out);
    }
}

}  // namespace tumble::server::gltf
