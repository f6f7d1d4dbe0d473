#pragma once

#include "protocol/message/reflect.hpp"
#include "protocol/message/values.hpp"
#include "server/script/sandbox.hpp"

// Pushes C++ values as Lua values. A script sees a message in the form of its JSON, but with the defaults filled in.
namespace tumble::server::lua {

// The keys of two metatables in Lua's registry.
inline constexpr const char* vector_metatable = "tumble.vector";
inline constexpr const char* quat_metatable = "tumble.quat";

template <class T>
void push(lua_State* state, const T& value);

/// Sets a key of the table at the top of the stack.
template <class T>
void set_key(lua_State* state, std::string_view key, const T& value) {
    push_text(state, key);
    push(state, value);
    lua_rawset(state, -3);
}

template <reflect::Union T>
void set_member(lua_State* state, const T& value);

template <reflect::Record T>
void set_fields(lua_State* state, const T& record) {
    reflect::for_each_field<T>([&](const auto& field) {
        if (field.name != "type") set_key(state, field.name, record.*field.member);
    });
    if constexpr (reflect::has_type<T>) set_member(state, record.type);
}

template <reflect::Union T>
void set_member(lua_State* state, const T& value) {
    set_key(state, "type", reflect::member_names<T>[value.index()]);
    std::visit([&](const auto& member) { set_fields(state, member); }, value);
}

template <class T>
void push_list(lua_State* state, const T& list) {
    using Item = typename T::value_type;
    if constexpr (reflect::Tuple<Item> || reflect::List<Item> || std::is_same_v<T, SharedList<std::uint32_t>>) {
        // A shape's points are given only as a count. Otherwise one client's mesh could take all of a script's memory.
        lua_pushinteger(state, static_cast<lua_Integer>(list.size()));
    } else {
        lua_createtable(state, static_cast<int>(list.size()), 0);
        lua_Integer index = 0;
        for (const Item& item : list) {
            push(state, item);
            lua_rawseti(state, -2, ++index);
        }
    }
}

template <class T>
void push(lua_State* state, const T& value) {
    if constexpr (reflect::Record<T> || reflect::Union<T>) {
        luaL_checkstack(state, 8, nullptr);
        lua_createtable(state, 0, 8);
        if constexpr (reflect::Record<T>) set_fields(state, value);
        if constexpr (reflect::Union<T>) set_member(state, value);
    } else if constexpr (reflect::Reference<T>) {
        std::visit([&](const auto& member) { push(state, member); }, value);
    } else if constexpr (reflect::Optional<T>) {
        value ? push(state, *value) : lua_pushnil(state);
    } else if constexpr (reflect::List<T> || reflect::Tuple<T>) {
        push_list(state, value);
    } else if constexpr (std::is_same_v<T, Vec3>) {
        push_list(state, std::array{value.x, value.y, value.z});
        luaL_setmetatable(state, vector_metatable);
    } else if constexpr (std::is_same_v<T, Quat>) {
        push_list(state, std::array{value.x, value.y, value.z, value.w});
        luaL_setmetatable(state, quat_metatable);
    } else if constexpr (reflect::Choice<T>) {
        push_text(state, reflect::description<T>[static_cast<std::size_t>(value)]);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        // No client's valid text is longer than this. Cutting keeps an invalid one from taking a script over a limit.
        push_text(state, std::string_view(value).substr(0, max_custom_bytes));
    } else if constexpr (std::is_same_v<T, bool>) {
        lua_pushboolean(state, value);
    } else if constexpr (std::is_floating_point_v<T>) {
        lua_pushnumber(state, value);
    } else {
        // BodyId::None, JointId::None and PlayerId::Server become nil.
        const bool is_null_id = std::is_enum_v<T> && value == T{};
        is_null_id ? lua_pushnil(state) : lua_pushinteger(state, static_cast<lua_Integer>(value));
    }
}

}  // namespace tumble::server::lua
