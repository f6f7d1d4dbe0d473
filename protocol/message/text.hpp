#pragma once

#include <charconv>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "protocol/message/basics.hpp"

namespace tumble {

/// Whether `text` is valid UTF-8.
bool is_utf8(std::string_view text);

/// Whether `text` is valid UTF-8 with no control character.
bool is_printable(std::string_view text);

/// Like is_printable(), but allows tabs and line ends.
bool is_text(std::string_view text);

/// Makes untrusted text safe for a log or a terminal: each byte that is not printable becomes \xNN.
std::string escape(std::string_view text);

/// Like escape(), but in double quotes, and cut short after about 128 bytes.
std::string quote(std::string_view text);

/// The start of `text`: at most `max_size` bytes, never cut within a character.
std::string_view first_bytes(std::string_view text, std::size_t max_size);

/// Only ASCII letters change, whatever the locale.
std::string lower_case(std::string_view text);

/// Empty unless all of `text` is a number that the type can hold.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number number{};
    const char* last = std::to_address(text.end());
    const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, number);
    return error == std::errc{} && end == last ? std::optional(number) : std::nullopt;
}

/// The id of a body, a joint or a player, in decimal.
template <class Id>
std::string id_text(Id id) {
    return std::to_string(static_cast<std::uint64_t>(id));
}

/// The word in `known` that is most like `word`, by edit distance. `known` must not be empty.
std::string_view nearest(std::string_view word, std::span<const std::string_view> known);

/// `unknown WHAT "word"; the nearest is "ward"`
std::string describe_unknown(std::string_view what, std::string_view word, std::span<const std::string_view> known);

}  // namespace tumble
