#pragma once

#include <vector>

#include "protocol/message/shape.hpp"

namespace tumble::server::gltf {

/// A solid that is thinner than this is thickened to it, m.
inline constexpr double min_thickness = 0.002;

/// Few enough of the points for the engine to make a hull of. If the hull of them all has too many corners, it keeps
/// those that stand out most and the outermost on each axis. Of points in a plane it keeps half as many.
std::vector<Point> hull_corners(std::vector<Point> points);

/// Gives corners that lie in a plane or on a line a volume. The result is empty if they all lie at one point.
std::vector<Point> thickened(std::vector<Point> corners);

}  // namespace tumble::server::gltf
