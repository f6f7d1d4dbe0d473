#include "server/assets/gltf/loose_json.hpp"

#include <cmath>

#include "protocol/json/write.hpp"

namespace tumble::server::gltf {
namespace {

std::string_view without_outer_spaces(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

/// One word or number as JSON. Anything else is returned as it is.
std::string scalar_as_json(std::string_view text) {
    std::string word = lower_case(without_outer_spaces(text));
    if (word == "true" || word == "yes" || word == "on") return "true";
    if (word == "false" || word == "no" || word == "off") return "false";
    if (word.starts_with("0x")) {
        std::uint64_t whole = 0;
        const char* last = word.data() + word.size();
        const auto [end, error] = std::from_chars(word.data() + 2, last, whole, 16);
        if (error == std::errc{} && end == last) return std::to_string(whole);
    }
    if (word.starts_with('+')) word.erase(0, 1);
    const std::optional<double> number = parse_number<double>(word);
    return number && std::isfinite(*number) ? json::to_text(*number) : std::string(text);
}

/// Words or numbers between commas, within any kind of brackets or none.
std::string list_as_json(std::string_view text) {
    if (text.size() >= 2 && (text[0] == '(' || text[0] == '[')) text = text.substr(1, text.size() - 2);
    std::string out = "[";
    for (std::size_t comma = 0; (comma = text.find(',')) != text.npos; text.remove_prefix(comma + 1))
        out += scalar_as_json(text.substr(0, comma)) + ',';
    return out + scalar_as_json(text) + ']';
}

}  // namespace

std::string folded_key(std::string_view key) {
    std::string out = lower_case(key);
    std::erase_if(out, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
    return out;
}

std::optional<json::Document> parse_loosely(std::string_view text) {
    text = without_outer_spaces(text);
    Result<json::Document> document = json::Document::parse(std::string(text));
    if (!document) {
        const bool is_list = text.find(',') != text.npos;
        document = json::Document::parse(is_list ? list_as_json(text) : scalar_as_json(text));
    }
    if (!document) return {};
    return std::move(*document);
}

std::optional<bool> as_flag(const json::Value& value) {
    if (value.kind() == json::Kind::Boolean) return value.boolean();
    if (value.is_number() && (value.number() == 0 || value.number() == 1)) return value.number() == 1;
    return {};
}

}  // namespace tumble::server::gltf
