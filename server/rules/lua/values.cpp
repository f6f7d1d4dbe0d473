#include "server/rules/lua/values.hpp"

#include <cmath>

#include "protocol/json/write.hpp"
#include "protocol/message/fault.hpp"
#include "server/rules/lua/keys.hpp"

namespace tumble::server::lua {
namespace {

constexpr int max_json_depth = 32;

/// Appends the value at the top of the stack, and leaves it there.
class JsonWriter {
public:
    explicit JsonWriter(lua_State* state) : state_(state) {}

    std::string out;

    Check write(int depth) {
        Sandbox::of(state_).spend(10);
        switch (lua_type(state_, -1)) {
            case LUA_TNIL: out += "null"; return {};
            case LUA_TBOOLEAN: json::write(out, lua_toboolean(state_, -1) != 0); return {};
            case LUA_TNUMBER: return write_number();
            case LUA_TSTRING: write_string(text_at(state_, -1)); return {};
            case LUA_TTABLE: return write_table(depth + 1);
            default: return Fault{std::string("must not be a ") + luaL_typename(state_, -1)};
        }
    }

private:
    Check write_number() {
        if (!std::isfinite(lua_tonumber(state_, -1))) return Fault{"must be finite"};
        lua_isinteger(state_, -1) != 0 ? void(out += std::to_string(lua_tointeger(state_, -1)))
                                       : json::write(out, lua_tonumber(state_, -1));
        return {};
    }

    void write_string(std::string_view text) {
        Sandbox::of(state_).spend(text.size());
        json::write(out, text);
    }

    [[nodiscard]] bool is_array() const {
        const lua_Unsigned length = lua_rawlen(state_, -1);
        lua_Unsigned count = 0;
        for (lua_pushnil(state_); lua_next(state_, -2) != 0; lua_pop(state_, 1), ++count) {
            if (lua_isinteger(state_, -2) != 0 && static_cast<lua_Unsigned>(lua_tointeger(state_, -2)) - 1 < length)
                continue;
            lua_pop(state_, 2);
            return false;
        }
        return count > 0 && count == length;
    }

    Check write_table(int depth) {
        if (depth > max_json_depth) raise(state_, "a table holds itself, or is nested too deep");
        luaL_checkstack(state_, 8, nullptr);
        return is_array() ? write_array(depth) : write_object(depth);
    }

    Check write_array(int depth) {
        out += '[';
        for (lua_Integer place = 1; lua_rawgeti(state_, -1, place) != LUA_TNIL; ++place, lua_pop(state_, 1)) {
            json::separate(out);
            if (Check fault = write(depth)) return inside(static_cast<std::size_t>(place), std::move(fault));
        }
        lua_pop(state_, 1);
        out += ']';
        return {};
    }

    Check write_object(int depth) {
        const int table = lua_gettop(state_);
        const int count = push_sorted_keys(state_, table);
        out += '{';
        for (int place = 1; place <= count; ++place, lua_pop(state_, 2)) {
            lua_rawgeti(state_, table + 1, place);
            if (lua_isstring(state_, -1) == 0) return Fault{"must have strings or numbers as its keys"};
            lua_pushvalue(state_, -1);
            lua_rawget(state_, table);
            const std::string_view key = text_at(state_, -2);
            json::separate(out);
            write_string(key);
            out += ':';
            if (Check fault = write(depth)) return inside(key, std::move(fault));
        }
        lua_pop(state_, 1);
        out += '}';
        return {};
    }

    lua_State* state_;
};

void push_json_number(lua_State* state, const json::Value& value) {
    const double number = value.number();
    if (value.kind() == json::Kind::Unsigned && value.whole() <= LUA_MAXINTEGER) {
        lua_pushinteger(state, static_cast<lua_Integer>(value.whole()));
    } else if (std::abs(number) <= 0x1p53 && number == std::floor(number)) {
        lua_pushinteger(state, static_cast<lua_Integer>(number));
    } else {
        lua_pushnumber(state, number);
    }
}

}  // namespace

std::string to_json(lua_State* state, int index) {
    JsonWriter writer(state);
    lua_pushvalue(state, index);
    if (const Check fault = writer.write(0)) raise(state, fault->message());
    lua_pop(state, 1);
    return std::move(writer.out);
}

void push_json(lua_State* state, const json::Value& value) {
    luaL_checkstack(state, 4, nullptr);
    switch (value.kind()) {
        case json::Kind::Null: return lua_pushnil(state);
        case json::Kind::Boolean: return push(state, value.boolean());
        case json::Kind::Unsigned:
        case json::Kind::Number: return push_json_number(state, value);
        case json::Kind::String: return push_text(state, value.string());
        case json::Kind::Array:
        case json::Kind::Object: break;
    }
    lua_newtable(state);
    lua_Integer count = 0;
    for (const json::Value& item : value) {
        push_json(state, item);
        ++count;
        if (value.kind() == json::Kind::Array) {
            lua_rawseti(state, -2, count);
        } else if (count % 2 == 0) {
            lua_rawset(state, -3);
        }
    }
}

void push_numbers(lua_State* state, std::span<const double> numbers) { push_list(state, numbers); }

}  // namespace tumble::server::lua
