#include "server/script/arrays.hpp"

#include <algorithm>

#include "server/script/sandbox.hpp"

namespace tumble::server::lua {
namespace {

/// Its address is the registry's key of a table with weak keys, which has the mark of each array.
constexpr char array_marks = 0;

}  // namespace

void open_array_marks(lua_State* state) {
    push_weak_keyed_table(state);
    lua_rawsetp(state, LUA_REGISTRYINDEX, &array_marks);
}

void mark_array(lua_State* state, int table, std::size_t nullable) {
    table = lua_absindex(state, table);
    lua_rawgetp(state, LUA_REGISTRYINDEX, &array_marks);
    lua_pushvalue(state, table);
    lua_pushinteger(state, static_cast<lua_Integer>(nullable));
    lua_rawset(state, -3);
    lua_pop(state, 1);
}

std::optional<std::size_t> array_mark(lua_State* state, int table) {
    table = lua_absindex(state, table);
    lua_rawgetp(state, LUA_REGISTRYINDEX, &array_marks);
    lua_pushvalue(state, table);
    std::optional<std::size_t> nullable;
    if (lua_rawget(state, -2) != LUA_TNIL) nullable = static_cast<std::size_t>(lua_tointeger(state, -1));
    lua_pop(state, 2);
    return nullable;
}

std::optional<std::size_t> array_length(lua_State* state, int table) {
    table = lua_absindex(state, table);
    const std::optional<std::size_t> mark = array_mark(state, table);
    const std::size_t nullable = mark.value_or(0);
    // The places that are filled or may be nil, and the last of them.
    std::size_t places = nullable, length = nullable;
    for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) {
        if (lua_isinteger(state, -2) == 0 || lua_tointeger(state, -2) < 1) {
            lua_pop(state, 2);
            return {};
        }
        const auto place = static_cast<std::size_t>(lua_tointeger(state, -2));
        if (place > nullable) ++places;
        length = std::max(length, place);
    }
    if (places != length || (length == 0 && !mark)) return {};
    return length;
}

}  // namespace tumble::server::lua
