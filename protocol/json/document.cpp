#include "protocol/json/document.hpp"

#include <algorithm>
#include <cmath>

#include <fast_float/fast_float.h>

#include "protocol/json/parser_stream.hpp"
#include "protocol/message/text.hpp"

namespace tumble::json {
namespace {

struct SyntaxError {
    std::size_t offset = 0;
    std::string problem;
};

/// "line 3, column 11: problem", with columns counted in characters.
std::string locate(std::string_view text, const SyntaxError& error) {
    const std::string_view before = text.substr(0, error.offset);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto column = std::ranges::count_if(line, [](char byte) { return (byte & 0xC0) != 0x80; });
    return "line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " + std::to_string(column + 1) +
           ": " + error.problem;
}

constexpr const char* bad_surrogate = "a \\u escape here is only half of a surrogate pair";

/// The error for a place where the grammar needs `wanted`.
SyntaxError unexpected_token(std::string_view text, std::size_t at, const std::string& wanted) {
    if (at == text.size()) return {at, "unexpected end of input; expected " + wanted};
    if (std::string_view(",:[]{}\"").find(text[at]) != text.npos) {
        return {at, std::string("unexpected '") + text[at] + "'; expected " + wanted};
    }
    return {at, "expected " + wanted};
}

/// The error for a place where a key or a value must start. Bare words and curly quotes are the usual mistakes.
SyntaxError missing_value(std::string_view text, std::size_t at, const std::string& wanted) {
    if (at == text.size() || std::string_view(",:[]{}").find(text[at]) != text.npos) {
        return unexpected_token(text, at, wanted);
    }
    return {at, "expected a key or text in straight double quotes, a number such as -0.5, true, false or null"};
}

/// Words a parser error for the author of the text. `last_string_end` is the offset past the last whole string.
SyntaxError explain(const rapidjson::ParseResult& error, std::string_view text, std::size_t last_string_end) {
    const std::size_t at = error.Offset();
    if (at < text.size() && text[at] == '\0') return {at, "unexpected zero byte"};
    switch (error.Code()) {
        case rapidjson::kParseErrorDocumentEmpty:
        case rapidjson::kParseErrorValueInvalid: return missing_value(text, at, "a value");
        case rapidjson::kParseErrorObjectMissName: return missing_value(text, at, "a key");
        case rapidjson::kParseErrorDocumentRootNotSingular: return unexpected_token(text, at, "end of input");
        case rapidjson::kParseErrorObjectMissColon: return unexpected_token(text, at, "':'");
        case rapidjson::kParseErrorObjectMissCommaOrCurlyBracket: return unexpected_token(text, at, "',' or '}'");
        case rapidjson::kParseErrorArrayMissCommaOrSquareBracket: return unexpected_token(text, at, "',' or ']'");
        case rapidjson::kParseErrorStringMissQuotationMark: return unexpected_token(text, at, "a closing quote");
        case rapidjson::kParseErrorNumberMissFraction:
        case rapidjson::kParseErrorNumberMissExponent: return unexpected_token(text, at, "a digit");
        case rapidjson::kParseErrorNumberTooBig: return {at, "this number is too large"};
        case rapidjson::kParseErrorStringInvalidEncoding: return {at, "this text is not UTF-8; save the file as UTF-8"};
        case rapidjson::kParseErrorStringUnicodeSurrogateInvalid: return {at, bad_surrogate};
        case rapidjson::kParseErrorStringUnicodeEscapeInvalidHex:
            return {at, "\\u must be followed by 4 hexadecimal digits; write a path with /"};
        case rapidjson::kParseErrorStringEscapeInvalid:
            if (text[at] == '\\') return {at + 1, "a backslash starts an escape here; write a path with /"};
            return {at, "expected a closing quote; within quotes, write a line end as \\n and a tab as \\t"};
        default: break;
    }
    // The parser has no code of its own for a bad comment, and reports an unclosed one at the end of the text.
    const std::size_t opening = text.find("/*", std::max(last_string_end, text.rfind("*/") + 1));
    if (at == text.size() && opening != text.npos) return {opening, "this comment never ends"};
    return {at, "a comment starts with // or /*"};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's Handler concept fixes these names.

/// Builds a Document from the parser's events.
class DocumentBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, DocumentBuilder> {
public:
    explicit DocumentBuilder(std::string_view text) : text_(text), stream_(text, document_.strings_) {
        // Unescaping never makes a string longer, so the size of the text is enough for all strings.
        document_.strings_.reserve(text.size());
    }

    Result<Document> build() && {
        const rapidjson::ParseResult parsed = rapidjson::Reader().Parse<parser_flags>(stream_, *this);
        if (!parsed.IsError()) return std::move(document_);
        return fail(locate(text_, refusal_ ? *refusal_ : explain(parsed, text_, last_string_end_)));
    }

    bool Null() { return add(Kind::Null); }
    bool Bool(bool value) { return add(Kind::Boolean, value ? 1 : 0); }

    /// fast_float converts the digits, because RapidJSON 1.1 does not always give the nearest double.
    bool RawNumber(const char* /*unused*/, rapidjson::SizeType size, bool /*copy*/) {
        const std::size_t start = stream_.Tell() - size;
        const std::string_view digits = text_.substr(start, size);
        if (const auto whole = parse_number<std::uint64_t>(digits)) return add(Kind::Unsigned, *whole);
        double number = 0;
        // "-0" is an integer, and so has no sign.
        if (digits != "-0") fast_float::from_chars(text_.data() + start, text_.data() + start + size, number);
        if (std::isinf(number)) return refuse(start, "this number is too large");
        add(Kind::Number);
        document_.values_.back().as_.number = number;
        return true;
    }

    /// Receives keys too.
    bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
        last_string_end_ = stream_.Tell();
        // The parser has checked the bytes, but lets the escape of a lone low surrogate through.
        if (!is_utf8({text, size})) return refuse(last_string_end_ - 1, bad_surrogate);
        add(Kind::String);
        document_.values_.back().as_.text = text;
        document_.values_.back().size_ = size;
        return true;
    }

    bool StartObject() { return open(Kind::Object); }
    bool StartArray() { return open(Kind::Array); }
    bool EndObject(rapidjson::SizeType size) { return close(size); }
    bool EndArray(rapidjson::SizeType size) { return close(size); }

private:
    bool add(Kind kind, std::uint64_t whole = 0) {
        Value& value = document_.values_.emplace_back();
        value.kind_ = kind;
        value.as_.whole = whole;
        return true;
    }

    bool open(Kind kind) {
        if (open_.size() == max_depth) {
            return refuse(stream_.Tell() - 1, "nested deeper than the limit of " + std::to_string(max_depth));
        }
        open_.push_back(document_.values_.size());
        return add(kind);
    }

    bool close(std::uint32_t size) {
        Value& container = document_.values_[open_.back()];
        container.size_ = size;
        container.as_.whole = document_.values_.size() - open_.back() - 1;
        open_.pop_back();
        return true;
    }

    bool refuse(std::size_t offset, std::string problem) {
        refusal_ = {offset, std::move(problem)};
        return false;
    }

    std::string_view text_;
    Document document_;
    ParserStream stream_;
    std::vector<std::size_t> open_;  ///< The indices of the containers that are not yet closed.
    std::size_t last_string_end_ = 0;
    std::optional<SyntaxError> refusal_;  ///< Set when this handler stops the parser.
};

// NOLINTEND(readability-identifier-naming)

const Value* Value::find(std::string_view key) const {
    for (Iterator at = begin(); at != end(); ++at) {
        const bool found = (*at).string() == key;
        ++at;
        if (found) return (*at).kind() == Kind::Null ? nullptr : &*at;
    }
    return nullptr;
}

std::optional<std::string> Value::repeated_key() const {
    for (Iterator at = begin(); at != end(); ++ ++at) {
        for (Iterator earlier = begin(); earlier != at; ++ ++earlier) {
            if ((*earlier).string() == (*at).string()) return std::string((*at).string());
        }
    }
    return {};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): owning the text frees a large scene's as soon as it is parsed.
Result<Document> Document::parse(std::string text) {
    if (text.size() > max_bytes) return fail("is larger than the limit of " + std::to_string(max_bytes) + " bytes");
    return DocumentBuilder(without_byte_order_mark(text)).build();
}

}  // namespace tumble::json
