#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include <flatbuffers/flatbuffers.h>

#include "protocol/message/command.hpp"
#include "protocol/message/fault.hpp"
#include "protocol/message/reflect.hpp"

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
concept Struct = std::is_same_v<T, Vec3> || std::is_same_v<T, Quat> || reflect::Tuple<T>;

/// The bytes that a field takes in the vtable. A union has two slots, type and value, and so has a reference, id and
/// name.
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

/// A vector cannot hold vectors, so each row lies in a table of its own, as its only field.
template <reflect::List T>
Child write_table(Builder& builder, const T& row) {
    const Child values = builder.CreateVector(row).Union();
    const flatbuffers::uoffset_t start = builder.StartTable();
    builder.AddOffset(first_slot, values);
    return builder.EndTable(start);
}

/// Writes the part of a value that lies outside its table, if any.
template <class T>
Child write_child(Builder& builder, const T& value) {
    if constexpr (reflect::Record<T>) {
        return write_table(builder, value);
    } else if constexpr (std::is_same_v<T, std::optional<std::string>>) {
        return value ? builder.CreateString(*value).Union() : Child{};
    } else if constexpr (reflect::Optional<T>) {
        return value ? write_child(builder, *value) : Child{};
    } else if constexpr (reflect::is_instance<T, std::variant>) {
        return std::visit([&](const auto& member) { return write_child(builder, member); }, value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        return value.empty() ? Child{} : builder.CreateString(value).Union();
    } else if constexpr (reflect::List<T>) {
        using Item = typename T::value_type;
        if constexpr (reflect::Record<Item> || reflect::List<Item>) {
            // Used as a stack, since lists nest. It keeps its memory between calls, so writing allocates nothing.
            thread_local std::vector<Child> items;
            const std::size_t first = items.size();
            for (const Item& item : value) items.push_back(write_table(builder, item));
            const Child list = builder.CreateVector(items.data() + first, value.size()).Union();
            items.resize(first);
            return list;
        } else if constexpr (std::is_same_v<Item, std::string>) {
            return builder.CreateVectorOfStrings(value).Union();
        } else {
            return builder.CreateVectorOfStructs(value.data(), value.size()).Union();
        }
    } else {
        return {};
    }
}

/// Adds a field to the open table, unless it equals `fallback`. A null `fallback` means no default.
template <class T>
void add_field(Builder& builder, Slot slot, const T& value, const T* fallback, Child child) {
    if constexpr (reflect::Optional<T>) {
        if (value) add_field<typename T::value_type>(builder, slot, *value, nullptr, child);
    } else if constexpr (Scalar<T>) {
        if (!fallback || value != *fallback) builder.AddElement(slot, stored(value));
    } else if constexpr (Struct<T>) {
        // A schema cannot state a struct's default, so a struct is left out only if its default is T{}.
        if (!fallback || value != *fallback || value != T{}) builder.AddStruct(slot, &value);
    } else if constexpr (reflect::Reference<T>) {
        if (const auto* id = std::get_if<0>(&value)) builder.AddElement(slot, stored(*id));
        builder.AddOffset(slot + slot_size, child);
    } else if constexpr (reflect::Union<T>) {
        if (!child.IsNull()) builder.AddElement(slot, static_cast<std::uint8_t>(value.index() + 1));
        builder.AddOffset(slot + slot_size, child);
    } else {
        builder.AddOffset(slot, child);
    }
}

/// Whether to leave out a union or a list: it is not required, and has its default value.
template <class T, class Value>
bool is_absent(const reflect::Field<T, Value>& field, const T& record) {
    if constexpr (reflect::Union<Value> && std::equality_comparable<T>) {
        return !field.required && record.*field.member == reflect::defaults<T>().*field.member;
    } else if constexpr (reflect::List<Value>) {
        return !field.required && (record.*field.member).size() == 0;
    } else {
        return false;
    }
}

template <reflect::Record T>
Child write_table(Builder& builder, const T& record) {
    std::array<Child, reflect::field_count<T>> children;
    auto child = children.begin();
    reflect::for_each_field<T>([&](const auto& field) {
        *child++ = is_absent(field, record) ? Child{} : write_child(builder, record.*field.member);
    });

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

template <Struct T>
auto first_number(const T& numbers) {
    if constexpr (reflect::Tuple<T>) {
        return numbers[0];
    } else {
        return numbers.x;
    }
}

/// Reads a scalar or a struct, which need not be aligned.
template <class T>
Check read_inline(const std::uint8_t* bytes, T& out) {
    if constexpr (std::is_same_v<T, bool>) {
        out = *bytes != 0;
    } else if constexpr (std::is_same_v<T, Axes>) {
        out = {bytes[0] != 0, bytes[1] != 0, bytes[2] != 0};
    } else {
        std::memcpy(&out, bytes, sizeof(T));
    }
    if constexpr (reflect::Choice<T>) {
        if (stored(out) >= reflect::description<T>.size()) return Fault{"unknown value " + std::to_string(stored(out))};
    } else if constexpr (std::is_floating_point_v<T>) {
        if (!std::isfinite(out)) return Fault{std::isnan(out) ? "must not be NaN" : "must not be infinite"};
    } else if constexpr (Struct<T>) {
        using Number = decltype(first_number(out));
        for (std::size_t offset = 0; offset < sizeof(T); offset += sizeof(Number)) {
            Number number{};
            if (Check fault = read_inline(bytes + offset, number)) return fault;
        }
    }
    return {};
}

/// How many more bytes of lists and strings may be read. Many offsets can point at one list, so without a budget a
/// small message could grow without bound.
struct ReadBudget {
    std::size_t bytes = std::numeric_limits<std::size_t>::max();

    Check spend(std::size_t amount) {
        if (amount > bytes) return Fault{"is used more often than the size of the message allows"};
        bytes -= amount;
        return {};
    }
};

template <reflect::Record T>
Check read_table(const Table& table, T& out, ReadBudget& budget);

template <class T>
Check read_field(const Table& table, Slot slot, bool required, T& out, ReadBudget& budget);

template <reflect::List T>
Check read_list(const flatbuffers::Vector<flatbuffers::Offset<Table>>& list, T& out, ReadBudget& budget) {
    using Item = typename T::value_type;
    constexpr bool flat = !reflect::Record<Item> && !reflect::List<Item> && !std::is_same_v<Item, std::string>;
    if (Check fault = budget.spend(list.size() * (flat ? sizeof(Item) : sizeof(Child)))) return fault;
    if constexpr (std::is_same_v<T, std::vector<std::uint8_t>>) {
        out.assign(list.Data(), list.Data() + list.size());
        return {};
    }
    std::vector<Item> items(list.size());
    for (flatbuffers::uoffset_t i = 0; i < list.size(); ++i) {
        Check check;
        if constexpr (std::is_same_v<Item, std::string>) {
            const auto& text = *reinterpret_cast<const flatbuffers::String*>(list.Get(i));
            check = budget.spend(text.size());
            if (!check) items[i] = text.str();
        } else if constexpr (flat) {
            check = read_inline(list.Data() + i * sizeof(Item), items[i]);
        } else if constexpr (reflect::List<Item>) {
            check = read_field(*list.Get(i), first_slot, false, items[i], budget);
        } else {
            check = read_table(*list.Get(i), items[i], budget);
        }
        if (check) return inside(std::size_t{i}, std::move(check));
    }
    out = std::move(items);
    return {};
}

template <class Id>
Check read_reference(const Table& table, Slot slot, std::variant<Id, std::string>& out) {
    const auto id = Id{table.GetField<std::uint64_t>(slot, 0)};
    const auto* name = table.GetPointer<const flatbuffers::String*>(slot + slot_size);
    const bool named = name != nullptr && name->size() > 0;
    if (named == (id != Id::None)) return Fault{"needs either an id or a name"};
    named ? out = name->str() : out = id;
    return {};
}

template <reflect::Union T>
Check read_union(const Table& table, Slot slot, T& out, ReadBudget& budget) {
    const std::size_t type = table.GetField<std::uint8_t>(slot, 0);
    if (type == 0) return Fault{"is required"};
    // The verifier skips the value of a type that it does not know, so that value must not be touched.
    if (type > std::variant_size_v<T>) return Fault{"unknown type " + std::to_string(type)};
    const auto* value = table.GetPointer<const Table*>(slot + slot_size);
    if (value == nullptr) return Fault{"has a type but no value"};
    reflect::select_member(out, type - 1);
    return std::visit([&](auto& member) { return read_table(*value, member, budget); }, out);
}

template <class T>
Check read_field(const Table& table, Slot slot, bool required, T& out, ReadBudget& budget) {
    if (!table.CheckField(slot) && !table.CheckField(slot + slots_size<T> - slot_size)) {
        // Builders leave out a scalar that has its default value, so a missing one proves nothing.
        return required && !Scalar<T> ? Check{Fault{"is required"}} : Check{};
    }
    if constexpr (reflect::Optional<T>) {
        return read_field(table, slot, required, out.emplace(), budget);
    } else if constexpr (Scalar<T> || Struct<T>) {
        return read_inline(table.GetAddressOf(slot), out);
    } else if constexpr (std::is_same_v<T, std::string>) {
        out = table.GetPointer<const flatbuffers::String*>(slot)->str();
        return budget.spend(out.size());
    } else if constexpr (reflect::Reference<T>) {
        return read_reference(table, slot, out);
    } else if constexpr (reflect::Union<T>) {
        return read_union(table, slot, out, budget);
    } else if constexpr (reflect::List<T>) {
        return read_list(*table.GetPointer<const flatbuffers::Vector<flatbuffers::Offset<Table>>*>(slot), out, budget);
    } else {
        return read_table(*table.GetPointer<const Table*>(slot), out, budget);
    }
}

/// `table` must have been verified, and `out` must hold its defaults.
template <reflect::Record T>
Check read_table(const Table& table, T& out, ReadBudget& budget) {
    Check check;
    Slot slot = first_slot;
    reflect::for_each_field<T>([&]<class Value>(const reflect::Field<T, Value>& field) {
        if (!check) check = inside(field.name, read_field(table, slot, field.required, out.*field.member, budget));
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
Result<T> read_record(const Generated& table, ReadBudget budget = {}) {
    T record;
    if (const Check fault = read_table(as_table(table), record, budget)) return fail(fault->message());
    return record;
}

}  // namespace tumble::codec
