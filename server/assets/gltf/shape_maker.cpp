#include "server/assets/gltf/shape_maker.hpp"

#include <cmath>

#include "server/assets/gltf/hull.hpp"
#include "server/assets/gltf/primitives.hpp"
#include "server/physics/limits.hpp"
#include "server/sim/convert.hpp"

namespace tumble::server::gltf {
namespace {

/// A transform's numbers to about six digits, so that scales which differ only by an exporter's rounding are equal.
std::array<double, 12> rounded_numbers(const Affine& transform) {
    std::array<double, 12> out{};
    for (std::size_t column = 0; column < 4; ++column) {
        const DVec3 v = column < 3 ? transform.axes[column] : transform.origin;
        // The factor keeps the usual scales, such as 1 and 0.5, away from where the step changes.
        const double size = std::max(1.3 * max_component(abs(v)), column < 3 ? 1e-30 : 1);
        const double step = std::ldexp(1.0, std::ilogb(size) - 19);
        for (int row = 0; row < 3; ++row) out[3 * column + row] = std::round(v[row] / step) * step;
    }
    return out;
}

/// The engine drops the triangles that have no area, by the same measure, and refuses a mesh with none left.
bool has_area(const Mesh& mesh) {
    return std::ranges::any_of(mesh.triangles, [&](const Triangle& triangle) {
        const auto edge = [&](std::size_t to) {
            return widened(mesh.vertices[triangle[to]]) - widened(mesh.vertices[triangle[0]]);
        };
        const double area = length(cross(edge(1), edge(2)));
        return area > 2e-12 && area > 2e-6 * length(edge(1)) * length(edge(2));
    });
}

std::optional<Shape> baked_shape(const Collider& collider, const Affine& transform) {
    if (collider.kind == ColliderKind::Hull) {
        std::vector<Point> points = thickened(transformed(collider.geometry->corners(), transform));
        if (points.empty()) return {};
        return Hull{std::move(points)};
    }
    Mesh mesh = transformed(collider.geometry->mesh(), transform);
    if (!has_area(mesh)) return {};
    return mesh;
}

bool is_merged_mesh(const BodyPlan& body) {
    return body.colliders.size() > 1 && body.colliders[0].kind == ColliderKind::Mesh;
}

std::optional<Shape> merged_shape(const BodyPlan& body) {
    std::vector<PlacedGeometry> parts;
    parts.reserve(body.colliders.size());
    for (const Collider& part : body.colliders) parts.push_back({part.geometry, relative_to(body.frame, part.world)});
    Mesh mesh = merged(parts);
    if (!has_area(mesh)) return {};
    if (std::ranges::all_of(body.colliders, [](const Collider& part) { return part.material == Material{}; }))
        return mesh;

    std::vector<Material> materials;
    std::vector<std::uint32_t> indices;
    for (const Collider& part : body.colliders) {
        const auto index = static_cast<std::uint32_t>(std::ranges::find(materials, part.material) - materials.begin());
        if (index == materials.size()) materials.push_back(part.material);
        Budget(physics::limits::max_materials, "materials in one mesh").spend(materials.size());
        indices.insert(indices.end(), part.geometry->mesh().triangles.size(), index);
    }
    mesh.materials = std::move(materials), mesh.triangle_materials = std::move(indices);
    return mesh;
}

bool is_at_origin(const CompoundChild& child) {
    const auto [x, y, z, w] = child.rotation;
    return length(to_dvec3(child.position)) < 1e-6 && length(DVec3{x, y, z}) < 1e-7 * std::abs(w);
}

}  // namespace

void ShapeMaker::reserve(const BodyPlan& body) {
    Budget in_one_mesh(physics::limits::max_triangles, "triangles in one shape");
    for (const Collider& collider : body.colliders) {
        if (!collider.geometry) continue;
        const std::size_t count = collider.geometry->triangle_count();
        const bool is_mesh = collider.kind == ColliderKind::Mesh;
        if (is_mesh) in_one_mesh.spend(count);
        const bool is_first_use = counted_geometry_.insert(collider.geometry).second;
        const bool is_new_copy =
            (is_mesh || collider.kind == ColliderKind::Hull) &&
            counted_copies_
                .emplace(collider.geometry, collider.kind, rounded_numbers(relative_to(body.frame, collider.world)))
                .second;
        if (is_first_use || is_merged_mesh(body) || (is_new_copy && is_mesh)) {
            triangles_.spend(count);
        } else if (is_new_copy) {
            triangles_.spend(std::min(count, physics::limits::max_hull_vertices));
        }
    }
}

std::optional<CompoundChild> ShapeMaker::make_part(const Collider& collider, const BodyPlan& body) {
    const Affine transform = relative_to(body.frame, collider.world);
    if (collider.kind == ColliderKind::Implicit) return scaled_primitive(collider.implicit, transform);
    if (collider.kind != ColliderKind::Mesh && collider.kind != ColliderKind::Hull)
        return fitted_primitive(collider, transform, body.def.character.has_value());
    const auto [entry, is_new] = made_.try_emplace({collider.geometry, collider.kind, rounded_numbers(transform)});
    if (is_new) entry->second = baked_shape(collider, transform);
    if (!entry->second) return {};
    return CompoundChild{*entry->second};
}

std::optional<Shape> ShapeMaker::make(const BodyPlan& body) {
    const std::string no_size = "it has no collider, since its shape or its scale leaves no area";
    if (body.has_shape) return body.def.shape;
    if (is_merged_mesh(body)) {
        std::optional<Shape> mesh = merged_shape(body);
        if (!mesh) notes_.add(*body.node, no_size);
        return mesh;
    }
    std::vector<CompoundChild> parts;
    for (const Collider& collider : body.colliders) {
        std::optional<CompoundChild> part = make_part(collider, body);
        if (!part) {
            notes_.add(*collider.node, no_size);
            continue;
        }
        part->friction = collider.material.friction, part->restitution = collider.material.restitution;
        parts.push_back(std::move(*part));
    }
    if (parts.empty()) return {};
    if (body.colliders.size() == 1 && is_at_origin(parts[0])) return std::move(parts[0].shape);
    return Compound{std::move(parts)};
}

}  // namespace tumble::server::gltf
