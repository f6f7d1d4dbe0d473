#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/message/basics.hpp"

namespace tumble::json {

inline constexpr std::size_t max_bytes = std::size_t{256} << 20;
inline constexpr int max_depth = 64;

enum class Kind : std::uint8_t { Null, Boolean, Unsigned, Number, String, Array, Object };

/// A value in a Document. Values lie in the order of the text, so a container is followed by all that it holds.
class Value {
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

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool is_number() const { return kind_ == Kind::Unsigned || kind_ == Kind::Number; }

    // Each of these needs a value of its kind.
    [[nodiscard]] bool boolean() const { return as_.whole != 0; }
    [[nodiscard]] std::uint64_t whole() const { return as_.whole; }
    [[nodiscard]] double number() const { return kind_ == Kind::Number ? as_.number : static_cast<double>(as_.whole); }
    [[nodiscard]] std::string_view string() const { return {as_.text, size_}; }

    /// An array's items, or an object's keys and values in turn.
    [[nodiscard]] Iterator begin() const { return Iterator(this + 1); }
    [[nodiscard]] Iterator end() const { return Iterator(this + 1 + (kind_ >= Kind::Array ? as_.whole : 0)); }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Null if this object lacks the key, or has it as null.
    [[nodiscard]] const Value* find(std::string_view key) const;

private:
    friend class DocumentBuilder;

    Kind kind_ = Kind::Null;
    std::uint32_t size_ = 0;
    union {
        std::uint64_t whole = 0;  ///< For a container, how many values lie within it at any depth.
        double number;
        const char* text;
    } as_;
};

/// Parsed JSON at 16 bytes a value, since scenes hold meshes and hundreds of thousands of commands.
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

}  // namespace tumble::json
