// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/message/basics.hpp"
#include "protocol/message/shared_list.hpp"

namespace tumble {

/// A position or a direction in single precision.
using Point = std::array<float, 3>;

/// Indices of vertices, counter-clockwise from outside.
using Triangle = std::array<std::uint32_t, 3>;

/// A factor for each axis. In JSON and Lua, one number stands for three equal ones.
using Scale = std::array<double, 3>;

/// The friction and restitution of some of a mesh's triangles.
struct Material {
    std::optional<double> friction;     ///< The body's if left out.
    std::optional<double> restitution;  ///< The body's if left out.
    bool operator==(const Material&) const = default;
};

/// An infinite plane, solid on the side away from its normal: the points P with P . normal + d = 0. Always static.
struct Plane {
    Vec3 normal{0, 1, 0};        ///< Points out of the solid. (0, 1, 0) if left out.
    double d = 0;                ///< The origin's height above the plane, m.
    std::optional<Scale> scale;  ///< Multiplies its size along each axis.
    bool operator==(const Plane&) const = default;
};

/// A sphere centred on the origin.
struct Sphere {
    double radius = 0;           ///< In metres. Required.
    std::optional<Scale> scale;  ///< Multiplies its size along each axis.
    bool operator==(const Sphere&) const = default;
};

/// An oriented box.
struct Box {
    Vec3 half_extents;           ///< Half its size on each axis, m. Required.
    std::optional<Scale> scale;  ///< Multiplies its size along each axis.
    bool operator==(const Box&) const = default;
};

/// The points within `radius` of a segment.
struct Capsule {
    Vec3 start;                  ///< One end of the segment. Required.
    Vec3 end;                    ///< The other end of the segment. Required.
    double radius = 0;           ///< In metres. Required.
    std::optional<Scale> scale;  ///< Multiplies its size along each axis.
    bool operator==(const Capsule&) const = default;
};

/// A box that never rotates.
struct Aabb {
    Vec3 half_extents;           ///< Half its size on each axis, m. Required.
    std::optional<Scale> scale;  ///< Multiplies its size along each axis.
    bool operator==(const Aabb&) const = default;
};

/// A cylinder along Y, centred on the origin.
struct Cylinder {
    double radius = 0;           ///< In metres. Required.
    double half_height = 0;      ///< In metres. Required.
    std::optional<Scale> scale;  ///< Multiplies its size along each axis.
    bool operator==(const Cylinder&) const = default;
};

/// The convex hull of the points.
struct Hull {
    SharedList<Point> points;    ///< The points must enclose a volume, or in 2D an area.
    std::optional<Scale> scale;  ///< Multiplies its size along each axis.
    /// An OBJ or glTF file in place of the points, relative to the scene's folder. Only a scene file may give it.
    std::string file;
    bool operator==(const Hull&) const = default;
};

struct CompoundChild;

/// Solids that move as one.
struct Compound {
    SharedList<CompoundChild> children;  ///< The parts of the compound. Required.
    std::optional<Scale> scale;          ///< Multiplies its size along each axis.
    bool operator==(const Compound&) const = default;
};

/// A surface of triangles. Static or kinematic.
struct Mesh {
    SharedList<Point> vertices;      ///< In metres.
    SharedList<Triangle> triangles;  ///< Indices of vertices from 0, counter-clockwise from outside.
    /// An OBJ or glTF file in place of the two lists, relative to the scene's folder. Only a scene file may give it.
    std::string file;
    std::optional<Scale> scale;      ///< Multiplies its size along each axis.
    SharedList<Material> materials;  ///< The materials that `triangle_materials` chooses from: at most 256.
    SharedList<std::uint32_t> triangle_materials;  ///< For each triangle, an index into `materials`, from 0.
    bool operator==(const Mesh&) const = default;
};

/// Terrain as a grid of heights, whose first sample is above the origin. Always static.
struct HeightField {
    /// In metres. Each row runs along +X, and the rows follow one another along +Z. Required.
    SharedList<std::vector<float>> heights;
    double cell_size = 1;        ///< The distance between samples, m.
    std::optional<Scale> scale;  ///< Multiplies its size along each axis.
    bool operator==(const HeightField&) const = default;
};

/// The geometry of a body or a query.
using Shape = std::variant<Plane, Sphere, Box, Capsule, Aabb, Cylinder, Hull, Compound, Mesh, HeightField>;

/// A solid or a compound, placed in its parent.
struct CompoundChild {
    Shape shape;                     ///< Not a plane, a mesh or a height field. Required.
    Vec3 position;                   ///< In its parent's frame.
    Quat rotation;                   ///< A unit quaternion, in its parent's frame.
    std::optional<double> friction;  ///< If left out, it is that of the enclosing compound child, or else the body's.
    /// If left out, it is that of the enclosing compound child, or else the body's.
    std::optional<double> restitution;
    bool operator==(const CompoundChild&) const = default;
};

}  // namespace tumble
