#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>

#include "protocol/message/value_messages.hpp"

// Tags, data, key-value state and custom messages: strings that only the game interprets.
namespace tumble {

inline constexpr std::size_t max_word_bytes = 64;      ///< The longest tag, key or topic.
inline constexpr std::size_t max_data_bytes = 1024;    ///< The longest data of a body or value of a world.
inline constexpr std::size_t max_custom_bytes = 4096;  ///< The longest data of a custom message.
inline constexpr std::size_t max_values = 256;         ///< The most keys in one world.

/// A world's key-value state. No value is empty.
using Values = std::map<std::string, std::string, std::less<>>;

/// An empty value removes the key.
inline void store_value(Values& values, const std::string& key, const std::string& value) {
    value.empty() ? void(values.erase(key)) : void(values.insert_or_assign(key, value));
}

}  // namespace tumble
