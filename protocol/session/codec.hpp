#pragma once

#include "tumble/protocol/channel/basics.hpp"
#include "tumble/protocol/session/messages.hpp"

namespace tumble {

enum class Sender : std::uint8_t { Client, Server };

/// Why bytes are not a message.
struct BadMessage {
    RequestId request = 0;  ///< 0 if even that could not be read.
    std::string error;
    bool unknown_type = false;  ///< Well formed, but of a later version of the protocol.
};

/// Returns a FlatBuffer without a size prefix. It lies in a buffer of the calling thread, and lasts until that
/// thread's next call. A warm buffer makes a snapshot without allocating.
Bytes encode(const Message& message);

/// Verifies and reads a FlatBuffer, at any alignment, and refuses a type that `sender` may not send.
tl::expected<Message, BadMessage> decode(Bytes bytes, Sender sender);

}  // namespace tumble
