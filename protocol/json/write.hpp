#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/message/command.hpp"
#include "protocol/message/reflect.hpp"

/// Appends any described type to a string as JSON that `read` turns back into an equal value.
namespace tumble::json {

void write(std::string& out, bool value);
void write(std::string& out, std::uint64_t value);
/// The shortest text that reads back exactly. JSON has no NaN or infinity, so they become null.
void write(std::string& out, double value);
inline void write(std::string& out, float value) { write(out, double{value}); }
inline void write(std::string& out, std::int32_t value) { out += std::to_string(value); }
void write(std::string& out, std::string_view text);
void write(std::string& out, const Vec3& vector);
void write(std::string& out, const Quat& rotation);

template <class T>
void write(std::string& out, const T& value);

/// Starts the next item of the object or array that is open at the end of `out`.
inline void separate(std::string& out) {
    if (out.back() != '{' && out.back() != '[') out += ',';
}

/// Adds to the open object. `key` must need no escaping.
template <class T>
void write_key(std::string& out, std::string_view key, const T& value) {
    separate(out);
    out += '"';
    out += key;
    out += "\":";
    write(out, value);
}

template <reflect::Union T>
void write_member(std::string& out, const T& value);

/// Adds the fields that are required or differ from their defaults to the open object.
template <reflect::Record T>
void write_fields(std::string& out, const T& record) {
    reflect::for_each_field<T>([&](const auto& field) {
        const auto& value = record.*field.member;
        if (field.name == "type") return;
        if constexpr (std::is_same_v<T, SetMotor>) {
            // Leaving one of these out would mean keeping it.
            if (field.name == "speed" || field.name == "max_force") return write_key(out, field.name, value);
        }
        if (field.required || value != reflect::defaults<T>().*field.member) write_key(out, field.name, value);
    });
    if constexpr (reflect::has_type<T>) write_member(out, record.type);
}

/// Adds a union's "type" and fields to the open object.
template <reflect::Union T>
void write_member(std::string& out, const T& value) {
    write_key(out, "type", reflect::member_names<T>[value.index()]);
    std::visit([&](const auto& member) { write_fields(out, member); }, value);
}

template <class T>
void write(std::string& out, const T& value) {
    if constexpr (reflect::Record<T>) {
        out += '{';
        write_fields(out, value);
        out += '}';
    } else if constexpr (reflect::Union<T>) {
        out += '{';
        write_member(out, value);
        out += '}';
    } else if constexpr (reflect::is_instance<T, std::variant>) {
        std::visit([&](const auto& member) { write(out, member); }, value);
    } else if constexpr (reflect::Optional<T>) {
        value ? write(out, *value) : void(out += "null");
    } else if constexpr (reflect::List<T> || reflect::Tuple<T>) {
        out += '[';
        for (const auto& item : value) {
            separate(out);
            write(out, item);
        }
        out += ']';
    } else if constexpr (reflect::Choice<T>) {
        write(out, reflect::description<T>[static_cast<std::size_t>(value)]);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        write(out, std::string_view(value));
    } else {
        static_assert(std::is_unsigned_v<T> || std::is_enum_v<T>);
        write(out, static_cast<std::uint64_t>(value));
    }
}

template <class T>
std::string to_text(const T& value) {
    std::string out;
    write(out, value);
    return out;
}

}  // namespace tumble::json
