#include "server/assets/gltf/implicit_shapes.hpp"

#include <numbers>

#include "protocol/message/text.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/math/functions.hpp"

namespace tumble::server::gltf {
namespace {

double length_or(const Item& item, double fallback) {
    const double value = item.number_or(fallback);
    if (value < 0 || value > physics::limits::max_position) item.refuse("must be from 0 to 1000000");
    return value;
}

Collider implicit_collider(Shape shape) { return {.kind = ColliderKind::Implicit, .implicit = std::move(shape)}; }

/// A capsule or a cylinder along Y. `height` lies between the centres of its two ends.
struct Taper {
    double height, bottom_radius, top_radius;
};

Taper taper_of(const Item& sizes, Vendor vendor, bool is_capsule) {
    const bool is_omi = vendor == Vendor::Omi;
    if (is_omi && !sizes["radiusTop"] && !sizes["radiusBottom"]) {
        // In the drafts that have one radius, a capsule's height includes its caps.
        const double radius = length_or(sizes["radius"], 0.5), height = length_or(sizes["height"], 2);
        return {is_capsule ? std::max(0.0, height - 2 * radius) : height, radius, radius};
    }
    const double radius = is_omi ? 0.5 : 0.25, omi_height = is_capsule ? 1 : 2;
    return {length_or(sizes["height"], is_omi ? omi_height : 0.5), length_or(sizes["radiusBottom"], radius),
            length_or(sizes["radiusTop"], radius)};
}

/// The engine has no cone or tapered capsule, so each becomes a hull of points on rings.
Mesh taper_points(const Taper& taper, bool is_capsule) {
    const int sides = is_capsule ? 16 : 32, bands = is_capsule ? 8 : 0;
    std::vector<Point> points;
    for (const double end : {-0.5, 0.5}) {
        const double radius = end < 0 ? taper.bottom_radius : taper.top_radius;
        for (int band = 0; band <= bands; ++band) {
            const auto [out, up] = physics::sine_cosine(std::numbers::pi * (is_capsule ? 1.0 * band / bands : 0.5));
            const bool at_pole = is_capsule && band % bands == 0;
            const double y = end * taper.height + (is_capsule ? radius * up : 0), ring = at_pole ? 0 : radius * out;
            for (int side = 0; side < sides; ++side) {
                const auto [sine, cosine] = physics::sine_cosine(2 * std::numbers::pi * side / sides);
                points.push_back(to_point({ring * cosine, y, ring * sine}));
            }
        }
    }
    return {std::move(points)};
}

Collider round_collider(const Taper& taper, bool is_capsule, Geometries& geometries) {
    const double radius = taper.top_radius, half = taper.height / 2;
    if (taper.bottom_radius != radius)
        return {.kind = ColliderKind::Hull, .geometry = geometries.add(taper_points(taper, is_capsule))};
    if (is_capsule) return implicit_collider(Capsule{{0, -half, 0}, {0, half, 0}, radius});
    return implicit_collider(Cylinder{radius, half});
}

Collider plane_collider(const Item& sizes, Geometries& geometries) {
    if (!sizes["sizeX"] && !sizes["sizeZ"]) return implicit_collider(Plane{});
    constexpr double endless = physics::limits::max_size;
    const auto x = static_cast<float>(length_or(sizes["sizeX"], endless) / 2);
    const auto z = static_cast<float>(length_or(sizes["sizeZ"], endless) / 2);
    const Mesh quad{{{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}}, {{0, 1, 2}, {0, 2, 3}}};
    return {.kind = ColliderKind::Mesh, .geometry = geometries.add(quad)};
}

}  // namespace

Collider read_implicit_shape(const Item& shape, Vendor vendor, Geometries& geometries) {
    const std::string_view type = shape["type"].text();
    // The first OMI drafts have the sizes beside the type, and the later ones in an object that is named after it.
    const Item sizes = shape[type] ? shape[type] : shape;
    if (type == "sphere") return implicit_collider(Sphere{length_or(sizes["radius"], 0.5)});
    if (type == "box") {
        const auto [x, y, z] = sizes["size"].numbers_or<3>({1, 1, 1});
        if (std::min({x, y, z}) < 0) sizes["size"].refuse("must not be negative");
        return implicit_collider(Box{{x / 2, y / 2, z / 2}});
    }
    if (type == "capsule" || type == "cylinder")
        return round_collider(taper_of(sizes, vendor, type == "capsule"), type == "capsule", geometries);
    if (type == "plane") return plane_collider(sizes, geometries);
    if (type == "trimesh") return {.kind = ColliderKind::Mesh, .geometry = geometries.of_mesh(sizes["mesh"])};
    if (type == "convex" || type == "hull")
        return {.kind = ColliderKind::Hull, .geometry = geometries.of_mesh(sizes["mesh"])};
    shape["type"].refuse(quote(type) + " is not a shape that Tumble reads");
}

}  // namespace tumble::server::gltf
