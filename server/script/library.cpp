#include "server/script/library.hpp"

#include <array>

#include "server/script/arrays.hpp"
#include "server/script/json.hpp"
#include "server/script/keys.hpp"
#include "server/script/pattern.hpp"
#include "server/script/push.hpp"

namespace tumble::server::lua {
namespace {

constexpr std::string_view library_source =
#include "library.lua.inc"
    ;

constexpr std::string_view geometry_source =
#include "geometry.lua.inc"
    ;

int native_spend(lua_State* state) {
    Sandbox::of(state).spend(static_cast<std::size_t>(std::clamp(luaL_checknumber(state, 1), 0.0, 1e12)));
    return 0;
}

int native_keys(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    push_sorted_keys(state, 1);
    return 1;
}

int native_next(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    lua_settop(state, 2);
    Sandbox::of(state).key_indexes.push_next_key(state, 1, 2);
    if (lua_isnil(state, -1)) return 1;
    lua_pushvalue(state, -1);
    lua_rawget(state, 1);
    return 2;
}

/// Unlike Lua's setmetatable, this ignores __metatable.
int native_set_metatable(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    lua_settop(state, 2);
    KeyIndexes::forget(state, 1);
    lua_setmetatable(state, 1);
    return 1;
}

int native_seed(lua_State* state) {
    Sandbox::of(state).random_state = static_cast<std::uint64_t>(luaL_checkinteger(state, 1));
    return 0;
}

/// Steele, Lea and Flood's SplitMix64, whose whole state is one number to save.
int native_random_bits(lua_State* state) {
    std::uint64_t bits = Sandbox::of(state).random_state += 0x9E37'79B9'7F4A'7C15;
    bits = (bits ^ bits >> 30) * 0xBF58'476D'1CE4'E5B9;
    bits = (bits ^ bits >> 27) * 0x94D0'49BB'1331'11EB;
    lua_pushinteger(state, static_cast<lua_Integer>(bits ^ bits >> 31));
    return 1;
}

int native_encode(lua_State* state) {
    luaL_checkany(state, 1);
    push_text(state, to_json(state, 1));
    return 1;
}

int native_decode(lua_State* state) {
    const std::string_view text = text_at(state, 1);
    Sandbox::of(state).spend(50 + 4 * text.size());
    const auto document = json::Document::parse(std::string(text));
    if (document) {
        push_json(state, document->root());
        return 1;
    }
    lua_pushnil(state);
    push_text(state, document.error().message);
    return 2;
}

int native_array(lua_State* state) {
    if (lua_isnoneornil(state, 1)) {
        lua_settop(state, 0);
        lua_newtable(state);
    }
    luaL_checktype(state, 1, LUA_TTABLE);
    lua_settop(state, 1);
    if (!array_mark(state, 1)) mark_array(state, 1);
    return 1;
}

}  // namespace

void open_library(lua_State* state, std::span<const luaL_Reg> math) {
    constexpr std::array<luaL_Reg, 5> standard{{{LUA_GNAME, luaopen_base},
                                                {LUA_STRLIBNAME, luaopen_string},
                                                {LUA_TABLIBNAME, luaopen_table},
                                                {LUA_MATHLIBNAME, luaopen_math},
                                                {LUA_UTF8LIBNAME, luaopen_utf8}}};
    for (const auto& [name, open] : standard) {
        luaL_requiref(state, name, open, 1);
        lua_pop(state, 1);
    }
    lua_getglobal(state, LUA_MATHLIBNAME);
    for (const auto& [name, function] : math) {
        lua_pushcfunction(state, function);
        lua_setfield(state, -2, name);
    }
    lua_pop(state, 1);
    KeyIndexes::open(state);
    open_array_marks(state);
    constexpr std::array<luaL_Reg, 10> natives{{{"spend", native_spend},
                                                {"keys", native_keys},
                                                {"next", native_next},
                                                {"set_metatable", native_set_metatable},
                                                {"find", find_pattern},
                                                {"seed", native_seed},
                                                {"random_bits", native_random_bits},
                                                {"encode", native_encode},
                                                {"decode", native_decode},
                                                {"array", native_array}}};
    run_prelude(state, library_source, natives);
    run_prelude(state, geometry_source, natives);
    lua_getfield(state, -1, "vector");
    lua_setfield(state, LUA_REGISTRYINDEX, vector_metatable);
    lua_getfield(state, -1, "quat");
    lua_setfield(state, LUA_REGISTRYINDEX, quat_metatable);
    lua_pop(state, 2);
}

}  // namespace tumble::server::lua
