#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <rapidjson/reader.h>

// How RapidJSON is given a text. Only this folder's sources include it.
namespace tumble::json {

inline constexpr unsigned parser_flags = rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag |
                                         rapidjson::kParseValidateEncodingFlag | rapidjson::kParseInsituFlag |
                                         rapidjson::kParseNumbersAsStringsFlag;

/// RFC 8259 lets a parser ignore a byte-order mark, which an HTTP body or a C caller's text may start with.
inline std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\uFEFF";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's Stream concept fixes these names.

/// The parser's input, and the output for its unescaped strings. The text is left intact for locating an error.
class ParserStream {
public:
    using Ch = char;

    ParserStream(std::string_view text, std::vector<char>& strings) : text_(text), strings_(strings) {}

    /// The parser ends a // comment only at a line feed, and takes a zero byte for the end of the text. So a carriage
    /// return is shown to it as a line feed, and a zero byte as another control character.
    [[nodiscard]] char Peek() const {
        if (at_ == text_.size()) return '\0';
        const char next = text_[at_];
        if (next == '\r') return '\n';
        return next == '\0' ? '\1' : next;
    }

    char Take() {
        const char next = Peek();
        if (at_ < text_.size()) ++at_;
        return next;
    }

    [[nodiscard]] std::size_t Tell() const { return at_; }

    char* PutBegin() { return strings_.data() + strings_.size(); }
    void Put(char byte) { strings_.push_back(byte); }
    std::size_t PutEnd(const char* begin) { return static_cast<std::size_t>(PutBegin() - begin); }

private:
    std::string_view text_;
    std::size_t at_ = 0;
    std::vector<char>& strings_;
};

// NOLINTEND(readability-identifier-naming)

}  // namespace tumble::json
