#pragma once

// The codec finds a field by its place in the description, so the descriptions must equal the schemas.

#include <set>

#include <flatbuffers/idl.h>
#include <flatbuffers/util.h>
#include <gtest/gtest.h>

#include "protocol/codec/table.hpp"
#include "protocol/message/descriptions.hpp"

namespace tumble {

using flatbuffers::BaseType;

inline std::string pascal_case(std::string_view name) {
    return flatbuffers::ConvertCase(std::string(name), flatbuffers::Case::kUpperCamel);
}

template <class T>
constexpr BaseType scalar_type() {
    using Stored = decltype(codec::stored(T{}));
    if (std::is_same_v<T, bool>) return flatbuffers::BASE_TYPE_BOOL;
    if (std::is_same_v<T, double>) return flatbuffers::BASE_TYPE_DOUBLE;
    if (std::is_same_v<T, float>) return flatbuffers::BASE_TYPE_FLOAT;
    if (std::is_same_v<Stored, std::uint8_t>) return flatbuffers::BASE_TYPE_UCHAR;
    if (std::is_same_v<Stored, std::uint32_t>) return flatbuffers::BASE_TYPE_UINT;
    return std::is_same_v<Stored, std::uint64_t> ? flatbuffers::BASE_TYPE_ULONG : flatbuffers::BASE_TYPE_NONE;
}

template <class T>
void expect_type(const flatbuffers::Type& type);

template <class T>
void expect_default(const flatbuffers::FieldDef& field, const T& value) {
    if constexpr (reflect::Optional<T>) {
        EXPECT_EQ(field.IsScalarOptional(), codec::Scalar<typename T::value_type>);
    } else if constexpr (codec::Scalar<T>) {
        EXPECT_FALSE(field.IsScalarOptional());
        EXPECT_EQ(std::stod(field.value.constant), static_cast<double>(codec::stored(value)));
    }
}

template <reflect::Record T>
void expect_table(const flatbuffers::StructDef& table) {
    EXPECT_EQ(table.name, pascal_case(reflect::description<T>.name));
    // A compound holds shapes, so a table can be met again within itself.
    static std::set<const flatbuffers::StructDef*> open;
    if (!open.insert(&table).second) return;
    std::size_t index = 0;
    reflect::for_each_field<T>([&]<class Value>(const reflect::Field<T, Value>& described) {
        const std::string name(described.name);
        SCOPED_TRACE(table.name + '.' + name);
        if constexpr (reflect::Reference<Value> || std::is_same_v<Value, std::optional<BodyRef>>) {
            expect_type<BodyId>(table.fields.vec.at(index)->value.type);
            EXPECT_EQ(table.fields.vec.at(index++)->name, name);
            expect_type<std::string>(table.fields.vec.at(index)->value.type);
            EXPECT_EQ(table.fields.vec.at(index++)->name, name + "_name");
        } else {
            if (reflect::Union<Value>) ++index;  // Its type.
            const flatbuffers::FieldDef& field = *table.fields.vec.at(index++);
            EXPECT_EQ(field.name, name);
            expect_type<Value>(field.value.type);
            expect_default(field, reflect::defaults<T>().*described.member);
        }
    });
    EXPECT_EQ(index, table.fields.vec.size()) << table.name;
    open.erase(&table);
}

template <class... Members>
void expect_union(const flatbuffers::EnumDef& members, std::type_identity<std::variant<Members...>> /*variant*/) {
    ASSERT_EQ(members.size(), sizeof...(Members) + 1);
    int number = 0;
    (expect_type<Members>(members.ReverseLookup(++number)->union_type), ...);
}

template <reflect::Choice T>
void expect_enum(const flatbuffers::EnumDef& values) {
    ASSERT_EQ(values.size(), reflect::description<T>.size());
    int number = 0;
    for (const auto name : reflect::description<T>) EXPECT_EQ(values.ReverseLookup(number++)->name, pascal_case(name));
}

template <class T>
void expect_type(const flatbuffers::Type& type) {
    if constexpr (reflect::Optional<T>) {
        expect_type<typename T::value_type>(type);
    } else if constexpr (reflect::Record<T>) {
        ASSERT_TRUE(type.struct_def && !type.struct_def->fixed);
        expect_table<T>(*type.struct_def);
    } else if constexpr (reflect::Union<T>) {
        ASSERT_EQ(type.base_type, flatbuffers::BASE_TYPE_UNION);
        expect_union(*type.enum_def, std::type_identity<T>{});
    } else if constexpr (reflect::List<T>) {
        ASSERT_EQ(type.base_type, flatbuffers::BASE_TYPE_VECTOR);
        const bool rows = reflect::List<typename T::value_type>;
        expect_type<typename T::value_type>(rows ? type.struct_def->fields.vec.at(0)->value.type : type.VectorType());
    } else if constexpr (reflect::Tuple<T>) {
        ASSERT_TRUE(flatbuffers::IsStruct(type));
        EXPECT_EQ(type.struct_def->bytesize, sizeof(T));
        for (const auto* number : type.struct_def->fields.vec) expect_type<typename T::value_type>(number->value.type);
    } else if constexpr (codec::Struct<T>) {
        ASSERT_TRUE(flatbuffers::IsStruct(type));
        EXPECT_EQ(type.struct_def->name, (std::is_same_v<T, Vec3> ? "Vec3" : "Quat"));
        EXPECT_EQ(type.struct_def->bytesize, sizeof(T));
    } else if constexpr (std::is_same_v<T, std::string>) {
        EXPECT_EQ(type.base_type, flatbuffers::BASE_TYPE_STRING);
    } else {
        ASSERT_EQ(type.base_type, scalar_type<T>());
        ASSERT_EQ(type.enum_def != nullptr, reflect::Choice<T>);
        if constexpr (reflect::Choice<T>) expect_enum<T>(*type.enum_def);
    }
}

class Schema : public testing::Test {
protected:
    void SetUp() override {
        std::array<const char*, 2> folders{SCHEMA_FOLDER, nullptr};
        const char* all = R"(include "storage.fbs";)";
        ASSERT_TRUE(parser_.Parse(all, folders.data(), "all.fbs")) << parser_.error_;
    }

    const flatbuffers::StructDef& table(const std::string& name) {
        return *parser_.LookupStruct("tumble.wire." + name);
    }

private:
    flatbuffers::Parser parser_;
};

}  // namespace tumble
