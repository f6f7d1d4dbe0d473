#include "server/control/loaded_state.hpp"

#include <cmath>
#include <utility>

#include "server/script/sandbox.hpp"

namespace tumble::server::lua {
namespace {

constexpr const char* watched_values = "tumble.watched";

/// A larger table, such as one of precomputed values, would cost too much to check after every call.
constexpr int max_watched_entries = 256;

/// Compares the two values at the top of the stack.
bool are_same(lua_State* state) {
    const auto is_nan = [&](int index) {
        return lua_type(state, index) == LUA_TNUMBER && std::isnan(lua_tonumber(state, index));
    };
    return lua_rawequal(state, -1, -2) != 0 || (is_nan(-1) && is_nan(-2));
}

std::string name_of_key(lua_State* state, int key, const std::string& table) {
    if (lua_type(state, key) != LUA_TSTRING) return table + "[...]";
    return (table.empty() ? "" : table + '.') + std::string(text_at(state, key));
}

/// Returns how many entries there were.
int copy_entries(lua_State* state, int from, int to) {
    int count = 0;
    for (lua_pushnil(state); lua_next(state, from) != 0; ++count) {
        lua_pushvalue(state, -2);
        lua_insert(state, -2);
        lua_rawset(state, to);
    }
    return count;
}

/// The table and its copy are at the top of the stack. Returns the name of an entry that differed, if any did.
std::string restore_table(lua_State* state, const std::string& name, int entries) {
    const int copy = lua_gettop(state), table = copy - 1;
    std::string changed;
    int count = 0;
    for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 2), ++count) {
        lua_pushvalue(state, -2);
        lua_rawget(state, copy);
        if (are_same(state)) continue;
        changed = name_of_key(state, -3, name);
        lua_pushvalue(state, -3);
        lua_pushvalue(state, -2);
        lua_rawset(state, table);
    }
    if (changed.empty() && count == entries) return {};
    copy_entries(state, copy, table);
    return changed.empty() ? (name.empty() ? "a global" : name) : changed;
}

}  // namespace

void LoadedState::ignore_library(lua_State* state) { walk(state, false); }

void LoadedState::record(lua_State* state) {
    lua_pushglobaltable(state);
    seen_.erase(lua_topointer(state, -1));
    lua_pop(state, 1);
    walk(state, true);
    seen_ = {};
}

void LoadedState::walk(lua_State* state, bool watch) {
    lua_newtable(state);
    lua_newtable(state);
    const int queue = lua_gettop(state), kept = queue - 1;
    std::vector<std::string> names;
    // Takes the value at the top of the stack.
    const auto enqueue = [&](std::string name) {
        const bool holds_values = lua_istable(state, -1) || lua_isfunction(state, -1);
        if (!holds_values || !seen_.insert(lua_topointer(state, -1)).second) return lua_pop(state, 1);
        names.push_back(std::move(name));
        lua_rawseti(state, queue, static_cast<lua_Integer>(names.size()));
    };
    // Notes the two values at the top of the stack.
    const auto keep = [&](Watched watched) {
        size_ += static_cast<std::size_t>(watched.entries) + 1;
        watched_.push_back(std::move(watched));
        for (const int back : {0, 1}) {
            lua_pushvalue(state, -1 - back);
            lua_rawseti(state, kept, 2 * static_cast<lua_Integer>(watched_.size()) - back);
        }
    };

    lua_pushglobaltable(state);
    enqueue("");
    for (std::size_t next = 0; next < names.size(); lua_settop(state, queue)) {
        const std::string name = std::move(names[next]);
        const int value = queue + 1;
        if (lua_rawgeti(state, queue, static_cast<lua_Integer>(++next)) == LUA_TTABLE) {
            for (lua_pushnil(state); lua_next(state, value) != 0;) enqueue(name_of_key(state, -2, name));
            lua_newtable(state);
            const int entries = copy_entries(state, value, value + 1);
            if (watch && (entries <= max_watched_entries || next == 1)) keep({name, 0, entries});
            continue;
        }
        for (int upvalue = 1; const char* own_name = lua_getupvalue(state, value, upvalue); ++upvalue) {
            if (seen_.insert(lua_upvalueid(state, value, upvalue)).second && watch) keep({own_name, upvalue});
            enqueue(own_name);
        }
    }
    lua_pop(state, 1);
    lua_setfield(state, LUA_REGISTRYINDEX, watched_values);
}

std::string LoadedState::restore(lua_State* state) const {
    std::string changed;
    lua_getfield(state, LUA_REGISTRYINDEX, watched_values);
    const int kept = lua_gettop(state);
    lua_Integer place = 0;
    for (const auto& [name, upvalue, entries] : watched_) {
        lua_rawgeti(state, kept, ++place);
        lua_rawgeti(state, kept, ++place);
        if (upvalue == 0) {
            if (std::string entry = restore_table(state, name, entries); !entry.empty()) changed = std::move(entry);
        } else if (lua_getupvalue(state, kept + 1, upvalue); !are_same(state)) {
            lua_pop(state, 1);
            lua_setupvalue(state, kept + 1, upvalue);
            changed = name;
        }
        lua_settop(state, kept);
    }
    lua_pop(state, 1);
    return changed;
}

}  // namespace tumble::server::lua
