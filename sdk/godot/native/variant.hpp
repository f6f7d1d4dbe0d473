#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <gdextension_interface.h>

namespace tumble::godot {

inline GDExtensionInterfaceGetProcAddress get_proc_address = nullptr;

/// One of Godot's functions, which is looked up at its first use.
#define GODOT(Type, name)                                                                                 \
    ([] {                                                                                                 \
        static const auto loaded = reinterpret_cast<GDExtensionInterface##Type>(get_proc_address(#name)); \
        return loaded;                                                                                    \
    }())

/// A String or a StringName, each of which is one pointer.
template <GDExtensionVariantType type>
class Text {
public:
    explicit Text(const char* utf8) {
        if constexpr (type == GDEXTENSION_VARIANT_TYPE_STRING) {
            GODOT(StringNewWithUtf8Chars, string_new_with_utf8_chars)(get(), utf8);
        } else {
            GODOT(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)(get(), utf8);
        }
    }
    Text(const Text&) = delete;
    Text& operator=(const Text&) = delete;
    ~Text() { GODOT(VariantGetPtrDestructor, variant_get_ptr_destructor)(type)(get()); }

    void* get() { return &opaque_; }

private:
    void* opaque_ = nullptr;
};

using String = Text<GDEXTENSION_VARIANT_TYPE_STRING>;
using StringName = Text<GDEXTENSION_VARIANT_TYPE_STRING_NAME>;

/// Owns a Variant of a single-precision Godot. All zeros is null, and its bytes may be moved.
class Variant {
public:
    Variant() = default;
    Variant(Variant&& other) noexcept : opaque_(std::exchange(other.opaque_, {})) {}
    ~Variant() { GODOT(VariantDestroy, variant_destroy)(this); }

    /// `value` has the layout that Godot gives to `type`.
    Variant(GDExtensionVariantType type, void* value) {
        GODOT(GetVariantFromTypeConstructor, get_variant_from_type_constructor)(type)(this, value);
    }
    explicit Variant(const char* utf8) : Variant(GDEXTENSION_VARIANT_TYPE_STRING, String(utf8).get()) {}
    explicit Variant(std::int64_t number) : Variant(GDEXTENSION_VARIANT_TYPE_INT, &number) {}

    static Variant empty(GDExtensionVariantType type) {
        Variant made;
        GDExtensionCallError error{};
        GODOT(VariantConstruct, variant_construct)(type, &made, nullptr, 0, &error);
        return made;
    }

    GDExtensionVariantType type() const { return GODOT(VariantGetType, variant_get_type)(this); }
    bool is_null() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }

    /// Null gives zero.
    template <typename Layout>
    Layout as(GDExtensionVariantType wanted) const {
        Layout value{};
        const auto convert = GODOT(GetVariantToTypeConstructor, get_variant_to_type_constructor)(wanted);
        convert(&value, const_cast<Variant*>(this));
        return value;
    }

    std::string utf8() const {
        String text("");
        GODOT(VariantStringify, variant_stringify)(this, text.get());
        const auto write = GODOT(StringToUtf8Chars, string_to_utf8_chars);
        std::string bytes(static_cast<std::size_t>(write(text.get(), nullptr, 0)), '\0');
        write(text.get(), bytes.data(), static_cast<GDExtensionInt>(bytes.size()));
        return bytes;
    }

    /// Null if this is not a dictionary with that key.
    Variant at(const char* name) const {
        const Variant key(name);
        Variant value;
        GDExtensionBool found = 0;
        GODOT(VariantGetKeyed, variant_get_keyed)(this, &key, &value, &found);
        return found != 0 ? std::move(value) : Variant();
    }

    void set(const char* name, const Variant& value) {
        const Variant key(name);
        GDExtensionBool valid = 0;
        GODOT(VariantSetKeyed, variant_set_keyed)(this, &key, &value, &valid);
    }

    /// Calls an array's method `append`, whose name the caller keeps since making one is slow.
    void append(StringName& method, const Variant& item) {
        const void* argument = &item;
        Variant ignored;
        GDExtensionCallError error{};
        GODOT(VariantCall, variant_call)(this, method.get(), &argument, 1, &ignored, &error);
    }

private:
    std::array<std::uint64_t, 3> opaque_{};
};

}  // namespace tumble::godot
