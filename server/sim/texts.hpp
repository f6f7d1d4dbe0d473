#pragma once

#include <string_view>

#include "protocol/message/fault.hpp"
#include "protocol/message/values.hpp"

// A game's texts reach every client, so each is bounded and is UTF-8.
namespace tumble::server {

/// One line of at most that many bytes.
Check check_word(std::string_view word, std::size_t most = max_word_bytes);

Check check_label(std::string_view tag, std::string_view data);
Check check_custom(const Custom& message);

}  // namespace tumble::server
