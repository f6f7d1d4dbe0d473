#pragma once

#include <deque>
#include <map>

#include "server/script/keys.hpp"

namespace tumble::server::lua {

/// Lets `next` find a key without reading the whole table.
///
/// A large table that `next` is given repeatedly gets a sorted index of its keys, which lasts until the script's call
/// ends. The index learns of new keys through a __newindex metamethod that the script cannot see, and through
/// raw_set(). A removed key leaves the index when it is next met.
class KeyIndexes {
public:
    /// Replaces the globals `rawset` and `getmetatable`. Call it once, before the script runs.
    static void open(lua_State* state);

    /// Pushes the key that scan_for_next_key() would.
    void push_next_key(lua_State* state, int table, int after);

    /// The script's `rawset`. Its arguments are a table, a key and a value.
    static int raw_set(lua_State* state);
    /// The script's `getmetatable`.
    static int get_metatable(lua_State* state);

    /// Drops the table's index, if it has one. Call it before the table's metatable changes.
    static void forget(lua_State* state, int table);
    /// Drops every index. It allocates nothing, so it raises no error.
    void clear(lua_State* state);

private:
    struct Index {
        /// Each key's place in the table's key list: a Lua array that also keeps the keys' texts alive.
        std::map<SortKey, lua_Integer> places;
        lua_Integer last_place = 0;
        int additions = 0;  ///< Keys added since `next` last used the index.
    };

    /// `list` is the stack index of a key list, whose item 0 is the number of its index.
    Index& index_of(lua_State* state, int list);
    /// Pushes the new key list.
    void build(lua_State* state, int table);
    static void add(lua_State* state, Index& index, int list, int key);

    std::deque<Index> indexes_;
    bool in_use_ = false;  ///< Some table has been counted or indexed since clear().
};

}  // namespace tumble::server::lua
