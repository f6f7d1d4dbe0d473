#pragma once

#include <cstdint>

namespace tumble {

/// The number under which a client was sent a shape. Bodies with equal shapes share one.
using ShapeId = std::uint32_t;

}  // namespace tumble
