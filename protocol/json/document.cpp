#include "protocol/json/document.hpp"

#include <algorithm>
#include <optional>

#include <nlohmann/json.hpp>

#include "protocol/message/text.hpp"

namespace tumble::json {
namespace {

constexpr std::size_t nowhere = std::string::npos;

struct SyntaxError {
    std::size_t offset = 0;
    std::string problem;
};

/// "line 3, column 11: problem", with columns in characters.
std::string locate(std::string_view text, const SyntaxError& error) {
    const std::string_view before = text.substr(0, error.offset);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto column = std::ranges::count_if(line, [](char byte) { return (byte & 0xC0) != 0x80; });
    return "line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " + std::to_string(column + 1) +
           ": " + error.problem;
}

/// The offset of the quote that closes the string opened at `start`, or past the end.
std::size_t closing_quote(std::string_view text, std::size_t start) {
    std::size_t at = start + 1;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    return at;
}

/// The offset just past the comment that opens at `start`; `start` if none does; `nowhere` if it never ends.
std::size_t comment_end(std::string_view text, std::size_t start) {
    if (text.substr(start, 2) == "//") return std::min(text.find_first_of("\r\n", start), text.size());
    if (text.substr(start, 2) != "/*") return start;
    const std::size_t close = text.find("*/", start + 2);
    return close == nowhere ? nowhere : close + 2;
}

/// Turns comments and trailing commas into spaces, so that all else keeps its place, and bounds the nesting.
std::optional<SyntaxError> make_strict(std::string& text) {
    int depth = 0;
    char previous = '[';
    std::size_t open_comma = nowhere;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char next = text[at];
        if (next == '/') {
            const std::size_t end = comment_end(text, at);
            if (end == nowhere) return SyntaxError{at, "this comment never ends"};
            std::replace_if(&text[at], &text[end], [](char byte) { return byte != '\n'; }, ' ');
            if (end > at) continue;
        }
        if (next == ' ' || next == '\t' || next == '\r' || next == '\n') continue;
        if (next == '\0') return SyntaxError{at, "unexpected zero byte"};
        if (next == '"') at = closing_quote(text, at);
        if ((next == '[' || next == '{') && ++depth > max_depth) {
            return SyntaxError{at, "nested deeper than the limit of " + std::to_string(max_depth)};
        }
        if (next == ']' || next == '}') {
            --depth;
            if (open_comma != nowhere) text[open_comma] = ' ';
        }
        open_comma = next == ',' && previous != '[' && previous != '{' ? at : nowhere;
        previous = next;
    }
    return {};
}

/// The library's message without its own prefix and its echo of the input, which has no bound.
std::string reason_for(const nlohmann::json::exception& error) {
    if (dynamic_cast<const nlohmann::json::out_of_range*>(&error)) return "this number is too large";
    std::string_view reason = error.what();
    if (const std::size_t dash = reason.find(" - "); dash != nowhere) reason.remove_prefix(dash + 3);
    reason = reason.substr(0, reason.find("; last read"));
    if (reason.find("UTF-8") != nowhere) return "this text is not UTF-8; save the file as UTF-8";
    if (reason == "invalid literal") {
        return "expected a key or text in straight double quotes, a number such as -0.5, true, false or null";
    }
    if (reason.ends_with("after backslash")) return "a backslash starts an escape here; write a path with /";
    return escape(reason);
}

}  // namespace

/// Receives the parser's events.
class DocumentBuilder {
public:
    /// No string is longer than it is in the text, so `text_size` bytes hold them all.
    explicit DocumentBuilder(std::size_t text_size) { document.strings_.reserve(text_size); }

    bool null() { return add(Kind::Null); }
    bool boolean(bool value) { return add(Kind::Boolean, value ? 1 : 0); }
    bool number_unsigned(std::uint64_t value) { return add(Kind::Unsigned, value); }
    bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value), {}); }

    bool number_float(double value, const std::string& /*text*/) {
        add(Kind::Number);
        document.values_.back().as_.number = value;
        return true;
    }

    bool string(const std::string& text) {
        add(Kind::String);
        std::vector<char>& strings = document.strings_;
        document.values_.back().as_.text = strings.data() + strings.size();
        document.values_.back().size_ = static_cast<std::uint32_t>(text.size());
        strings.insert(strings.end(), text.begin(), text.end());
        return true;
    }

    bool key(const std::string& text) { return string(text); }
    bool start_object(std::size_t /*size*/) { return open(Kind::Object); }
    bool start_array(std::size_t /*size*/) { return open(Kind::Array); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }
    static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }

    bool parse_error(std::size_t consumed, const std::string& /*token*/, const nlohmann::json::exception& exception) {
        error = {std::max<std::size_t>(consumed, 1) - 1, reason_for(exception)};
        return false;
    }

    Document document;
    SyntaxError error;

private:
    bool add(Kind kind, std::uint64_t whole = 0) {
        if (!open_.empty()) ++document.values_[open_.back()].size_;
        Value& value = document.values_.emplace_back();
        value.kind_ = kind;
        value.as_.whole = whole;
        return true;
    }

    bool open(Kind kind) {
        add(kind);
        open_.push_back(document.values_.size() - 1);
        return true;
    }

    bool close() {
        document.values_[open_.back()].as_.whole = document.values_.size() - open_.back() - 1;
        open_.pop_back();
        return true;
    }

    std::vector<std::size_t> open_;
};

const Value* Value::find(std::string_view key) const {
    for (Iterator at = begin(); at != end(); ++at) {
        const bool found = (*at).string() == key;
        ++at;
        if (found) return (*at).kind() == Kind::Null ? nullptr : &*at;
    }
    return nullptr;
}

Result<Document> Document::parse(std::string text) {
    if (text.size() > max_bytes) return fail("is larger than the limit of " + std::to_string(max_bytes) + " bytes");
    if (const auto error = make_strict(text)) return fail(locate(text, *error));
    DocumentBuilder builder(text.size());
    if (!nlohmann::json::sax_parse(text, &builder)) return fail(locate(text, builder.error));
    return std::move(builder.document);
}

}  // namespace tumble::json
