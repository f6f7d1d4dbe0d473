#include "protocol/json/long_list.hpp"

#include <algorithm>

#include "protocol/json/document.hpp"
#include "protocol/json/parser_stream.hpp"

namespace tumble::json {
namespace {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's Handler concept fixes these names.

/// Counts the items of the root's arrays, and stops the parser at the first item too many.
class ItemCounter : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ItemCounter> {
public:
    ItemCounter(std::span<const std::string_view> keys, std::size_t max_items) : keys_(keys), max_items_(max_items) {}

    std::optional<std::string_view> find_in(std::string_view text) {
        // The parser points into the string that it is reading, so that must never be reallocated.
        string_.reserve(text.size());
        ParserStream stream(text, string_);
        rapidjson::Reader().Parse<parser_flags>(stream, *this);
        return items_ > max_items_ ? key_ : std::nullopt;
    }

    /// Receives every value that is not a container.
    bool Default() {
        string_.clear();
        if (depth_ == 2 && key_) ++items_;
        return items_ <= max_items_;
    }

    bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
        if (depth_ == 1) {
            const auto found = std::ranges::find(keys_, std::string_view(text, size));
            key_ = found != keys_.end() ? std::optional(*found) : std::nullopt;
            items_ = 0;
        }
        string_.clear();
        return true;
    }

    bool StartObject() {
        if (depth_ == 1) key_.reset();
        return open();
    }

    bool StartArray() { return open(); }
    bool EndObject(rapidjson::SizeType /*size*/) { return close(); }
    bool EndArray(rapidjson::SizeType /*size*/) { return close(); }

private:
    bool open() { return Default() && ++depth_ <= max_depth; }

    bool close() {
        --depth_;
        return true;
    }

    std::span<const std::string_view> keys_;
    std::size_t max_items_;
    std::vector<char> string_;
    int depth_ = 0;
    std::optional<std::string_view> key_;  ///< Of the array whose items are being counted.
    std::size_t items_ = 0;
};

// NOLINTEND(readability-identifier-naming)

}  // namespace

std::optional<std::string_view> find_long_list(std::string_view text, std::span<const std::string_view> keys,
                                               std::size_t max_items) {
    // An item and its comma take at least two bytes.
    if (text.size() / 2 <= max_items) return {};
    return ItemCounter(keys, max_items).find_in(without_byte_order_mark(text));
}

}  // namespace tumble::json
