#include "server/assets/gltf/primitives.hpp"

#include "server/assets/gltf/hull.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/scale.hpp"

namespace tumble::server::gltf {
namespace {

struct Extent {
    DVec3 center;
    DVec3 half;
};

Extent extent_of(const std::vector<Point>& points) {
    DVec3 low = widened(points[0]), high = low;
    for (const Point& point : points) low = min(low, widened(point)), high = max(high, widened(point));
    return {(low + high) / 2, (high - low) / 2};
}

/// `stretch` is a transform as seen from its own rigid part.
bool is_sheared(const Affine& stretch) {
    for (int axis = 0; axis < 3; ++axis) {
        const DVec3 image = stretch.axes[axis];
        if (length(without_axes(image, 1U << axis)) > 1e-5 * length(image)) return true;
    }
    return false;
}

DVec3 sizes_of(const Affine& stretch) { return abs(DVec3{stretch.axes[0].x, stretch.axes[1].y, stretch.axes[2].z}); }

/// Raises each half extent to the least that a solid may have. Empty if all three are below it.
std::optional<DVec3> solid_half(DVec3 half) {
    constexpr double least = min_thickness / 2;
    if (max_component(half) < least / 2) return {};
    return max(half, DVec3{least, least, least});
}

CompoundChild placed_child(Shape shape, const Affine& frame, DVec3 center = {}) {
    if (auto* capsule = std::get_if<Capsule>(&shape)) {
        for (Vec3* end : {&capsule->start, &capsule->end}) *end = to_vector(frame.point(center + to_dvec3(*end)));
        return {std::move(shape)};
    }
    const Quat rotation = std::holds_alternative<Sphere>(shape) ? Quat{} : rotation_of(frame);
    return {std::move(shape), to_vector(frame.point(center)), rotation};
}

std::optional<CompoundChild> box_child(const Extent& box, const Affine& transform) {
    const Affine frame = rigid_part(transform), stretch = relative_to(frame, transform);
    if (!is_sheared(stretch)) {
        const std::optional<DVec3> half = solid_half(scale(box.half, sizes_of(stretch)));
        if (!half) return {};
        return placed_child(Box{to_vector(*half)}, frame, stretch.point(box.center));
    }
    std::vector<Point> corners(8);
    for (unsigned signs = 0; signs < 8; ++signs)
        corners[signs] = to_point(box.center + without_axes(box.half, signs) * 2 - box.half);
    corners = thickened(transformed(corners, transform));
    if (corners.empty()) return {};
    return CompoundChild{Hull{std::move(corners)}};
}

/// Y, unless another axis costs at least 1% less.
template <class Cost>
int cheapest_axis(const Cost& cost) {
    const int other = cost(0) <= cost(2) ? 0 : 2;
    return cost(other) < 0.99 * cost(1) ? other : 1;
}

/// The axis about which the smallest cylinder holds the points.
int cylinder_axis(const std::vector<Point>& points, DVec3 center, DVec3 half) {
    return cheapest_axis([&](int axis) {
        double squared = 0;
        for (const Point& point : points)
            squared = std::max(squared, length_squared(without_axes(widened(point) - center, 1U << axis)));
        return squared * half[axis];
    });
}

}  // namespace

std::optional<CompoundChild> fitted_primitive(const Collider& collider, const Affine& transform, bool upright) {
    const std::vector<Point>& corners = collider.geometry->corners();
    if (corners.empty()) return {};
    if (collider.kind == ColliderKind::Box) return box_child(extent_of(corners), transform);

    const Affine frame = rigid_part(transform);
    const std::vector<Point> points = transformed(corners, relative_to(frame, transform));
    const Extent extent = extent_of(points);
    const std::optional<DVec3> solid = solid_half(extent.half);
    if (!solid) return {};
    const DVec3 half = *solid;
    if (collider.kind == ColliderKind::Sphere) return placed_child(Sphere{max_component(half)}, frame, extent.center);

    const bool is_capsule = collider.kind == ColliderKind::Capsule;
    int axis = 1;
    if (!is_capsule) axis = cylinder_axis(points, extent.center, half);
    if (is_capsule && !upright) axis = cheapest_axis([&](int along) { return 1 / half[along]; });
    // This frame has its Y along that axis.
    const Affine turned{{frame.axes[(axis + 2) % 3], frame.axes[axis], frame.axes[(axis + 1) % 3]},
                        frame.point(extent.center)};
    const double across = max_component(without_axes(half, 1U << axis));
    if (!is_capsule) return placed_child(Cylinder{across, half[axis]}, turned);
    const double radius = std::min(across, half[axis]), end = half[axis] - radius;
    return placed_child(Capsule{{0, -end, 0}, {0, end, 0}, radius}, turned);
}

std::optional<CompoundChild> scaled_primitive(const Shape& shape, const Affine& transform) {
    if (const auto* box = std::get_if<Box>(&shape)) return box_child({{}, to_dvec3(box->half_extents)}, transform);
    const Affine frame = rigid_part(transform);
    const DVec3 sizes = sizes_of(relative_to(frame, transform));
    if (min_component(sizes) < 1e-6) return {};
    if (std::holds_alternative<Plane>(shape)) {
        const DVec3 across = normalized(cross(transform.axes[2], transform.axes[0]));
        const DVec3 normal = dot(across, transform.axes[1]) < 0 ? -across : across;
        return CompoundChild{Plane{to_vector(normal), -dot(normal, transform.origin)}};
    }
    Shape sized = shape;
    std::visit([&](auto& any) { any.scale = Scale{sizes.x, sizes.y, sizes.z}; }, sized);
    physics::Result<Shape> scaled = apply_scale(sized);
    if (!scaled) refuse(fault_of(scaled)->message());
    return placed_child(std::move(*scaled), frame);
}

}  // namespace tumble::server::gltf
