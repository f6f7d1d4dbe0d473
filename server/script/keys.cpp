#include "server/script/keys.hpp"

#include <algorithm>
#include <vector>

#include "server/script/sandbox.hpp"

namespace tumble::server::lua {

SortKey sort_key_of(lua_State* state, int key) {
    switch (lua_type(state, key)) {
        case LUA_TNIL: return {0, 0, {}};
        case LUA_TNUMBER:
            if (lua_isinteger(state, key) != 0) return {1, static_cast<long double>(lua_tointeger(state, key)), {}};
            return {1, lua_tonumber(state, key), {}};
        case LUA_TSTRING: return {2, 0, text_at(state, key)};
        case LUA_TBOOLEAN: return {3, lua_toboolean(state, key) != 0 ? 1.0L : 0.0L, {}};
        default: return {4, static_cast<long double>(reinterpret_cast<std::uintptr_t>(lua_topointer(state, key))), {}};
    }
}

int push_sorted_keys(lua_State* state, int table) {
    table = lua_absindex(state, table);
    std::vector<std::pair<SortKey, int>> keys;
    lua_newtable(state);
    const int found = lua_gettop(state);
    for (lua_pushnil(state); lua_next(state, table) != 0;) {
        Sandbox::of(state).spend(20);
        lua_copy(state, -2, -1);
        keys.emplace_back(sort_key_of(state, -1), static_cast<int>(keys.size()) + 1);
        lua_rawseti(state, found, keys.back().second);
    }
    std::ranges::sort(keys);
    lua_createtable(state, static_cast<int>(keys.size()), 0);
    int count = 0;
    for (const auto& [sort_key, index] : keys) {
        lua_rawgeti(state, found, index);
        lua_rawseti(state, -2, ++count);
    }
    lua_remove(state, found);
    return count;
}

int scan_for_next_key(lua_State* state, int table, int after) {
    const SortKey previous = sort_key_of(state, after);
    std::optional<SortKey> smallest;
    lua_pushnil(state);
    const int best = lua_gettop(state);
    int count = 0;
    for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1), ++count) {
        Sandbox::of(state).spend(4);
        if (const SortKey sort_key = sort_key_of(state, -2);
            sort_key > previous && (!smallest || sort_key < *smallest)) {
            smallest = sort_key;
            lua_copy(state, -2, best);
        }
    }
    return count;
}

}  // namespace tumble::server::lua
