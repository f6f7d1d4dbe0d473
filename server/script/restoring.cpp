#include <bit>
#include <cmath>
#include <unordered_map>
#include <variant>
#include <vector>

#include "protocol/channel/bytes.hpp"
#include "server/script/arrays.hpp"
#include "server/script/push.hpp"
#include "server/script/saving.hpp"
#include "server/script/state_format.hpp"

namespace tumble::server::lua {
namespace {

/// The bytes that Lua 5.4 takes for a slot of a table's array part, and for one of its hash part.
constexpr std::size_t array_slot_bytes = 16;
constexpr std::size_t hash_slot_bytes = 24;

/// A saved state that has been checked. Its texts point into the saved bytes.
struct ParsedState {
    enum class TextNumber : std::uint32_t {};
    enum class TableNumber : std::uint32_t {};
    using Value = std::variant<bool, lua_Integer, lua_Number, TextNumber, TableNumber>;

    struct Table {
        TableKind kind = TableKind::Plain;
        std::uint32_t array_mark = 0;
        std::vector<std::pair<Value, Value>> entries;
    };

    std::uint64_t random_state = 0;
    std::vector<std::string_view> texts;  ///< No two are equal.
    std::vector<Table> tables;            ///< The first is `state` itself.
};

class StateParser {
public:
    StateParser(lua_State* state, std::string_view saved) : state_(state), in_(bytes_of(saved)) {}

    ParsedState parse() && {
        const auto version = in_.get<std::uint32_t>();
        if (version == 0 || version > state_version)
            raise(state_, "the saved state is not a script's, or is of a newer version");
        in_.read(parsed_.random_state);
        while (parsed_.tables.size() < tables_met_) {
            ParsedState::Table& table = parsed_.tables.emplace_back(in_.get<TableKind>());
            require(table.kind <= TableKind::Array);
            if (table.kind == TableKind::Array) in_.read(table.array_mark);
            for (auto tag = in_.get<StateTag>(); tag != StateTag::End; tag = in_.get<StateTag>()) {
                const ParsedState::Value key = read_value(tag);
                const auto* number = std::get_if<lua_Number>(&key);
                require(number == nullptr || !std::isnan(*number));
                table.entries.emplace_back(key, read_value(in_.get<StateTag>()));
            }
        }
        require(in_.ok() && in_.rest().empty());
        return std::move(parsed_);
    }

private:
    void require(bool valid) const {
        if (!valid) raise(state_, "the saved state is damaged");
    }

    ParsedState::Value read_value(StateTag tag) {
        switch (tag) {
            case StateTag::False: return false;
            case StateTag::True: return true;
            case StateTag::Integer: return in_.get<lua_Integer>();
            case StateTag::Float: return in_.get<lua_Number>();
            case StateTag::String: {
                const std::string_view text = text_of(in_.take(in_.get<std::uint32_t>()));
                const auto [entry, is_new] =
                    text_numbers_.try_emplace(text, static_cast<ParsedState::TextNumber>(parsed_.texts.size()));
                if (is_new) parsed_.texts.push_back(text);
                return strings_.emplace_back(entry->second);
            }
            case StateTag::RepeatedString: {
                const auto number = in_.get<std::uint32_t>();
                require(number < strings_.size());
                return strings_[number];
            }
            case StateTag::Table: {
                const auto number = in_.get<std::uint32_t>();
                require(number <= tables_met_);
                if (number == tables_met_) ++tables_met_;
                return ParsedState::TableNumber{number};
            }
            case StateTag::End: break;
        }
        require(false);
        return false;
    }

    lua_State* state_;
    ByteReader in_;
    ParsedState parsed_;
    std::size_t tables_met_ = 1;
    std::vector<ParsedState::TextNumber> strings_;  ///< One for each String so far.
    std::unordered_map<std::string_view, ParsedState::TextNumber> text_numbers_;
};

/// Pushes an empty table with room for these entries, split between its array and hash parts so as to take the least
/// memory. The table that was saved cannot have taken less.
void push_smallest_table(lua_State* state, const ParsedState::Table& table) {
    const std::size_t count = table.entries.size();
    const auto bytes = [](std::size_t array, std::size_t hash) {
        return array * array_slot_bytes + (hash == 0 ? 0 : std::bit_ceil(hash) * hash_slot_bytes);
    };
    std::vector<std::size_t> indices;
    for (const auto& [key, value] : table.entries) {
        const auto* index = std::get_if<lua_Integer>(&key);
        if (index != nullptr && *index > 0 && std::cmp_less_equal(*index, bytes(0, count) / array_slot_bytes))
            indices.push_back(static_cast<std::size_t>(*index));
    }
    std::ranges::sort(indices);
    std::size_t array = 0, hash = count, left = count;
    for (const std::size_t index : indices) {
        if (bytes(index, --left) > bytes(array, hash)) continue;
        array = index;
        hash = left;
    }
    lua_createtable(state, static_cast<int>(array), static_cast<int>(hash));
}

/// Makes every table and string first, in one Lua array, and then fills the tables.
class StateBuilder {
public:
    StateBuilder(lua_State* state, const ParsedState& parsed) : state_(state), parsed_(parsed) {}

    void build() {
        push_state_table(state_);
        const int root = lua_gettop(state_);
        for (lua_pushnil(state_); lua_next(state_, root) != 0;) {
            lua_copy(state_, -2, -1);
            lua_pushnil(state_);
            lua_rawset(state_, root);
        }
        lua_createtable(state_, static_cast<int>(parsed_.tables.size() + parsed_.texts.size()), 0);
        objects_ = lua_gettop(state_);
        lua_Integer made = 0;
        for (const ParsedState::Table& table : parsed_.tables) {
            made == 0 ? lua_pushvalue(state_, root) : push_smallest_table(state_, table);
            if (table.kind == TableKind::Vector) luaL_setmetatable(state_, vector_metatable);
            if (table.kind == TableKind::Quat) luaL_setmetatable(state_, quat_metatable);
            if (table.kind == TableKind::Array) mark_array(state_, -1, table.array_mark);
            lua_rawseti(state_, objects_, ++made);
        }
        for (const std::string_view text : parsed_.texts) {
            push_text(state_, text);
            lua_rawseti(state_, objects_, ++made);
        }
        lua_Integer filled = 0;
        for (const ParsedState::Table& table : parsed_.tables) {
            lua_rawgeti(state_, objects_, ++filled);
            for (const auto& [key, value] : table.entries) {
                std::visit(*this, key);
                std::visit(*this, value);
                lua_rawset(state_, -3);
            }
            lua_pop(state_, 1);
        }
        Sandbox::of(state_).random_state = parsed_.random_state;
    }

    // Each pushes a value.
    void operator()(bool value) const { push(state_, value); }
    void operator()(lua_Integer value) const { lua_pushinteger(state_, value); }
    void operator()(lua_Number value) const { lua_pushnumber(state_, value); }

    void operator()(ParsedState::TableNumber table) const {
        lua_rawgeti(state_, objects_, static_cast<lua_Integer>(table) + 1);
    }

    void operator()(ParsedState::TextNumber text) const {
        lua_rawgeti(state_, objects_, std::ssize(parsed_.tables) + static_cast<lua_Integer>(text) + 1);
    }

private:
    lua_State* state_;
    const ParsedState& parsed_;
    int objects_ = 0;
};

}  // namespace

void restore_state(lua_State* state, std::string_view saved) {
    const ParsedState parsed = StateParser(state, saved).parse();
    StateBuilder(state, parsed).build();
}

}  // namespace tumble::server::lua
