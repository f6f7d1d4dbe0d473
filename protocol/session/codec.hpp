#pragma once

#include "protocol/channel/basics.hpp"
#include "protocol/session/messages.hpp"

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

/// Reads a message that is a sound Snapshot into the memory that `part` has. Returns false for any other.
bool decode_snapshot(Bytes bytes, Snapshot& part);

/// To and from a ShapeFile.
std::vector<std::uint8_t> encode_shape(const Shape& shape);
Result<Shape> decode_shape(const std::vector<std::uint8_t>& file);

}  // namespace tumble
