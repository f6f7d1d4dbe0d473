#include "server/physics/shapes/shape.hpp"

#include <algorithm>

#include "server/physics/limits.hpp"
#include "server/physics/shapes/mass.hpp"
#include "server/physics/support/checks.hpp"

namespace tumble::physics {
namespace {

using Core = Convex::Core;

/// Checks a definition and adds its parts to a shape, in the definition's own frame.
class ShapeBuilder {
public:
    explicit ShapeBuilder(Shape& shape, std::size_t depth = 0, const Material& material = {})
        : shape_(shape), depth_(depth), material_(material) {}

    Result<void> operator()(const Plane& plane) {
        checks_.that(depth_ == 0, "type", "must be a solid: a compound cannot hold a plane")
            .direction("normal", plane.normal);
        if (checks_.failed()) return checks_.error();
        const float scale = length(plane.normal);
        checks_.range("d", plane.d / scale, -limits::max_position, limits::max_position);
        const Vec3 normal = plane.normal / scale;
        shape_.only_static = true;
        return add({Core::HalfSpace, 0, normal * (-plane.d / scale), axes_with_y(normal)});
    }

    Result<void> operator()(const Sphere& sphere) {
        check_size("radius", sphere.radius);
        return add({.core = Core::Point, .radius = sphere.radius});
    }

    Result<void> operator()(const Aabb& box) {
        shape_.never_turns = depth_ == 0;
        return (*this)(Box{box.half_extents});
    }

    Result<void> operator()(const Box& box) {
        for (int axis = 0; axis < 3; ++axis) check_size("half_extents", box.half_extents[axis]);
        return add({.core = Core::Box, .half_size = box.half_extents});
    }

    Result<void> operator()(const Capsule& capsule) {
        check_size("radius", capsule.radius);
        checks_.vector("start", capsule.start, limits::max_size).vector("end", capsule.end, limits::max_size);
        if (checks_.failed()) return checks_.error();
        const Vec3 half = (capsule.end - capsule.start) / 2;
        return add({.core = length(half) > 0 ? Core::Segment : Core::Point,
                    .radius = capsule.radius,
                    .center = capsule.start + half,
                    .axes = axes_with_y(normalized(half)),
                    .half_size = {0, length(half), 0}});
    }

    Result<void> operator()(const Cylinder& cylinder) {
        check_size("radius", cylinder.radius);
        check_size("half_height", cylinder.half_height);
        return add({.core = Core::Cylinder, .half_size = {cylinder.radius, cylinder.half_height, cylinder.radius}});
    }

    Result<void> operator()(const Hull& hull) {
        checks_.that(hull.points.size() <= limits::max_hull_points, "points",
                     "must be at most " + std::to_string(limits::max_hull_points));
        for (const Vec3 point : hull.points) checks_.vector("points", point, limits::max_size);
        if (checks_.failed()) return checks_.error();

        const bool flat = std::ranges::all_of(hull.points, [&](Vec3 point) { return point.z == hull.points[0].z; });
        shape_.needs_2d |= flat;
        Result<Polyhedron> solid = convex_hull(flat ? prism(hull.points) : hull.points);
        if (!solid) return tl::unexpected(solid.error());

        const Polyhedron& kept = *shape_.hulls.emplace_back(std::make_shared<Polyhedron>(std::move(*solid)));
        Vec3 half_size;
        for (const Vec3 vertex : kept.vertices) half_size = max(half_size, abs(vertex));
        return add({.core = Core::Hull, .center = kept.center, .half_size = half_size, .hull = &kept});
    }

    Result<void> operator()(const Compound& compound) {
        checks_.that(!compound.children.empty(), "children", "must not be empty")
            .that(depth_ < limits::max_compound_depth, "children",
                  "must be nested at most " + std::to_string(limits::max_compound_depth) + " deep");
        if (checks_.failed()) return checks_.error();
        for (std::size_t i = 0; i < compound.children.size(); ++i) {
            if (const Result<void> added = add_child(compound.children[i]); !added) {
                return refuse(element_path("children", i) + "." + added.error().field, added.error().problem);
            }
            if (shape_.parts.size() > limits::max_compound_parts) {
                return refuse("children", "must be at most " + std::to_string(limits::max_compound_parts) + " in all");
            }
        }
        return {};
    }

    Result<void> operator()(const Mesh& mesh) {
        checks_.that(mesh.materials.size() <= limits::max_materials, "materials",
                     "must be at most " + std::to_string(limits::max_materials));
        for (std::size_t i = 0; i < mesh.materials.size() && !checks_.failed(); ++i) {
            check_material(element_path("materials", i) + '.', mesh.materials[i]);
        }
        if (checks_.failed()) return checks_.error();
        shape_.materials = mesh.materials;
        return add_surface(mesh);
    }

    Result<void> operator()(const HeightField& field) {
        shape_.only_static = true;
        return add_surface(field);
    }

private:
    static std::vector<Vec3> prism(const std::vector<Vec3>& outline) {
        std::vector<Vec3> points;
        for (const Vec3 point : outline)
            points.insert(points.end(), {{point.x, point.y, -0.5F}, {point.x, point.y, 0.5F}});
        return points;
    }

    void check_size(std::string_view field, float size) {
        checks_.range(field, size, limits::min_size, limits::max_size);
    }

    void check_material(const std::string& prefix, const Material& material) {
        checks_.range(prefix + "friction", material.friction.value_or(0), 0, limits::max_friction)
            .range(prefix + "restitution", material.restitution.value_or(0), 0, limits::max_restitution);
    }

    Result<void> add(const Convex& part) {
        if (checks_.failed()) return checks_.error();
        shape_.parts.push_back(part);
        if (material_ == Material{}) return {};
        // The first material is the body's own.
        if (shape_.materials.empty()) shape_.materials.emplace_back();
        shape_.parts.back().material = static_cast<std::uint16_t>(shape_.materials.size());
        shape_.materials.push_back(material_);
        return {};
    }

    Result<void> add_child(const CompoundChild& child) {
        checks_.vector("position", child.position, limits::max_size).rotation("rotation", child.rotation);
        const Material material{child.friction ? child.friction : material_.friction,
                                child.restitution ? child.restitution : material_.restitution};
        check_material("", material);
        if (checks_.failed()) return checks_.error();
        const std::size_t first = shape_.parts.size();
        if (const Result<void> added = std::visit(ShapeBuilder(shape_, depth_ + 1, material), child.shape); !added) {
            return refuse("shape." + added.error().field, added.error().problem);
        }
        for (Convex& part : std::span(shape_.parts).subspan(first)) {
            part = part.transformed(to_matrix(normalized(child.rotation)), child.position);
        }
        return {};
    }

    template <class Def>
    Result<void> add_surface(const Def& def) {
        if (depth_ > 0) return refuse("type", "must be a solid: a compound cannot hold a mesh or a height field");
        return Surface::from(def).map([&](Surface&& surface) { shape_.surface = std::move(surface); });
    }

    Shape& shape_;
    std::size_t depth_;
    Material material_;  ///< That of the parts that it adds.
    Checks checks_;
};

float half_thickness(const Convex& part) {
    if (part.core != Core::Hull) return min_component(part.half_size) + part.radius;
    return std::ranges::min(part.hull->faces, {}, &Polyhedron::Face::distance).distance;
}

float core_radius_from_origin(const Convex& part) {
    if (part.core == Core::Cylinder) return length(part.center) + length(Vec3{part.half_size.x, part.half_size.y, 0});
    if (part.core != Core::Hull) return length(part.center) + part.core_bounding_radius();
    float radius = 0;
    for (const Vec3 vertex : part.hull->vertices) radius = std::max(radius, length(part.center + part.axes * vertex));
    return radius;
}

void measure(Shape& shape) {
    shape.inner_radius = far_away;
    shape.bounds = {};
    shape.outer_radius = shape.turn_radius = 0;
    if (shape.surface) {
        shape.bounds = shape.surface->bounds();
        shape.outer_radius = shape.turn_radius = length(max(abs(shape.bounds.low), abs(shape.bounds.high)));
        if (shape.surface->is_height_field()) shape.bounds.low.y -= Surface::solid_depth;
    }
    std::vector<Bounds> boxes;
    for (const Convex& part : shape.parts) {
        boxes.push_back(part.bounds());
        shape.bounds = merged(shape.bounds, boxes.back());
        shape.rolls |= part.rolling_radius() > 0;
        shape.turn_radius = std::max(shape.turn_radius, core_radius_from_origin(part));
        shape.outer_radius = std::max(shape.outer_radius, core_radius_from_origin(part) + part.radius);
        if (!shape.is_plane()) shape.inner_radius = std::min(shape.inner_radius, half_thickness(part));
    }
    if (boxes.size() > 1) shape.part_tree = Bvh(boxes);
}

}  // namespace

float Shape::outline_speed(Vec3 spin) const {
    constexpr std::size_t few_parts = 8;
    const float any_way = length(spin) * turn_radius;
    if (any_way < 0.1F) return any_way;  // Too slow for a closer bound to save any work.
    if (is_centered_convex()) return std::min(any_way, parts[0].outline_speed(spin));
    if (surface || !rolls || parts.size() > few_parts) return std::min(any_way, point_speed(spin));
    float fastest = 0;
    for (const Convex& part : parts) {
        fastest = std::max(fastest, length(cross(spin, part.center)) + part.outline_speed(spin));
    }
    return std::min(any_way, fastest);
}

float Shape::point_speed(Vec3 spin) const {
    return std::min(length(spin) * outer_radius, corner_speed(max(abs(bounds.low), abs(bounds.high)), spin));
}

Result<ShapeRef> make_shape(const ShapeDef& def) {
    auto shape = std::make_shared<Shape>();
    if (const Result<void> built = std::visit(ShapeBuilder(*shape), def); !built) return tl::unexpected(built.error());
    if (!shape->surface && !shape->is_plane()) weigh(*shape);
    measure(*shape);
    return shape;
}

ShapeRef with_mass_properties(const ShapeRef& base, std::optional<Vec3> center, std::optional<Vec3> inertia,
                              double mass) {
    if (!center && !inertia) return base;
    auto shape = std::make_shared<Shape>(*base);
    shape->base = base, shape->chosen_center = center, shape->chosen_inertia = inertia;
    if (center) {
        for (Convex& part : shape->parts) part.center += base->center - *center;
        shape->center = *center;
        measure(*shape);
    }
    if (inertia && mass > 0) set_moments(*shape, narrow(widen(*inertia) / mass), {});
    return shape;
}

}  // namespace tumble::physics
