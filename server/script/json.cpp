#include "server/script/json.hpp"

#include <cmath>

#include "protocol/json/write.hpp"
#include "server/script/arrays.hpp"
#include "server/script/plain_data.hpp"

namespace tumble::server::lua {
namespace {

class JsonWriter final : public PlainDataVisitor {
public:
    void scalar(lua_State* state) override {
        separate();
        if (lua_isnil(state, -1)) {
            out += "null";
        } else if (lua_isboolean(state, -1)) {
            json::write(out, lua_toboolean(state, -1) != 0);
        } else if (lua_isinteger(state, -1) != 0) {
            out += std::to_string(lua_tointeger(state, -1));
        } else {
            json::write(out, lua_tonumber(state, -1));
        }
    }

    void string(std::string_view text) override {
        separate();
        json::write(out, text);
    }

    void key(std::string_view text) override {
        string(text);
        out += ':';
    }

    void open(json::Kind container) override {
        separate();
        out += container == json::Kind::Array ? '[' : '{';
    }

    void close(json::Kind container) override { out += container == json::Kind::Array ? ']' : '}'; }

    std::string out;

private:
    void separate() {
        if (!out.empty() && out.back() != ':') json::separate(out);
    }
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
    JsonWriter writer;
    visit_plain_data(state, index, writer);
    return std::move(writer.out);
}

void push_json(lua_State* state, const json::Value& value) {
    luaL_checkstack(state, 4, nullptr);
    switch (value.kind()) {
        case json::Kind::Null: return lua_pushnil(state);
        case json::Kind::Boolean: return lua_pushboolean(state, value.boolean() ? 1 : 0);
        case json::Kind::Unsigned:
        case json::Kind::Number: return push_json_number(state, value);
        case json::Kind::String: return push_text(state, value.string());
        case json::Kind::Array:
        case json::Kind::Object: break;
    }
    lua_newtable(state);
    lua_Integer count = 0;
    bool has_null = false;
    for (const json::Value& item : value) {
        push_json(state, item);
        ++count;
        has_null = has_null || item.kind() == json::Kind::Null;
        if (value.kind() == json::Kind::Array) {
            lua_rawseti(state, -2, count);
        } else if (count % 2 == 0) {
            lua_rawset(state, -3);
        }
    }
    if (value.kind() == json::Kind::Array) mark_array(state, -1, has_null ? value.size() : 0);
}

void push_decoded(lua_State* state, std::string text) {
    const auto document = json::Document::parse(std::move(text));
    if (!document) raise(state, document.error().message);
    push_json(state, document->root());
}

}  // namespace tumble::server::lua
