#pragma once

#include <charconv>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "protocol/message/basics.hpp"

namespace tumble {

/// Whether `text` is valid UTF-8 with no control character.
bool is_printable(std::string_view text);

/// The same, but tabs and line ends are allowed.
bool is_text(std::string_view text);

/// Someone else's text, made safe for a log or a terminal: what is not printable becomes \xNN.
std::string escape(std::string_view text);

/// The same in double quotes, and cut short after about 128 bytes.
std::string quote(std::string_view text);

/// The start of `text`: at most that many bytes, and no part of a character.
std::string_view first_bytes(std::string_view text, std::size_t most);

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

/// The number of a body, a joint or a player.
template <class Id>
std::string id_text(Id id) {
    return std::to_string(static_cast<std::uint64_t>(id));
}

/// The one of `known`, which must not be empty, that takes the fewest edits to reach.
std::string_view nearest(std::string_view word, std::span<const std::string_view> known);

/// `unknown WHAT "word"; the nearest is "ward"`
std::string describe_unknown(std::string_view what, std::string_view word, std::span<const std::string_view> known);

/// Text as an editor saved it (UTF-8, UTF-16 or UTF-32, with or without a byte-order mark) as plain UTF-8.
Result<std::string> to_utf8(std::string bytes);

/// A file's bytes. The error does not repeat the file's name.
Result<std::string> read_file(const std::filesystem::path& file, std::size_t max_bytes);
/// The same as UTF-8.
Result<std::string> read_text_file(const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace tumble
