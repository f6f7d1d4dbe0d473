#include "server/script/key_indexes.hpp"

#include "server/script/sandbox.hpp"

namespace tumble::server::lua {
namespace {

/// In the registry, a table with weak keys. For each large table that `next` was given it holds the count of scans so
/// far, or the key list once there is an index.
constexpr const char* tracked_tables = "tumble.tracked";

/// In the registry, the metatable that an indexed table is lent if it has none of its own.
constexpr const char* lent_metatable = "tumble.lent";

/// A table with fewer keys is always scanned.
constexpr int min_indexed_keys = 16;

/// An index costs as much as several scans, so a script that only asks whether a table is empty does not get one.
constexpr lua_Integer scans_before_index = 3;

/// An index is dropped once this many keys are added with no `next` between them, so that filling a table stays cheap.
constexpr int max_unused_additions = 64;

// In instructions.
constexpr std::size_t index_addition_cost = 16;
constexpr std::size_t index_lookup_cost = 8;

/// Pushes what is tracked of the table, and returns its type.
int push_tracked(lua_State* state, int table) {
    lua_getfield(state, LUA_REGISTRYINDEX, tracked_tables);
    lua_pushvalue(state, table);
    const int type = lua_rawget(state, -2);
    lua_remove(state, -2);
    return type;
}

/// Pops what is to be tracked of the table.
void set_tracked(lua_State* state, int table) {
    lua_getfield(state, LUA_REGISTRYINDEX, tracked_tables);
    lua_pushvalue(state, table);
    lua_pushvalue(state, -3);
    lua_rawset(state, -3);
    lua_pop(state, 2);
}

bool is_lent(lua_State* state, int metatable) {
    metatable = lua_absindex(state, metatable);
    lua_getfield(state, LUA_REGISTRYINDEX, lent_metatable);
    const bool lent = lua_rawequal(state, metatable, -1) != 0;
    lua_pop(state, 1);
    return lent;
}

/// Makes every new key of the table pass through raw_set(). A table with a __newindex of its own gets keys in no other
/// way already. Any other metatable is the table's private copy, which `setmetatable` made.
void watch(lua_State* state, int table) {
    const int top = lua_gettop(state);
    if (lua_getmetatable(state, table) == 0) {
        lua_getfield(state, LUA_REGISTRYINDEX, lent_metatable);
        lua_setmetatable(state, table);
    } else if (lua_getfield(state, -1, "__newindex") == LUA_TNIL) {
        lua_pushcfunction(state, KeyIndexes::raw_set);
        lua_setfield(state, top + 1, "__newindex");
    }
    lua_settop(state, top);
}

void unwatch(lua_State* state, int table) {
    const int top = lua_gettop(state);
    if (lua_getmetatable(state, table) == 0) return;
    if (is_lent(state, -1)) {
        lua_pushnil(state);
        lua_setmetatable(state, table);
    } else if (lua_getfield(state, -1, "__newindex"); lua_tocfunction(state, -1) == KeyIndexes::raw_set) {
        lua_pushnil(state);
        lua_setfield(state, top + 1, "__newindex");
    }
    lua_settop(state, top);
}

}  // namespace

void KeyIndexes::open(lua_State* state) {
    push_weak_keyed_table(state);
    lua_setfield(state, LUA_REGISTRYINDEX, tracked_tables);

    lua_newtable(state);
    lua_pushcfunction(state, raw_set);
    lua_setfield(state, -2, "__newindex");
    lua_setfield(state, LUA_REGISTRYINDEX, lent_metatable);

    // The script's `rawset` is a function of its own, so that unwatch() leaves it where a script made it a __newindex.
    lua_register(state, "rawset", [](lua_State* caller) { return raw_set(caller); });
    lua_register(state, "getmetatable", get_metatable);
}

void KeyIndexes::push_next_key(lua_State* state, int table, int after) {
    if (push_tracked(state, table) != LUA_TTABLE) {
        const lua_Integer scans = lua_tointeger(state, -1);
        lua_pop(state, 1);
        if (scans < scans_before_index) {
            if (scan_for_next_key(state, table, after) < min_indexed_keys) return;
            in_use_ = true;
            lua_pushinteger(state, scans + 1);
            return set_tracked(state, table);
        }
        build(state, table);
    }
    const int list = lua_gettop(state);
    Index& index = index_of(state, list);
    index.additions = 0;
    for (auto entry = index.places.upper_bound(sort_key_of(state, after)); entry != index.places.end();) {
        Sandbox::of(state).spend(index_lookup_cost);
        lua_rawgeti(state, list, entry->second);
        lua_pushvalue(state, -1);
        const bool present = lua_rawget(state, table) != LUA_TNIL;
        lua_pop(state, 1);
        if (present) return lua_remove(state, list);
        lua_pushnil(state);
        lua_rawseti(state, list, entry->second);
        entry = index.places.erase(entry);
        lua_pop(state, 1);
    }
    lua_pushnil(state);
    lua_remove(state, list);
}

KeyIndexes::Index& KeyIndexes::index_of(lua_State* state, int list) {
    lua_rawgeti(state, list, 0);
    Index& index = indexes_[static_cast<std::size_t>(lua_tointeger(state, -1))];
    lua_pop(state, 1);
    return index;
}

void KeyIndexes::build(lua_State* state, int table) {
    lua_newtable(state);
    const int list = lua_gettop(state);
    lua_pushinteger(state, static_cast<lua_Integer>(indexes_.size()));
    lua_rawseti(state, list, 0);
    Index& index = indexes_.emplace_back();
    for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) add(state, index, list, list + 1);
    lua_pushvalue(state, list);
    set_tracked(state, table);
    watch(state, table);
}

void KeyIndexes::add(lua_State* state, Index& index, int list, int key) {
    Sandbox::of(state).spend(index_addition_cost);
    if (!index.places.try_emplace(sort_key_of(state, key), index.last_place + 1).second) return;
    // A table keeps a float key that is a whole number as an integer.
    int is_whole = 0;
    const lua_Integer whole = lua_type(state, key) == LUA_TNUMBER ? lua_tointegerx(state, key, &is_whole) : 0;
    is_whole != 0 ? lua_pushinteger(state, whole) : lua_pushvalue(state, key);
    lua_rawseti(state, list, ++index.last_place);
}

int KeyIndexes::raw_set(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    luaL_checkany(state, 2);
    luaL_checkany(state, 3);
    lua_settop(state, 3);
    lua_pushvalue(state, 2);
    lua_insert(state, 3);
    lua_rawset(state, 1);
    KeyIndexes& self = Sandbox::of(state).key_indexes;
    if (self.in_use_ && push_tracked(state, 1) == LUA_TTABLE) {
        Index& index = self.index_of(state, 3);
        ++index.additions > max_unused_additions ? forget(state, 1) : add(state, index, 3, 2);
    }
    lua_settop(state, 1);
    return 1;
}

int KeyIndexes::get_metatable(lua_State* state) {
    luaL_checkany(state, 1);
    if (lua_getmetatable(state, 1) == 0 || is_lent(state, -1)) {
        lua_pushnil(state);
    } else {
        luaL_getmetafield(state, 1, "__metatable");
    }
    return 1;
}

void KeyIndexes::forget(lua_State* state, int table) {
    if (!Sandbox::of(state).key_indexes.in_use_) return;
    if (push_tracked(state, table) != LUA_TNIL) {
        unwatch(state, table);
        lua_pushnil(state);
        set_tracked(state, table);
    }
    lua_pop(state, 1);
}

void KeyIndexes::clear(lua_State* state) {
    if (!in_use_) return;
    lua_getfield(state, LUA_REGISTRYINDEX, tracked_tables);
    const int tracked = lua_gettop(state);
    for (lua_pushnil(state); lua_next(state, tracked) != 0; lua_pop(state, 1)) forget(state, tracked + 1);
    lua_pop(state, 1);
    indexes_.clear();
    in_use_ = false;
}

}  // namespace tumble::server::lua
