// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <string>

namespace tumble {

struct KeyValue {
    std::string key;
    std::string value;  ///< Left out if the key is gone.
    bool operator==(const KeyValue&) const = default;
};

/// A message between a client and its world's rules, either way. The server answers a client's with CommandResult.
struct Custom {
    std::string topic;  ///< At most 64 bytes. Required.
    std::string data;   ///< At most 4,096 bytes.
    bool operator==(const Custom&) const = default;
};

}  // namespace tumble
