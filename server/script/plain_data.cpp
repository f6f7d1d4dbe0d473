#include "server/script/plain_data.hpp"

#include <cmath>

#include "protocol/message/fault.hpp"
#include "protocol/message/text.hpp"
#include "server/script/arrays.hpp"
#include "server/script/keys.hpp"

namespace tumble::server::lua {
namespace {

constexpr int max_table_depth = 32;

/// In instructions. A string also costs one for each of its bytes.
constexpr std::size_t value_cost = 10;

/// The stack slots that working on one table takes.
constexpr int slots_per_table = 8;

/// Each function visits the value at the top of the stack, and leaves it there unless it finds a fault.
struct PlainDataWalk {
    lua_State* state;
    PlainDataVisitor& visitor;

    Check visit(int depth) {
        Sandbox::of(state).spend(value_cost);
        switch (lua_type(state, -1)) {
            case LUA_TNUMBER:
                if (!std::isfinite(lua_tonumber(state, -1))) return Fault{"must be finite"};
                [[fallthrough]];
            case LUA_TNIL:
            case LUA_TBOOLEAN: visitor.scalar(state); return {};
            case LUA_TSTRING: visitor.string(charged_text(-1)); return {};
            case LUA_TTABLE: return visit_table(depth + 1);
            default: return Fault{std::string("must not be a ") + luaL_typename(state, -1)};
        }
    }

    [[nodiscard]] std::string_view charged_text(int index) const {
        const std::string_view text = text_at(state, index);
        Sandbox::of(state).spend(text.size());
        return text;
    }

    Check visit_table(int depth) {
        if (depth > max_table_depth) raise(state, "a table holds itself, or is nested too deep");
        luaL_checkstack(state, slots_per_table, nullptr);
        const std::optional<std::size_t> length = array_length(state, -1);
        const json::Kind kind = length ? json::Kind::Array : json::Kind::Object;
        visitor.open(kind);
        if (Check fault = length ? visit_items(*length, depth) : visit_members(depth)) return fault;
        visitor.close(kind);
        return {};
    }

    Check visit_items(std::size_t length, int depth) {
        for (std::size_t index = 1; index <= length; ++index, lua_pop(state, 1)) {
            lua_rawgeti(state, -1, static_cast<lua_Integer>(index));
            if (Check fault = visit(depth)) return inside(index, std::move(fault));
        }
        return {};
    }

    Check visit_members(int depth) {
        const int table = lua_gettop(state);
        const int count = push_sorted_keys(state, table);
        for (int index = 1; index <= count; ++index, lua_pop(state, 2)) {
            lua_rawgeti(state, table + 1, index);
            if (lua_isstring(state, -1) == 0) return Fault{"must have strings or numbers as its keys"};
            lua_pushvalue(state, -1);
            lua_rawget(state, table);
            const std::string_view key = charged_text(-2);
            visitor.key(key);
            if (Check fault = visit(depth)) return inside(key, std::move(fault));
        }
        lua_pop(state, 1);
        return {};
    }
};

class Utf8Check final : public PlainDataVisitor {
public:
    void string(std::string_view text) override { passed = passed && is_utf8(text); }
    void key(std::string_view text) override { string(text); }

    bool passed = true;
};

}  // namespace

void visit_plain_data(lua_State* state, int index, PlainDataVisitor& visitor) {
    lua_pushvalue(state, index);
    if (const Check fault = PlainDataWalk{state, visitor}.visit(0)) raise(state, fault->message());
    lua_pop(state, 1);
}

bool check_plain_data(lua_State* state, int index) {
    Utf8Check check;
    visit_plain_data(state, index, check);
    return check.passed;
}

PlainValue::PlainValue(lua_State* state) : state_(state), slot_(lua_gettop(state)) {
    switch (lua_type(state, slot_)) {
        case LUA_TBOOLEAN:
            kind_ = json::Kind::Boolean;
            as_.whole = lua_toboolean(state, slot_) != 0 ? 1 : 0;
            break;
        case LUA_TNUMBER: take_number(); break;
        case LUA_TSTRING:
            kind_ = json::Kind::String;
            as_.text = lua_tostring(state, slot_);
            size_ = static_cast<std::uint32_t>(lua_rawlen(state, slot_));
            break;
        case LUA_TTABLE: take_table(); break;
        default: break;
    }
}

void PlainValue::take_table() {
    luaL_checkstack(state_, slots_per_table, nullptr);
    const std::optional<std::size_t> length = array_length(state_, slot_);
    kind_ = length ? json::Kind::Array : json::Kind::Object;
    size_ = static_cast<std::uint32_t>(length.value_or(0));
}

bool PlainValue::is_empty_table() const {
    if (!lua_istable(state_, slot_)) return false;
    lua_settop(state_, slot_);
    lua_pushnil(state_);
    return lua_next(state_, slot_) == 0;
}

void PlainValue::take_number() {
    const double number = lua_tonumber(state_, slot_);
    if (lua_isinteger(state_, slot_) != 0 && number >= 0) {
        kind_ = json::Kind::Unsigned;
        as_.whole = static_cast<std::uint64_t>(lua_tointeger(state_, slot_));
    } else if (number > 0x1p53 && number < 0x1p64) {
        // Such a float is a whole number. It may be an id or a mask, which a Number this large cannot be.
        kind_ = json::Kind::Unsigned;
        as_.whole = static_cast<std::uint64_t>(number);
    } else {
        kind_ = json::Kind::Number;
        // Negating a vector gives -0.0, which would change a world's hash.
        as_.number = number == 0 ? 0 : number;
    }
}

PlainValue PlainValue::item(std::size_t index) const {
    lua_settop(state_, slot_);
    lua_rawgeti(state_, slot_, static_cast<lua_Integer>(index) + 1);
    return PlainValue(state_);
}

std::optional<PlainValue> PlainValue::find(std::string_view key) const {
    lua_settop(state_, slot_);
    push_text(state_, key);
    if (lua_rawget(state_, slot_) == LUA_TNIL) return {};
    return PlainValue(state_);
}

std::optional<std::string> PlainValue::find_key_if(const std::function<bool(std::string_view)>& matches) const {
    // Sorting is costly, and is needed only if some key matches.
    bool any = false;
    lua_settop(state_, slot_);
    for (lua_pushnil(state_); !any && lua_next(state_, slot_) != 0; lua_pop(state_, 1)) {
        // Reading a number as text converts it in place, which must not happen to the key that lua_next is given.
        lua_copy(state_, -2, -1);
        any = matches(text_at(state_, -1));
    }
    const int count = any ? push_sorted_keys(state_, slot_) : 0;
    for (int index = 1; index <= count; ++index, lua_pop(state_, 1)) {
        lua_rawgeti(state_, -1, index);
        if (const std::string_view key = text_at(state_, -1); matches(key)) return std::string(key);
    }
    return {};
}

}  // namespace tumble::server::lua
