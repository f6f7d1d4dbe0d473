#include "server/script/saving.hpp"

#include <unordered_map>

#include "server/script/arrays.hpp"
#include "server/script/push.hpp"
#include "server/script/state_format.hpp"

namespace tumble::server::lua {
namespace {

/// A shorter string is written out each time, which is quicker than looking it up and takes little more room.
constexpr std::size_t min_repeated_string_bytes = 32;

/// Tables wait for their turn in a Lua array, so the writer does not recurse.
class StateWriter {
public:
    explicit StateWriter(lua_State* state) : state_(state) {}

    std::string write() && {
        put(state_version, Sandbox::of(state_).random_state);
        luaL_getmetatable(state_, vector_metatable);
        vector_ = lua_gettop(state_);
        luaL_getmetatable(state_, quat_metatable);
        quat_ = lua_gettop(state_);
        lua_newtable(state_);
        queue_ = lua_gettop(state_);
        push_state_table(state_);
        number_table(-1);
        lua_pop(state_, 1);
        const int table = queue_ + 1;
        for (lua_Integer place = 1; lua_rawgeti(state_, queue_, place) != LUA_TNIL; ++place, lua_pop(state_, 1)) {
            write_kind(table);
            for (lua_pushnil(state_); lua_next(state_, table) != 0; lua_pop(state_, 1)) {
                if (lua_isfunction(state_, -2) || lua_isfunction(state_, -1)) continue;
                write_value(-2);
                write_value(-1);
            }
            put(StateTag::End);
        }
        return std::move(out_);
    }

private:
    template <class... Values>
    void put(const Values&... values) {
        (out_.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    }

    void write_kind(int table) {
        if (lua_getmetatable(state_, table) == 0) lua_pushnil(state_);
        const bool is_vector = lua_rawequal(state_, -1, vector_) != 0;
        const bool is_quat = lua_rawequal(state_, -1, quat_) != 0;
        lua_pop(state_, 1);
        if (is_vector || is_quat) return put(is_vector ? TableKind::Vector : TableKind::Quat);
        const std::optional<std::size_t> mark = array_mark(state_, table);
        mark ? put(TableKind::Array, static_cast<std::uint32_t>(*mark)) : put(TableKind::Plain);
    }

    void write_value(int index) {
        switch (lua_type(state_, index)) {
            case LUA_TBOOLEAN: return put(lua_toboolean(state_, index) != 0 ? StateTag::True : StateTag::False);
            case LUA_TNUMBER:
                if (lua_isinteger(state_, index) != 0) return put(StateTag::Integer, lua_tointeger(state_, index));
                return put(StateTag::Float, lua_tonumber(state_, index));
            case LUA_TSTRING: return write_string(text_at(state_, index));
            default: return put(StateTag::Table, number_table(index));
        }
    }

    void write_string(std::string_view text) {
        if (text.size() >= min_repeated_string_bytes) {
            const auto [entry, is_new] = string_numbers_.try_emplace(text.data(), strings_);
            if (!is_new) return put(StateTag::RepeatedString, entry->second);
        }
        ++strings_;
        put(StateTag::String, static_cast<std::uint32_t>(text.size()));
        out_ += text;
    }

    /// Queues the table if it is new.
    std::uint32_t number_table(int index) {
        const auto [entry, is_new] = table_numbers_.try_emplace(lua_topointer(state_, index), table_numbers_.size());
        if (is_new) {
            lua_pushvalue(state_, index);
            lua_rawseti(state_, queue_, lua_Integer{entry->second} + 1);
        }
        return entry->second;
    }

    lua_State* state_;
    // Places on the stack.
    int vector_ = 0;
    int quat_ = 0;
    int queue_ = 0;

    std::string out_;
    std::uint32_t strings_ = 0;
    std::unordered_map<const void*, std::uint32_t> string_numbers_;
    std::unordered_map<const void*, std::uint32_t> table_numbers_;
};

}  // namespace

void push_state_table(lua_State* state) {
    lua_pushglobaltable(state);
    lua_pushstring(state, "state");
    const int type = lua_rawget(state, -2);
    if (type == LUA_TNIL) {
        lua_pop(state, 1);
        lua_newtable(state);
        lua_pushstring(state, "state");
        lua_pushvalue(state, -2);
        lua_rawset(state, -4);
    } else if (type != LUA_TTABLE) {
        raise(state, std::string("`state` must be a table, not a ") + lua_typename(state, type));
    }
    lua_remove(state, -2);
}

std::string save_state(lua_State* state) { return StateWriter(state).write(); }

}  // namespace tumble::server::lua
