#pragma once

#include <cstdint>

namespace tumble {

/// The form in which a client gets the states of bodies.
enum class Encoding : std::uint8_t { Plain, PackedV1, PackedV2 };

/// Each version of the protocol has its own version of the packed encoding.
constexpr Encoding encoding_of(bool packed, std::uint32_t version) {
    return !packed ? Encoding::Plain : version < 2 ? Encoding::PackedV1 : Encoding::PackedV2;
}

}  // namespace tumble
