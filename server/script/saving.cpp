#include "server/script/saving.hpp"

#include <unordered_map>

#include "protocol/channel/bytes.hpp"
#include "server/script/push.hpp"

// The format is a version, the random state, and then each table in the order in which it was first met: whether it is
// a vector, its keys and values, and End. A table that is a key or a value is its number in that order. The writer and
// the reader keep the tables on Lua's stack, so neither recurses.
namespace tumble::server::lua {
namespace {

constexpr std::uint32_t state_version = 1;
constexpr const char* state_global = "state";

enum class Tag : std::uint8_t { End, False, True, Integer, Float, String, Table };

/// Pushes the global `state`, after making it a table if it is not one.
void push_state_table(lua_State* state) {
    lua_pushglobaltable(state);
    lua_pushstring(state, state_global);
    if (lua_rawget(state, -2) != LUA_TTABLE) {
        lua_pop(state, 1);
        lua_newtable(state);
        lua_pushvalue(state, -1);
        lua_setglobal(state, state_global);
    }
    lua_remove(state, -2);
}

class StateWriter {
public:
    explicit StateWriter(lua_State* state) : state_(state) {}

    std::string write() && {
        put(state_version, Sandbox::of(state_).random_state);
        luaL_getmetatable(state_, vector_metatable);
        const int vector = lua_gettop(state_);
        push_state_table(state_);
        numbers_[lua_topointer(state_, -1)] = 0;
        for (int table = vector + 1; table <= lua_gettop(state_); ++table) {
            if (lua_getmetatable(state_, table) == 0) lua_pushnil(state_);
            put(static_cast<std::uint8_t>(lua_rawequal(state_, -1, vector)));
            lua_pop(state_, 1);
            for (lua_pushnil(state_); lua_next(state_, table) != 0; lua_pop(state_, 1)) {
                if (lua_isfunction(state_, -2) || lua_isfunction(state_, -1)) continue;
                write_value(-2);
                write_value(-1);
            }
            put(Tag::End);
        }
        return std::move(out_);
    }

private:
    template <class... Values>
    void put(const Values&... values) {
        (out_.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    }

    /// Writes the key (index -2) or the value (index -1) of a table's entry.
    void write_value(int index) {
        // The output can exceed the script's memory, since a string is written once for each reference to it.
        if (out_.size() > Sandbox::of(state_).limits().bytes) raise(state_, "`state` is too large to save");
        switch (lua_type(state_, index)) {
            case LUA_TBOOLEAN: return put(lua_toboolean(state_, index) != 0 ? Tag::True : Tag::False);
            case LUA_TNUMBER:
                if (lua_isinteger(state_, index) != 0) return put(Tag::Integer, lua_tointeger(state_, index));
                return put(Tag::Float, lua_tonumber(state_, index));
            case LUA_TSTRING: {
                const std::string_view text = text_at(state_, index);
                put(Tag::String, static_cast<std::uint32_t>(text.size()));
                out_ += text;
                return;
            }
            default: break;
        }
        const auto [entry, is_new] = numbers_.try_emplace(lua_topointer(state_, index), numbers_.size());
        put(Tag::Table, entry->second);
        if (!is_new) return;
        luaL_checkstack(state_, 8, "`state` has too many tables");
        lua_pushvalue(state_, index);
        lua_insert(state_, -3);
    }

    lua_State* state_;
    std::string out_;
    std::unordered_map<const void*, std::uint32_t> numbers_;
};

class StateReader {
public:
    StateReader(lua_State* state, std::string_view saved) : state_(state), in_(bytes_of(saved)) {}

    void read() {
        if (in_.get<std::uint32_t>() != state_version)
            raise(state_, "the saved state is not a script's of this version");
        in_.read(Sandbox::of(state_).random_state);
        push_state_table(state_);
        first_ = lua_gettop(state_);
        for (lua_pushnil(state_); lua_next(state_, first_) != 0;) {
            lua_copy(state_, -2, -1);
            lua_pushnil(state_);
            lua_rawset(state_, first_);
        }
        for (int table = first_; table < first_ + tables_; ++table) {
            if (in_.get<std::uint8_t>() != 0) {
                luaL_getmetatable(state_, vector_metatable);
                lua_setmetatable(state_, table);
            }
            while (push_value()) {
                require(push_value());
                lua_rawset(state_, table);
            }
        }
        require(in_.ok() && in_.rest().empty());
    }

private:
    void require(bool valid) const {
        if (!valid) raise(state_, "the saved state is damaged");
    }

    /// Returns false at a table's end.
    bool push_value() {
        switch (in_.get<Tag>()) {
            case Tag::End: return false;
            case Tag::False: push(state_, false); break;
            case Tag::True: push(state_, true); break;
            case Tag::Integer: lua_pushinteger(state_, in_.get<lua_Integer>()); break;
            case Tag::Float: lua_pushnumber(state_, in_.get<lua_Number>()); break;
            case Tag::String: push_text(state_, text_of(in_.take(in_.get<std::uint32_t>()))); break;
            case Tag::Table: push_table(in_.get<std::int32_t>()); break;
            default: require(false);
        }
        return true;
    }

    void push_table(int number) {
        require(number >= 0 && number <= tables_);
        if (number == tables_) {
            luaL_checkstack(state_, 8, nullptr);
            lua_newtable(state_);
            lua_insert(state_, first_ + tables_++);
        }
        lua_pushvalue(state_, first_ + number);
    }

    lua_State* state_;
    ByteReader in_;
    int first_ = 0;
    int tables_ = 1;
};

}  // namespace

std::string save_state(lua_State* state) { return StateWriter(state).write(); }
void restore_state(lua_State* state, std::string_view saved) { StateReader(state, saved).read(); }

}  // namespace tumble::server::lua
