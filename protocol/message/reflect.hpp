#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "protocol/message/basics.hpp"
#include "protocol/message/shared_list.hpp"

/// Compile-time field lists, through which every format reads and writes a message. ./dev generate writes the lists
/// into the files called descriptions.hpp.
namespace tumble::reflect {

template <class Owner, class T>
struct Field {
    using Type = T;
    std::string_view name;
    T Owner::* member;
    bool required;  ///< Otherwise the member's initial value is the default.
};

template <class Owner, class T>
constexpr Field<Owner, T> field(std::string_view name, T Owner::* member) {
    return {name, member, false};
}

template <class Owner, class T>
constexpr Field<Owner, T> required(std::string_view name, T Owner::* member) {
    return {name, member, true};
}

template <class... Fields>
struct RecordDescription {
    std::string_view name;
    std::tuple<Fields...> fields;
};

/// Describes a struct. The fields are in the order of its FlatBuffers table.
template <class... Fields>
constexpr RecordDescription<Fields...> record(std::string_view name, Fields... fields) {
    return {name, {fields...}};
}

/// Describes an enum whose values count up from 0.
template <class... Names>
constexpr std::array<std::string_view, sizeof...(Names)> choices(Names... names) {
    return {names...};
}

/// Specialised as a `record` for a struct, and as `choices` for an enum.
template <class T>
inline constexpr auto description = nullptr;

template <class T>
concept Record = requires { description<T>.fields; };

template <class T>
concept Choice = std::is_enum_v<T> && requires { description<T>.size(); };

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template<Arguments...>, Template> = true;

template <class T>
concept Optional = is_instance<T, std::optional>;

template <class T>
concept List = is_instance<T, std::vector> || is_instance<T, SharedList>;

/// A fixed count of numbers: an array in JSON, and a struct on the wire.
template <class T>
concept Tuple = std::is_same_v<T, std::array<typename T::value_type, std::tuple_size<T>::value>>;

template <class T>
concept Reference = std::is_same_v<T, BodyRef> || std::is_same_v<T, JointRef>;

/// A variant of records, in the order of its FlatBuffers union.
template <class T>
concept Union = is_instance<T, std::variant> && Record<std::variant_alternative_t<0, T>>;

template <Record T>
inline constexpr std::size_t field_count = std::tuple_size_v<decltype(description<T>.fields)>;

template <Record T>
const T& defaults() {
    static const T value{};
    return value;
}

template <Record T, class Visit>
constexpr void for_each_field(Visit&& visit) {
    std::apply([&](const auto&... fields) { (visit(fields), ...); }, description<T>.fields);
}

template <Record T>
inline constexpr auto field_names =
    std::apply([](const auto&... fields) { return choices(fields.name...); }, description<T>.fields);

/// Whether the record has a union called `type`. In JSON that union's keys lie among the record's own.
template <Record T>
inline constexpr bool has_type = std::ranges::count(field_names<T>, "type") > 0;

template <Record T>
constexpr std::size_t field_index(std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(field_names<T>, name) - field_names<T>.begin());
}

template <Record T>
constexpr bool has_field(std::string_view name) {
    return field_index<T>(name) < field_count<T>;
}

/// Copies each field that `Part` lists to the field of the same name. Both records must have all of them.
template <Record Part, Record From, Record To>
void copy_fields(const From& from, To& to) {
    static_assert(std::ranges::all_of(field_names<Part>, has_field<From>), "the source lacks a field");
    static_assert(std::ranges::all_of(field_names<Part>, has_field<To>), "the target lacks a field");
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        ((to.*std::get<field_index<To>(field_names<Part>[Index])>(description<To>.fields).member =
              from.*std::get<field_index<From>(field_names<Part>[Index])>(description<From>.fields).member),
         ...);
    }(std::make_index_sequence<field_count<Part>>{});
}

/// Calls `visit` on each value of one of the types `Wanted` within `value`. It does not look into a SharedList.
template <class... Wanted, class T, class Visit>
void for_each_within(T& value, const Visit& visit) {
    if constexpr ((std::is_same_v<T, Wanted> || ...)) {
        visit(value);
    } else if constexpr (Optional<T>) {
        if (value) for_each_within<Wanted...>(*value, visit);
    } else if constexpr (is_instance<T, std::vector>) {
        for (auto& item : value) for_each_within<Wanted...>(item, visit);
    } else if constexpr (Union<T>) {
        std::visit([&](auto& member) { for_each_within<Wanted...>(member, visit); }, value);
    } else if constexpr (Record<T>) {
        for_each_field<T>([&](const auto& field) { for_each_within<Wanted...>(value.*field.member, visit); });
    }
}

/// The names of a union's members.
template <class T>
inline constexpr auto member_names = nullptr;
template <class... Members>
inline constexpr auto member_names<std::variant<Members...>> = choices(description<Members>.name...);

/// Makes `value` hold a fresh member number `index`, which must exist.
template <class... Members>
void select_member(std::variant<Members...>& value, std::size_t index) {
    std::size_t next = 0;
    ((next++ == index ? void(value.template emplace<Members>()) : void()), ...);
}

}  // namespace tumble::reflect
