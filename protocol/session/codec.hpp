#pragma once

#include "protocol/channel/basics.hpp"
#include "protocol/session/messages.hpp"

namespace tumble {

enum class Sender : std::uint8_t { Client, Server };

/// Why bytes are not a message.
struct BadMessage {
    RequestId request = 0;  ///< 0 if the request id could not be read.
    std::string error;
    bool unknown_type = false;  ///< Well formed, but of a later version of the protocol.
};

/// Returns a FlatBuffer without a size prefix. It lies in a buffer of the calling thread, and lasts until that
/// thread's next call. Once that buffer has grown, encoding a snapshot allocates nothing.
Bytes encode(const Message& message);

/// Verifies and reads a FlatBuffer, at any alignment, and refuses a type that `sender` may not send.
tl::expected<Message, BadMessage> decode(Bytes bytes, Sender sender);

/// Reads a valid Snapshot message into `part`, reusing its memory. Returns false for any other message.
bool decode_snapshot(Bytes bytes, Snapshot& part);

/// Convert between a shape and the bytes of a ShapeFile.
std::vector<std::uint8_t> encode_shape(const Shape& shape);
Result<Shape> decode_shape(const std::vector<std::uint8_t>& file);

}  // namespace tumble
