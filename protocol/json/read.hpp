#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "protocol/json/document.hpp"
#include "protocol/message/command.hpp"
#include "protocol/message/fault.hpp"
#include "protocol/message/reflect.hpp"

/// Reads any described type from JSON. A union is an object whose "type" names the member.
namespace tumble::json {

using Words = std::span<const std::string_view>;

/// "must be WANTED, not a string"
Fault mismatch(std::string_view wanted, const Value& value);

/// Requires an object with no key twice, and none outside `known` and `also_known`.
Check check_keys(const Value& value, Words known, Words also_known = {});

/// Reads one of `words` as its index.
Check read_word(const Value& value, Words words, std::size_t& out);

/// Takes 60.0 for 60.
Check read_whole(const Value& value, std::uint64_t most, std::uint64_t& out);

Check read(const Value& value, bool& out);
Check read(const Value& value, double& out);
Check read(const Value& value, float& out);
Check read(const Value& value, std::string& out);
Check read(const Value& value, Vec3& out);
Check read(const Value& value, Quat& out);
Check read(const Value& value, BodyRef& out);
Check read(const Value& value, JointRef& out);

/// `out` must hold its defaults. `envelope` lists keys of an object that the caller reads.
template <class T>
Check read(const Value& value, T& out, Words envelope = {});

/// Reads the value at `key` of an object, if it has one.
template <class T>
Check read_key(const Value& object, std::string_view key, T& out) {
    const Value* value = object.find(key);
    return value ? inside(key, read(*value, out)) : Check{};
}

template <reflect::Union T>
Check read_union(const Value& value, T& out, Words envelope);

template <reflect::Record T>
Check read_record(const Value& value, T& out, Words envelope) {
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
        if (field.required && !value.find(field.name)) {
            check = Fault{"is required", std::string(field.name)};
        } else {
            check = read_key(value, field.name, out.*field.member);
        }
    });
    return check;
}

template <reflect::Union T>
Check read_union(const Value& value, T& out, Words envelope) {
    if (value.kind() != Kind::Object) return mismatch("an object", value);
    const Value* type = value.find("type");
    if (!type) return Fault{"is required", "type"};
    std::size_t index = 0;
    if (Check fault = read_word(*type, reflect::member_names<T>, index)) return inside("type", std::move(fault));
    reflect::select_member(out, index);

    std::vector<std::string_view> outer(envelope.size() + 1, "type");
    std::ranges::copy(envelope, outer.begin());
    return std::visit([&](auto& member) { return read_record(value, member, outer); }, out);
}

template <class Item, class ReadItem>
Check read_list(const Value& value, std::vector<Item>& out, const ReadItem& read_item) {
    if (value.kind() != Kind::Array) return mismatch("an array", value);
    out.reserve(value.size());
    for (const Value& item : value) {
        if (Check fault = read_item(item, out.emplace_back())) return inside(out.size() - 1, std::move(fault));
    }
    return {};
}

template <reflect::Tuple T>
Check read_tuple(const Value& value, T& out) {
    if (value.kind() != Kind::Array || value.size() != out.size()) {
        return mismatch("an array of " + std::to_string(out.size()) + " numbers", value);
    }
    std::size_t index = 0;
    for (const Value& item : value) {
        if (Check fault = read(item, out[index])) return inside(index, std::move(fault));
        ++index;
    }
    return {};
}

template <class T>
Check read(const Value& value, T& out, Words envelope) {
    if constexpr (reflect::Record<T>) {
        return read_record(value, out, envelope);
    } else if constexpr (reflect::Union<T>) {
        return read_union(value, out, envelope);
    } else if constexpr (reflect::Optional<T>) {
        return read(value, out.emplace());
    } else if constexpr (reflect::List<T>) {
        std::vector<typename T::value_type> items;
        Check check = read_list(value, items, [](const Value& item, auto& into) { return read(item, into); });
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
