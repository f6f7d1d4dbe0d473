#pragma once

// Between the C API's types and Variants. A struct is a dictionary with the names of its fields.

#include <algorithm>
#include <forward_list>
#include <type_traits>

#include <tumble_reflection.h>

#include "sdk/godot/native/variant.hpp"

namespace tumble::godot {

template <typename T>
concept Record = requires(T record) { record.size; };

template <typename T>
    requires std::is_integral_v<T>
Variant to_variant(T number) {
    return Variant(static_cast<std::int64_t>(number));
}

inline Variant to_variant(double number) { return {GDEXTENSION_VARIANT_TYPE_FLOAT, &number}; }
inline Variant to_variant(const char* text) { return Variant(text); }

template <typename... Numbers>
Variant of_floats(GDExtensionVariantType type, Numbers... numbers) {
    std::array floats{static_cast<float>(numbers)...};
    return {type, floats.data()};
}

inline Variant to_variant(const TumbleVec3& v) { return of_floats(GDEXTENSION_VARIANT_TYPE_VECTOR3, v.x, v.y, v.z); }

inline Variant to_variant(const TumbleQuat& q) {
    return of_floats(GDEXTENSION_VARIANT_TYPE_QUATERNION, q.x, q.y, q.z, q.w);
}

template <Record T>
Variant to_variant(T record) {
    Variant dictionary = Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    for_each_field(record, [&](const char* name, const auto& field) { dictionary.set(name, to_variant(field)); });
    return dictionary;
}

/// Reads the arguments of one call, and owns the text that they point to. Null is zero, or a null pointer.
class Reader {
public:
    template <typename T>
        requires std::is_integral_v<T>
    void read(const Variant& from, T& number) {
        number = static_cast<T>(from.as<std::int64_t>(GDEXTENSION_VARIANT_TYPE_INT));
    }

    static void read(const Variant& from, double& number) { number = from.as<double>(GDEXTENSION_VARIANT_TYPE_FLOAT); }

    void read(const Variant& from, const char*& text) {
        text = from.is_null() ? nullptr : texts_.emplace_front(from.utf8()).c_str();
    }

    static void read(const Variant& from, TumbleVec3& vector) {
        const auto [x, y, z] = from.as<std::array<float, 3>>(GDEXTENSION_VARIANT_TYPE_VECTOR3);
        vector = {x, y, z};
    }

    static void read(const Variant& from, decltype(TumbleInput::axes)& axes) {
        std::ranges::copy(from.as<std::array<float, 4>>(GDEXTENSION_VARIANT_TYPE_VECTOR4), axes);
    }

    template <Record T>
    void read(const Variant& from, T& record) {
        record.size = sizeof record;
        for_each_field(record, [&](const char* name, auto& field) { this->read(from.at(name), field); });
    }

private:
    std::forward_list<std::string> texts_;
};

/// The value of a parameter of type T.
template <typename T>
class Argument {
public:
    Argument(Reader& reader, const Variant& from) { reader.read(from, value_); }
    T get() const { return value_; }

private:
    T value_{};
};

template <typename T>
    requires std::is_class_v<T>
class Argument<const T*> {
public:
    Argument(Reader& reader, const Variant& from) : given_(!from.is_null()) { reader.read(from, value_); }
    const T* get() const { return given_ ? &value_ : nullptr; }

private:
    bool given_;
    T value_{};
};

/// A value for the library to fill in.
template <typename T>
T blank() {
    T value{};
    if constexpr (Record<T>) value.size = sizeof value;
    return value;
}

}  // namespace tumble::godot
