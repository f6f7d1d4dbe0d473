#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/json/read.hpp"
#include "server/script/sandbox.hpp"

// Plain data is a Lua value that JSON could hold: nil, a boolean, a finite number, a string, or a table of plain data.
// arrays.hpp says which tables are arrays, and any other is an object. Metatables are ignored.
namespace tumble::server::lua {

/// Checks that the value at `index` is plain data, and charges the script for its size. Raises an error, with the path,
/// if it is not. Returns whether all of its strings and keys are UTF-8.
bool check_plain_data(lua_State* state, int index);

/// A view of checked plain data, from which json::read fills a struct directly.
///
/// A view refers to a slot of Lua's stack. Fetching a child drops everything above that slot and puts the child in the
/// next, so a child's view lasts only until its parent's next fetch.
class PlainValue : public json::Node {
public:
    class Iterator {
    public:
        Iterator(const PlainValue& array, std::size_t index) : array_(&array), index_(index) {}
        PlainValue operator*() const { return array_->item(index_); }
        void operator++() { ++index_; }
        bool operator==(const Iterator&) const = default;

    private:
        const PlainValue* array_;
        std::size_t index_;
    };

    /// Views the value at the top of the stack.
    explicit PlainValue(lua_State* state);

    /// Iterates over an array's items.
    [[nodiscard]] Iterator begin() const { return {*this, 0}; }
    [[nodiscard]] Iterator end() const { return {*this, size()}; }

    /// Empty if this object lacks the key.
    [[nodiscard]] std::optional<PlainValue> find(std::string_view key) const;

    /// This object's first key, in the order of `pairs`, that satisfies `matches`. A number is given as its text.
    [[nodiscard]] std::optional<std::string> find_key_if(const std::function<bool(std::string_view)>& matches) const;

    /// A table cannot have a key twice.
    static std::optional<std::string> repeated_key() { return {}; }

    [[nodiscard]] bool is_empty_table() const;

private:
    [[nodiscard]] PlainValue item(std::size_t index) const;
    void take_number();
    void take_table();

    lua_State* state_;
    int slot_;
};

/// json::read finds this overload by its argument. It lets `{}` stand for a list with no items.
template <class Item, class ReadItem>
Check read_list(const PlainValue& value, std::vector<Item>& out, const ReadItem& read_item) {
    return value.is_empty_table() ? Check{} : json::read_list(value, out, read_item);
}

/// Receives plain data in the order of its JSON text, with an object's keys sorted.
class PlainDataVisitor {
public:
    /// A nil, a boolean or a number, which is at the top of the stack.
    virtual void scalar(lua_State* /*state*/) {}
    virtual void string(std::string_view text) = 0;
    virtual void key(std::string_view text) = 0;
    virtual void open(json::Kind /*container*/) {}
    virtual void close(json::Kind /*container*/) {}

protected:
    ~PlainDataVisitor() = default;
};

/// Visits the value at `index`, with the charges and the errors of check_plain_data().
void visit_plain_data(lua_State* state, int index, PlainDataVisitor& visitor);

}  // namespace tumble::server::lua
