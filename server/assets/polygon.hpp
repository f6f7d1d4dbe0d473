#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "protocol/message/shape.hpp"

namespace tumble::server {

/// Appends the triangles of a polygon, which may be concave, in its winding. `corners` index `vertices`.
/// A convex polygon becomes a fan from its first corner.
void triangulate(std::vector<std::uint32_t> corners, std::span<const Point> vertices, std::vector<Triangle>& out);

}  // namespace tumble::server
