#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>

// The texts that mean something only to a game.
namespace tumble {

inline constexpr std::size_t max_word_bytes = 64;      ///< Of a tag, a key or a topic.
inline constexpr std::size_t max_data_bytes = 1024;    ///< Of a body's data or a world's value.
inline constexpr std::size_t max_custom_bytes = 4096;  ///< Of a custom message's data.
inline constexpr std::size_t max_values = 256;         ///< In one world.

/// A world's key-value state. No value is empty.
using Values = std::map<std::string, std::string, std::less<>>;

struct KeyValue {
    std::string key;
    std::string value;  ///< Empty: the key is gone.
    bool operator==(const KeyValue&) const = default;
};

inline void store_value(Values& values, const std::string& key, const std::string& value) {
    value.empty() ? void(values.erase(key)) : void(values.insert_or_assign(key, value));
}

/// A message between a client and its world's rules, either way.
struct Custom {
    std::string topic;
    std::string data;
    bool operator==(const Custom&) const = default;
};

}  // namespace tumble
