#pragma once

#include <bit>
#include <cmath>
#include <cstring>

#include <flatbuffers/flatbuffers.h>

#include "tumble/protocol/message/command.hpp"
#include "tumble/protocol/message/fault.hpp"
#include "tumble/protocol/message/reflect.hpp"

/// Writes and reads any described record as the FlatBuffers table that has the same fields in the same order.
namespace tumble::codec {

static_assert(std::endian::native == std::endian::little, "Vec3 and Quat are copied as they lie in memory");

using Builder = flatbuffers::FlatBufferBuilder;
using Child = flatbuffers::Offset<void>;  ///< A string, list or table that is already in the builder.
using Slot = flatbuffers::voffset_t;
using flatbuffers::Table;

inline constexpr Slot first_slot = 4;
inline constexpr Slot slot_size = sizeof(Slot);

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
concept Struct = std::is_same_v<T, Vec3> || std::is_same_v<T, Quat>;

/// A union is a type and a value, and a BodyRef an id and a name.
template <class T>
inline constexpr Slot slots_size = reflect::is_instance<T, std::variant> ? 2 * slot_size : slot_size;
template <class T>
inline constexpr Slot slots_size<std::optional<T>> = slots_size<T>;

template <Scalar T>
constexpr auto stored(T value) {
    if constexpr (std::is_enum_v<T>) {
        return static_cast<std::underlying_type_t<T>>(value);
    } else if constexpr (std::is_same_v<T, bool>) {
        return static_cast<std::uint8_t>(value);
    } else {
        return value;
    }
}

template <reflect::Record T>
Child write_table(Builder& builder, const T& record);

/// Writes the part of a value that lies outside its table, if any.
template <class T>
Child write_child(Builder& builder, const T& value) {
    if constexpr (reflect::Record<T>) {
        return write_table(builder, value);
    } else if constexpr (reflect::Optional<T>) {
        return value ? write_child(builder, *value) : Child{};
    } else if constexpr (reflect::is_instance<T, std::variant>) {
        return std::visit([&](const auto& member) { return write_child(builder, member); }, value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        return value.empty() ? Child{} : builder.CreateString(value).Union();
    } else if constexpr (reflect::List<T>) {
        using Item = typename T::value_type;
        if constexpr (reflect::Record<Item>) {
            std::vector<Child> items;
            items.reserve(value.size());
            for (const Item& item : value) items.push_back(write_table(builder, item));
            return builder.CreateVector(items).Union();
        } else {
            return builder.CreateVectorOfStructs(value.data(), value.size()).Union();
        }
    } else {
        return {};
    }
}

/// Adds a field to the open table, unless it equals `fallback`. A null `fallback` means that it has none.
template <class T>
void add_field(Builder& builder, Slot slot, const T& value, const T* fallback, Child child) {
    if constexpr (reflect::Optional<T>) {
        if (value) add_field<typename T::value_type>(builder, slot, *value, nullptr, child);
    } else if constexpr (Scalar<T>) {
        if (!fallback || value != *fallback) builder.AddElement(slot, stored(value));
    } else if constexpr (Struct<T>) {
        // A schema cannot state a struct's default, so only the obvious one is left out.
        if (!fallback || value != *fallback || value != T{}) builder.AddStruct(slot, &value);
    } else if constexpr (std::is_same_v<T, BodyRef>) {
        if (const auto* id = std::get_if<BodyId>(&value)) builder.AddElement(slot, stored(*id));
        builder.AddOffset(slot + slot_size, child);
    } else if constexpr (reflect::Union<T>) {
        builder.AddElement(slot, static_cast<std::uint8_t>(value.index() + 1));
        builder.AddOffset(slot + slot_size, child);
    } else {
        builder.AddOffset(slot, child);
    }
}

template <reflect::Record T>
Child write_table(Builder& builder, const T& record) {
    std::array<Child, reflect::field_count<T>> children;
    auto child = children.begin();
    reflect::for_each_field<T>([&](const auto& field) { *child++ = write_child(builder, record.*field.member); });

    const flatbuffers::uoffset_t start = builder.StartTable();
    Slot slot = first_slot;
    child = children.begin();
    reflect::for_each_field<T>([&]<class Value>(const reflect::Field<T, Value>& field) {
        const Value* fallback = field.required ? nullptr : &(reflect::defaults<T>().*field.member);
        add_field(builder, slot, record.*field.member, fallback, *child++);
        slot += slots_size<Value>;
    });
    return builder.EndTable(start);
}

/// Reads a scalar or a struct, which need not be aligned.
template <class T>
Check read_inline(const std::uint8_t* bytes, T& out) {
    if constexpr (std::is_same_v<T, bool>) {
        out = *bytes != 0;
    } else {
        std::memcpy(&out, bytes, sizeof(T));
    }
    if constexpr (reflect::Choice<T>) {
        if (stored(out) >= reflect::description<T>.size()) return Fault{"unknown value " + std::to_string(stored(out))};
    } else if constexpr (Struct<T> || std::is_same_v<T, double>) {
        constexpr std::size_t count = Struct<T> ? sizeof(T) / alignof(T) : 1;
        for (const double number : std::bit_cast<std::array<double, count>>(out)) {
            if (!std::isfinite(number)) return Fault{std::isnan(number) ? "must not be NaN" : "must not be infinite"};
        }
    }
    return {};
}

template <reflect::Record T>
Check read_table(const Table& table, T& out);

template <class Item>
Check read_list(const flatbuffers::Vector<flatbuffers::Offset<Table>>& list, std::vector<Item>& out) {
    out.resize(list.size());
    for (flatbuffers::uoffset_t i = 0; i < list.size(); ++i) {
        Check check;
        if constexpr (reflect::Record<Item>) {
            check = read_table(*list.Get(i), out[i]);
        } else {
            check = read_inline(list.Data() + i * sizeof(Item), out[i]);
        }
        if (check) return inside(std::size_t{i}, std::move(check));
    }
    return {};
}

inline Check read_body_ref(const Table& table, Slot slot, BodyRef& out) {
    const auto id = BodyId{table.GetField<std::uint64_t>(slot, 0)};
    const auto* name = table.GetPointer<const flatbuffers::String*>(slot + slot_size);
    const bool named = name != nullptr && name->size() > 0;
    if (named == (id != BodyId::None)) return Fault{"needs either an id or a name"};
    out = named ? BodyRef{name->str()} : BodyRef{id};
    return {};
}

template <reflect::Union T>
Check read_union(const Table& table, Slot slot, T& out) {
    const std::size_t type = table.GetField<std::uint8_t>(slot, 0);
    if (type == 0) return Fault{"is required"};
    // The verifier skips the value of a type that it does not know, so that value must not be touched.
    if (type > std::variant_size_v<T>) return Fault{"unknown type " + std::to_string(type)};
    const auto* value = table.GetPointer<const Table*>(slot + slot_size);
    if (value == nullptr) return Fault{"has a type but no value"};
    reflect::select_member(out, type - 1);
    return std::visit([&](auto& member) { return read_table(*value, member); }, out);
}

template <class T>
Check read_field(const Table& table, Slot slot, bool required, T& out) {
    if (!table.CheckField(slot) && !table.CheckField(slot + slots_size<T> - slot_size)) {
        // Builders leave out a scalar that has its default value, so a missing one proves nothing.
        return required && !Scalar<T> ? Check{Fault{"is required"}} : Check{};
    }
    if constexpr (reflect::Optional<T>) {
        return read_field(table, slot, required, out.emplace());
    } else if constexpr (Scalar<T> || Struct<T>) {
        return read_inline(table.GetAddressOf(slot), out);
    } else if constexpr (std::is_same_v<T, std::string>) {
        out = table.GetPointer<const flatbuffers::String*>(slot)->str();
        return {};
    } else if constexpr (std::is_same_v<T, BodyRef>) {
        return read_body_ref(table, slot, out);
    } else if constexpr (reflect::Union<T>) {
        return read_union(table, slot, out);
    } else if constexpr (reflect::List<T>) {
        return read_list(*table.GetPointer<const flatbuffers::Vector<flatbuffers::Offset<Table>>*>(slot), out);
    } else {
        return read_table(*table.GetPointer<const Table*>(slot), out);
    }
}

/// `table` must have been verified, and `out` must hold its defaults.
template <reflect::Record T>
Check read_table(const Table& table, T& out) {
    Check check;
    Slot slot = first_slot;
    reflect::for_each_field<T>([&]<class Value>(const reflect::Field<T, Value>& field) {
        if (!check) check = inside(field.name, read_field(table, slot, field.required, out.*field.member));
        slot += slots_size<Value>;
    });
    return check;
}

/// Generated tables derive from Table privately, and add no data to it.
template <class Generated>
const Table& as_table(const Generated& table) {
    return reinterpret_cast<const Table&>(table);
}

/// Reads a verified table of the generated type that matches T.
template <reflect::Record T, class Generated>
Result<T> read_record(const Generated& table) {
    T record;
    if (const Check fault = read_table(as_table(table), record)) return fail(fault->message());
    return record;
}

}  // namespace tumble::codec
