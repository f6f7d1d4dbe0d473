#include "server/replication/shape_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "protocol/session/codec.hpp"

namespace tumble::server {
namespace {

/// How far a shape extends from its body's origin.
struct BoundingRadius {
    static double length(const Vec3& v) { return std::hypot(v.x, v.y, v.z); }

    static double furthest(const SharedList<Point>& points) {
        double most = 0;
        for (const Point& point : points) most = std::max(most, length({point[0], point[1], point[2]}));
        return most;
    }

    double operator()(const Plane& /*plane*/) const { return std::numeric_limits<double>::infinity(); }
    double operator()(const Sphere& sphere) const { return sphere.radius; }
    double operator()(const Box& box) const { return length(box.half_extents); }
    double operator()(const Aabb& box) const { return length(box.half_extents); }
    double operator()(const Capsule& c) const { return std::max(length(c.start), length(c.end)) + c.radius; }
    double operator()(const Cylinder& cylinder) const { return std::hypot(cylinder.radius, cylinder.half_height); }
    double operator()(const Hull& hull) const { return furthest(hull.points); }
    double operator()(const Mesh& mesh) const { return furthest(mesh.vertices); }

    double operator()(const Compound& compound) const {
        double most = 0;
        for (const CompoundChild& child : compound.children) {
            most = std::max(most, length(child.position) + std::visit(*this, child.shape));
        }
        return most;
    }

    double operator()(const HeightField& field) const {
        Vec3 corner{.z = field.cell_size * static_cast<double>(field.heights.size())};
        for (const std::vector<float>& row : field.heights) {
            corner.x = field.cell_size * static_cast<double>(row.size());
            for (const double height : row) corner.y = std::max(corner.y, std::abs(height));
        }
        return length(corner);
    }
};

}  // namespace

void ShapeTable::begin() {
    for (const ShapeId id : retired()) entries_[id] = {};
    indices_.recycle();
}

ShapeId ShapeTable::acquire(const Shape& shape) {
    const auto [found, fresh] = ids_.try_emplace(shape);
    if (fresh) {
        found->second = indices_.take();
        if (found->second == entries_.size()) entries_.emplace_back();
        entries_[found->second] = {shape, encode_shape(shape), static_cast<float>(std::visit(BoundingRadius{}, shape))};
        if (const Shape bare = without_materials(shape); bare != shape) {
            entries_[found->second].bytes_without_materials = encode_shape(bare);
        }
    }
    ++entries_[found->second].users;
    return found->second;
}

void ShapeTable::release(ShapeId id) {
    if (--entries_[id].users > 0) return;
    ids_.erase(entries_[id].shape);
    indices_.give_back(id);
}

}  // namespace tumble::server
