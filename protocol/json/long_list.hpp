#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace tumble::json {

/// Finds which of the root object's `keys` has an array of more than `max_items`. It stores no values, so a text can be
/// refused before it is made a Document. It stops at a syntax error, and leaves that for Document::parse() to report.
std::optional<std::string_view> find_long_list(std::string_view text, std::span<const std::string_view> keys,
                                               std::size_t max_items);

}  // namespace tumble::json
