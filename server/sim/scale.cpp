#include "server/sim/scale.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "server/physics/limits.hpp"
#include "server/physics/math/functions.hpp"
#include "server/physics/support/checks.hpp"
#include "server/sim/convert.hpp"

namespace tumble {
namespace {

using physics::DVec3;

/// A linear map, as the images of the three axes.
struct Stretch {
    std::array<DVec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    DVec3 operator()(DVec3 v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
    Vec3 operator()(Vec3 v) const { return to_vector((*this)(to_dvec3(v))); }

    [[nodiscard]] Point point(DVec3 v) const {
        const physics::Vec3 image = narrow((*this)(v));
        return {image.x, image.y, image.z};
    }

    /// The factor along each axis, without its sign.
    [[nodiscard]] DVec3 sizes() const { return abs(DVec3{axes[0].x, axes[1].y, axes[2].z}); }
    [[nodiscard]] bool mirrors() const { return dot(axes[0], cross(axes[1], axes[2])) < 0; }

    [[nodiscard]] bool keeps_axes() const {
        for (int axis = 0; axis < 3; ++axis) {
            if (length(physics::without_axes(axes[axis], 1U << axis)) > 1e-5 * sizes()[axis]) return false;
        }
        return true;
    }

    [[nodiscard]] bool keeps_circles() const {
        return keeps_axes() && std::abs(sizes().x - sizes().z) <= 1e-5 * sizes().x;
    }
    [[nodiscard]] bool keeps_spheres() const {
        return keeps_circles() && std::abs(sizes().x - sizes().y) <= 1e-5 * sizes().x;
    }

    bool operator==(const Stretch&) const = default;
};

const std::optional<Scale>& scale_of(const Shape& shape) {
    return std::visit([](const auto& any) -> const std::optional<Scale>& { return any.scale; }, shape);
}

/// Adds 16 points on a circle about an axis, or one point if the radius is 0.
void add_ring(std::vector<Point>& points, const Stretch& stretch, DVec3 center, DVec3 axis, double radius) {
    constexpr int sides = 16;
    const DVec3 u = widen(perpendicular(narrow(axis))), v = cross(axis, u);
    for (int side = 0; side < (radius > 1e-9 ? sides : 1); ++side) {
        const auto [sine, cosine] = physics::sine_cosine(2 * std::numbers::pi * side / sides);
        points.push_back(stretch.point(center + (u * cosine + v * sine) * radius));
    }
}

Hull round_hull(const Stretch& stretch, DVec3 start, DVec3 end, double radius) {
    constexpr int rings = 4;  // Between a pole and the equator.
    const DVec3 axis = normalized(end - start);
    std::vector<Point> points;
    for (int ring = 0; ring <= rings; ++ring) {
        const auto [sine, cosine] = physics::sine_cosine(std::numbers::pi / 2 * ring / rings);
        add_ring(points, stretch, start - axis * (radius * cosine), axis, radius * sine);
        add_ring(points, stretch, end + axis * (radius * cosine), axis, radius * sine);
    }
    return {std::move(points)};
}

std::vector<Point> stretched_points(const SharedList<Point>& points, const Stretch& stretch) {
    std::vector<Point> out;
    out.reserve(points.size());
    for (const auto& [x, y, z] : points) out.push_back(stretch.point({x, y, z}));
    return out;
}

physics::Result<Shape> stretched(const Shape& shape, Stretch stretch, std::size_t depth);

/// A size that is not valid is passed on as it is, so that the engine names it.
struct Stretcher {
    Stretch stretch;
    std::size_t depth;

    Shape operator()(const Plane& plane) const {
        const auto& [x, y, z] = stretch.axes;
        return Plane{{plane.normal.x / x.x, plane.normal.y / y.y, plane.normal.z / z.z}, plane.d};
    }

    Shape operator()(const Sphere& sphere) const {
        if (stretch.keeps_spheres() || sphere.radius <= 0) return Sphere{sphere.radius * stretch.sizes().x};
        return round_hull(stretch, {}, {}, sphere.radius);
    }

    Shape operator()(const Capsule& capsule) const {
        if (stretch.keeps_spheres() || capsule.radius <= 0)
            return Capsule{stretch(capsule.start), stretch(capsule.end), capsule.radius * stretch.sizes().x};
        return round_hull(stretch, to_dvec3(capsule.start), to_dvec3(capsule.end), capsule.radius);
    }

    Shape operator()(const Cylinder& cylinder) const {
        if (stretch.keeps_circles() || cylinder.radius <= 0 || cylinder.half_height <= 0)
            return Cylinder{cylinder.radius * stretch.sizes().x, cylinder.half_height * stretch.sizes().y};
        std::vector<Point> points;
        for (const double y : {-cylinder.half_height, cylinder.half_height})
            add_ring(points, stretch, {0, y, 0}, {0, 1, 0}, cylinder.radius);
        return Hull{std::move(points)};
    }

    /// A box or an AABB.
    template <class AnyBox>
    Shape operator()(const AnyBox& box) const {
        const DVec3 half = to_dvec3(box.half_extents);
        if (stretch.keeps_axes() || min_component(half) <= 0) return AnyBox{to_vector(scale(half, stretch.sizes()))};
        std::vector<Point> corners;
        corners.reserve(8);
        for (unsigned signs = 0; signs < 8; ++signs)
            corners.push_back(stretch.point(without_axes(half, signs) * 2 - half));
        return Hull{std::move(corners)};
    }

    Shape operator()(const Hull& hull) const { return Hull{stretched_points(hull.points, stretch)}; }

    Shape operator()(Mesh mesh) const {
        mesh.vertices = stretched_points(mesh.vertices, stretch);
        mesh.scale.reset();
        if (!stretch.mirrors()) return mesh;
        std::vector<Triangle> triangles = mesh.triangles.items();
        for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
        mesh.triangles = std::move(triangles);
        return mesh;
    }

    Shape operator()(const HeightField& field) const {
        std::vector<std::vector<float>> rows = field.heights.items();
        const auto width = static_cast<std::uint32_t>(rows.empty() ? 0 : rows[0].size());
        const bool valid = rows.size() > 1 && width > 1 && field.cell_size > 0 &&
                           std::ranges::all_of(rows, [&](const auto& row) { return row.size() == width; });
        if (!valid || (stretch.keeps_circles() && stretch.axes[0].x > 0 && stretch.axes[2].z > 0)) {
            for (std::vector<float>& row : rows) {
                for (float& height : row) height = stretch.point({0, height, 0})[1];
            }
            return HeightField{std::move(rows), field.cell_size * stretch.sizes().x};
        }
        std::vector<Point> vertices;
        std::vector<Triangle> triangles;
        for (std::uint32_t z = 0; z < rows.size(); ++z) {
            for (std::uint32_t x = 0; x < width; ++x) {
                vertices.push_back(Stretch{}.point({x * field.cell_size, rows[z][x], z * field.cell_size}));
                const std::uint32_t at = z * width + x, below = at + width;
                if (z + 1 < rows.size() && x + 1 < width)
                    triangles.insert(triangles.end(), {{at, below, at + 1}, {at + 1, below, below + 1}});
            }
        }
        return (*this)(Mesh{std::move(vertices), std::move(triangles)});
    }

    physics::Result<Shape> operator()(const Compound& compound) const {
        std::vector<CompoundChild> children = compound.children.items();
        for (std::size_t i = 0; i < children.size() && depth < physics::limits::max_compound_depth; ++i) {
            CompoundChild& child = children[i];
            const physics::Quat rotation = normalized(to_physics(child.rotation));
            Stretch own = stretch;
            if (stretch.axes[0].x != stretch.axes[1].y || stretch.axes[0].x != stretch.axes[2].z ||
                !stretch.keeps_axes()) {
                for (int axis = 0; axis < 3; ++axis)
                    own.axes[axis] = unrotate(rotation, stretch(rotate(rotation, Stretch{}.axes[axis])));
            }
            physics::Result<Shape> shape = stretched(child.shape, own, depth + 1);
            if (!shape)
                return physics::refuse(physics::element_path("children", i) + ".shape." + shape.error().field,
                                       shape.error().problem);
            child.shape = std::move(*shape), child.position = stretch(child.position);
        }
        return Compound{std::move(children)};
    }
};

bool has_scale(const Shape& shape) {
    const auto* compound = std::get_if<Compound>(&shape);
    return scale_of(shape) ||
           (compound != nullptr && std::ranges::any_of(compound->children, has_scale, &CompoundChild::shape));
}

/// Applies the shape's own scale, and then `stretch`.
physics::Result<Shape> stretched(const Shape& shape, Stretch stretch, std::size_t depth) {
    if (stretch == Stretch{} && !has_scale(shape)) return shape;
    const Scale own = scale_of(shape).value_or(Scale{1, 1, 1});
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double size = std::abs(own[axis]);
        if (const bool in_range = size >= 1e-6 && size <= 1e6; !in_range)
            return physics::refuse("scale", "must be from 0.000001 to 1000000 in size on each axis");
        stretch.axes[axis] *= own[axis];
    }
    return std::visit([&](const auto& any) -> physics::Result<Shape> { return Stretcher{stretch, depth}(any); }, shape);
}

}  // namespace

bool is_stretched(const Shape& shape) {
    const auto [x, y, z] = scale_of(shape).value_or(Scale{});
    return std::abs(x) != std::abs(y) || std::abs(x) != std::abs(z);
}

bool is_round(const Shape& shape) {
    return std::holds_alternative<Sphere>(shape) || std::holds_alternative<Capsule>(shape) ||
           std::holds_alternative<Cylinder>(shape);
}

physics::Result<Shape> apply_scale(const Shape& shape) { return stretched(shape, {}, 0); }

}  // namespace tumble
