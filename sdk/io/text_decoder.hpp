#pragma once

#include <cstddef>
#include <string>

#include "protocol/message/basics.hpp"

namespace tumble {

/// Turns text as an editor saved it into UTF-8. The text may be UTF-8, UTF-16 or UTF-32, in either byte order, with or
/// without a byte-order mark. UTF-8 is passed through unchecked, so a stray Latin-1 byte in a comment does no harm.
class TextDecoder {
public:
    /// Decodes the next bytes of a stream, and holds back a character that they end in the middle of. The first bytes
    /// decide the encoding. `last` says that the stream ends with them. After an error the decoder is of no more use.
    Result<std::string> decode(std::string bytes, bool last);

    struct Encoding;

private:
    const Encoding* encoding_ = nullptr;
    std::string held_back_;
    std::size_t offset_ = 0;  ///< Of `held_back_` in the stream, in bytes.
};

/// Decodes a whole text.
inline Result<std::string> to_utf8(std::string bytes) { return TextDecoder().decode(std::move(bytes), true); }

}  // namespace tumble
