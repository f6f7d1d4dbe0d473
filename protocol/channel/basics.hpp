#pragma once

#include <cstdint>
#include <span>

#include "protocol/message/link.hpp"

namespace tumble {

using Bytes = std::span<const std::uint8_t>;

/// Where a connection's bytes go. It never blocks, and never calls back into the connection.
class Outlet {
public:
    virtual ~Outlet() = default;

    /// Returns how many bytes were accepted. A datagram is accepted whole, even if it is then lost.
    virtual std::size_t write(Bytes bytes) = 0;
};

}  // namespace tumble
