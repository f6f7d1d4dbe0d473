#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "protocol/json/document.hpp"
#include "protocol/message/command.hpp"
#include "protocol/message/fault.hpp"
#include "protocol/message/reflect.hpp"

/// Reads any type that reflect.hpp describes from JSON, or from other data of JSON's form such as a Lua table.
/// A union is an object whose "type" names the member.
namespace tumble::json {

using Words = std::span<const std::string_view>;

/// A value to read from. Value is one, and documents these operations.
template <class T>
concept Source = std::derived_from<T, Node> && requires(const T& value, bool (*matches)(std::string_view)) {
    *value.begin();
    *value.find("key");
    value.find_key_if(matches);
    value.repeated_key();
};

/// "must be WANTED, not the string ..."
Fault mismatch(std::string_view wanted, const Node& value);

/// Names the nearest of the keys in either list.
Fault unknown_key(std::string_view key, Words known, Words also_known);

/// Reads one of `words` as its index.
Check read_word(const Node& value, Words words, std::size_t& out);

/// Reads a whole number from 0 to `max`. It accepts 60.0 for 60.
Check read_whole(const Node& value, std::uint64_t max, std::uint64_t& out);

Check read_scalar(const Node& value, bool& out);
Check read_scalar(const Node& value, double& out);
Check read_scalar(const Node& value, float& out);
Check read_scalar(const Node& value, std::string& out);
Check read_scalar(const Node& value, BodyRef& out);
Check read_scalar(const Node& value, JointRef& out);

/// Requires an object with no repeated key, and no key outside `known` and `also_known`.
template <Source From>
Check check_keys(const From& value, Words known, Words also_known = {}) {
    if (value.kind() != Kind::Object) return mismatch("an object", value);
    const auto is_unknown = [&](std::string_view key) {
        return std::ranges::find(known, key) == known.end() && std::ranges::find(also_known, key) == also_known.end();
    };
    if (const auto key = value.find_key_if(is_unknown)) return unknown_key(*key, known, also_known);
    if (const auto key = value.repeated_key()) return Fault{"is given twice", *key};
    return {};
}

/// `out` must hold its defaults. `envelope` lists further keys of the object, which the caller reads.
template <Source From, class T>
Check read(const From& value, T& out, Words envelope = {});

/// Reads the value at `key` of an object. A missing key leaves `out` as it is.
template <Source From, class T>
Check read_key(const From& object, std::string_view key, T& out) {
    const auto value = object.find(key);
    return value ? inside(key, read(*value, out)) : Check{};
}

template <Source From, reflect::Union T>
Check read_union(const From& value, T& out, Words envelope);

template <Source From, reflect::Record T>
Check read_record(const From& value, T& out, Words envelope) {
    Check check;
    if constexpr (reflect::has_type<T>) {
        std::vector<std::string_view> outer(envelope.begin(), envelope.end());
        outer.insert(outer.end(), reflect::field_names<T>.begin(), reflect::field_names<T>.end());
        check = read_union(value, out.type, outer);
    } else {
        check = check_keys(value, reflect::field_names<T>, envelope);
    }
    reflect::for_each_field<T>([&](const auto& field) {
        if (check || field.name == "type") return;
        if (const auto given = value.find(field.name)) {
            if constexpr (std::is_same_v<T, SetMotor>) {
                if (field.name == "target" && given->kind() == Kind::Array)
                    return void(check = inside(field.name, read(*given, out.target_rotation)));
            }
            check = inside(field.name, read(*given, out.*field.member));
        } else if (field.required) {
            check = Fault{"is required", std::string(field.name)};
        }
    });
    if constexpr (std::is_same_v<T, SetMotor>) {
        // The wire cannot leave these two out, so it has flags that stand for that.
        out.keep_speed |= !check && !value.find("speed");
        out.keep_max_force |= !check && !value.find("max_force");
    }
    return check;
}

template <Source From, reflect::Union T>
Check read_union(const From& value, T& out, Words envelope) {
    if (value.kind() != Kind::Object) return mismatch("an object", value);
    const auto type = value.find("type");
    if (!type) return Fault{"is required", "type"};
    std::size_t index = 0;
    if (Check fault = read_word(*type, reflect::member_names<T>, index)) return inside("type", std::move(fault));
    reflect::select_member(out, index);

    std::vector<std::string_view> outer(envelope.size() + 1, "type");
    std::ranges::copy(envelope, outer.begin());
    return std::visit([&](auto& member) { return read_record(value, member, outer); }, out);
}

template <Source From, class Item, class ReadItem>
Check read_list(const From& value, std::vector<Item>& out, const ReadItem& read_item) {
    if (value.kind() != Kind::Array) return mismatch("an array", value);
    out.reserve(value.size());
    for (const From& item : value) {
        if (Check fault = read_item(item, out.emplace_back())) return inside(out.size() - 1, std::move(fault));
    }
    return {};
}

/// Reads a fixed count of numbers. `form`, if given, is how an error describes them.
template <Source From, reflect::Tuple T>
Check read_tuple(const From& value, T& out, std::string_view form = {}) {
    if (value.kind() != Kind::Array || value.size() != out.size()) {
        if (!form.empty()) return mismatch(form, value);
        return mismatch("an array of " + std::to_string(out.size()) + " numbers", value);
    }
    std::size_t index = 0;
    for (const From& item : value) {
        if (Check fault = read(item, out[index])) return inside(index, std::move(fault));
        ++index;
    }
    return {};
}

template <Source From, class T>
Check read(const From& value, T& out, Words envelope) {
    if constexpr (requires { read_scalar(value, out); }) {
        return read_scalar(value, out);
    } else if constexpr (std::is_same_v<T, Vec3>) {
        std::array<double, 3> numbers{};
        Check check = read_tuple(value, numbers, "[x, y, z]");
        out = {numbers[0], numbers[1], numbers[2]};
        return check;
    } else if constexpr (std::is_same_v<T, Quat>) {
        std::array<double, 4> numbers{};
        Check check = read_tuple(value, numbers, "[x, y, z, w]");
        out = {numbers[0], numbers[1], numbers[2], numbers[3]};
        return check;
    } else if constexpr (std::is_same_v<T, Scale>) {
        if (!value.is_number()) return read_tuple(value, out, "a number or [x, y, z]");
        out.fill(value.number());
        return {};
    } else if constexpr (std::is_same_v<T, Axes>) {
        return read_tuple(value, out, "[x, y, z], each true or false");
    } else if constexpr (reflect::Record<T>) {
        return read_record(value, out, envelope);
    } else if constexpr (reflect::Union<T>) {
        return read_union(value, out, envelope);
    } else if constexpr (reflect::Optional<T>) {
        return read(value, out.emplace());
    } else if constexpr (reflect::List<T>) {
        std::vector<typename T::value_type> items;
        Check check = read_list(value, items, [](const From& item, auto& into) { return read(item, into); });
        out = std::move(items);
        return check;
    } else if constexpr (reflect::Tuple<T>) {
        return read_tuple(value, out);
    } else if constexpr (reflect::Choice<T>) {
        std::size_t index = 0;
        Check check = read_word(value, reflect::description<T>, index);
        out = static_cast<T>(index);
        return check;
    } else {
        std::uint64_t whole = 0;
        Check check = read_whole(value, std::numeric_limits<std::make_unsigned_t<T>>::max(), whole);
        out = static_cast<T>(whole);
        return check;
    }
}

}  // namespace tumble::json
