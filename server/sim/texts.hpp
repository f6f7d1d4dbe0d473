#pragma once

#include <string_view>

#include "protocol/message/body.hpp"
#include "protocol/message/fault.hpp"
#include "protocol/message/values.hpp"

// A game's texts reach every client, so each is bounded and is UTF-8.
namespace tumble::server {

inline constexpr std::size_t max_world_name_bytes = 64;
inline constexpr std::size_t max_visual_bytes = 256;
inline constexpr std::size_t max_params_bytes = 16 << 10;
/// The largest whole number that every reader of JSON keeps exact.
inline constexpr std::uint64_t max_seed = (std::uint64_t{1} << 53) - 1;

/// One line that is not empty.
Check check_key(std::string_view key);
/// One line of at most that many bytes.
Check check_word(std::string_view word, std::size_t most = max_word_bytes);

Check check_label(std::string_view tag, std::string_view data);
Check check_appearance(std::string_view visual, const std::optional<Visibility>& visible_to);
Check check_value(std::string_view value);
Check check_custom(const Custom& message);
Check check_control_event(std::string_view name, std::string_view data);

/// A match's parameters are a JSON object, or empty.
Check check_params(std::string_view json);
/// Checks both, and names the one at fault.
Check check_params(std::string_view params, std::optional<std::uint64_t> seed);
/// A world's name is safe in logs, URLs and file names alike.
Check check_world_name(std::string_view name);
Check check_kick_reason(std::string_view reason);

}  // namespace tumble::server
