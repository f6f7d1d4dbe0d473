#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/json/node.hpp"
#include "protocol/message/basics.hpp"

namespace tumble::json {

inline constexpr std::size_t max_bytes = std::size_t{256} << 20;
inline constexpr int max_depth = 64;

/// A value in a Document. Values are stored in the order of the text, so a container is followed by its descendants,
/// whose number it keeps in `as_.whole`.
class Value : public Node {
public:
    class Iterator {
    public:
        explicit Iterator(const Value* at) : at_(at) {}
        const Value& operator*() const { return *at_; }
        Iterator& operator++() { return *this = at_->end(); }
        bool operator==(const Iterator&) const = default;

    private:
        const Value* at_;
    };

    /// Iterates over an array's items, or over an object's keys and values alternately.
    [[nodiscard]] Iterator begin() const { return Iterator(this + 1); }
    [[nodiscard]] Iterator end() const { return Iterator(this + 1 + (kind_ >= Kind::Array ? as_.whole : 0)); }

    /// Returns null if this object lacks the key, or if the key's value is null.
    [[nodiscard]] const Value* find(std::string_view key) const;

    /// This object's first key that satisfies `matches`.
    template <class Predicate>
    [[nodiscard]] std::optional<std::string> find_key_if(const Predicate& matches) const {
        for (Iterator at = begin(); at != end(); ++ ++at) {
            if (matches((*at).string())) return std::string((*at).string());
        }
        return {};
    }

    /// This object's first key that repeats an earlier one. The time is quadratic in the number of distinct keys.
    [[nodiscard]] std::optional<std::string> repeated_key() const;

private:
    friend class DocumentBuilder;
};

/// Parsed JSON, in one array of 16 bytes a value, since scenes hold meshes and hundreds of thousands of commands.
///
/// RapidJSON does the parsing. Its own tree is not used, because Debian 12's <rapidjson/document.h> does not compile
/// with Clang 19. The trees of nlohmann/json and Boost.JSON drop a repeated key, which must be reported.
class Document {
public:
    /// Takes UTF-8, and allows comments and trailing commas. An error gives the line and the column.
    static Result<Document> parse(std::string text);

    Document(Document&&) = default;
    Document& operator=(Document&&) = default;

    [[nodiscard]] const Value& root() const { return values_.front(); }

private:
    friend class DocumentBuilder;
    Document() = default;

    std::vector<Value> values_;
    std::vector<char> strings_;  ///< Never reallocated, since the values point into it.
};

/// Writes the value as strict JSON on one line.
std::string text_of(const Value& value);

}  // namespace tumble::json
