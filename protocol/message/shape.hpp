#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "protocol/message/basics.hpp"
#include "protocol/message/shared_list.hpp"

namespace tumble {

using Point = std::array<float, 3>;
/// Indices of vertices, counter-clockwise from outside.
using Triangle = std::array<std::uint32_t, 3>;

/// The points with P . normal + d = 0, solid behind.
struct Plane {
    Vec3 normal{0, 1, 0};
    double d = 0;
    bool operator==(const Plane&) const = default;
};

struct Sphere {
    double radius = 0;
    bool operator==(const Sphere&) const = default;
};

struct Box {
    Vec3 half_extents;
    bool operator==(const Box&) const = default;
};

struct Capsule {
    Vec3 start, end;
    double radius = 0;
    bool operator==(const Capsule&) const = default;
};

/// A box that never rotates.
struct Aabb {
    Vec3 half_extents;
    bool operator==(const Aabb&) const = default;
};

/// Along Y.
struct Cylinder {
    double radius = 0;
    double half_height = 0;
    bool operator==(const Cylinder&) const = default;
};

/// The convex hull of the points.
struct Hull {
    SharedList<Point> points;
    bool operator==(const Hull&) const = default;
};

struct CompoundChild;

struct Compound {
    SharedList<CompoundChild> children;
    bool operator==(const Compound&) const = default;
};

/// Static or kinematic.
struct Mesh {
    SharedList<Point> vertices;
    SharedList<Triangle> triangles;
    std::string file;  ///< For scene files alone. Loading one replaces it with the two lists.
    bool operator==(const Mesh&) const = default;
};

/// Rows along Z of heights along X, with the first sample at the origin. Static.
struct HeightField {
    SharedList<std::vector<float>> heights;
    double cell_size = 1;
    bool operator==(const HeightField&) const = default;
};

/// Cheap to copy, however large.
using Shape = std::variant<Plane, Sphere, Box, Capsule, Aabb, Cylinder, Hull, Compound, Mesh, HeightField>;

struct CompoundChild {
    Shape shape;
    Vec3 position;
    Quat rotation;
    bool operator==(const CompoundChild&) const = default;
};

}  // namespace tumble
