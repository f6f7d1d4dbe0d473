#include "server/physics/query/ray.hpp"

#include <array>

namespace tumble::physics {
namespace {

/// A ray that is this near a face, in proportion to its distance from the origin, lies in it.
constexpr double ray_rounding = 1e-15;

/// The interval of a ray that is inside a convex solid, clipped by one bounding surface after another.
class RayInterval {
public:
    explicit RayInterval(const Ray& ray) : ray_(ray), exit_(ray.end) {}

    /// Keeps the points with P . normal <= distance.
    void behind(DVec3 normal, double distance) {
        const double height = dot(ray_.from, normal) - distance, rate = dot(ray_.move, normal);
        if (rate < 0) {
            enter(height / -rate, normal);
        } else if (rate > 0) {
            exit_ = std::min(exit_, -height / rate);
        } else if (height > 0) {
            exit_ = -1;
        }
    }

    /// Keeps the points within `half` of the origin along an axis.
    void in_slab(int axis, double half) {
        const double from = ray_.from[axis], rate = ray_.move[axis];
        if (rate == 0) {
            if (std::abs(from) > half) exit_ = -1;
            return;
        }
        DVec3 normal;
        normal[axis] = rate < 0 ? 1 : -1;
        enter((half * normal[axis] - from) / rate, normal);
        exit_ = std::min(exit_, (-half * normal[axis] - from) / rate);
    }

    /// Keeps the points within `radius` of the origin, counting only the axes that `axes` has a 1 for.
    void in_round(DVec3 axes, double radius) {
        const DVec3 from = scale(ray_.from, axes), move = scale(ray_.move, axes);
        const bool inside = length_squared(from) <= radius * radius;
        const double speed_squared = length_squared(move);
        if (speed_squared == 0) {
            if (!inside) exit_ = -1;
            return;
        }
        // Solve from the ray's nearest point to the origin, since the usual discriminant loses precision when the ray
        // starts far away.
        const double nearest = -dot(from, move) / speed_squared;
        const double room = radius * radius - length_squared(from + move * nearest);
        if (room < 0 && !inside) {
            exit_ = -1;
            return;
        }
        const double half = std::sqrt(std::max(room, 0.0) / speed_squared);
        if (!inside) enter(nearest - half, from + move * (nearest - half));
        exit_ = std::min(exit_, inside ? std::max(nearest + half, 0.0) : nearest + half);
    }

    [[nodiscard]] bool empty() const { return entry_.t > exit_; }
    [[nodiscard]] std::optional<RayHit> hit() const { return empty() ? std::nullopt : std::optional(entry_); }

private:
    void enter(double t, DVec3 normal) {
        if (t > entry_.t) entry_ = {t, normal};
    }

    const Ray& ray_;
    RayHit entry_{0, {}};
    double exit_;
};

std::optional<RayHit> hit_sphere(const Ray& ray, double radius) {
    RayInterval interval(ray);
    interval.in_round({1, 1, 1}, radius);
    return interval.hit();
}

std::optional<RayHit> hit_capsule(const Ray& ray, double radius, double half_length) {
    RayInterval tube(ray);
    tube.in_round({1, 0, 1}, radius);
    if (tube.empty()) return std::nullopt;
    // A ray that enters the endless tube beyond one end can only come in through that end's cap.
    const double height = ray.at(tube.hit()->t).y;
    if (std::abs(height) <= half_length) return tube.hit();
    return hit_sphere({ray.from - DVec3{0, height < 0 ? -half_length : half_length, 0}, ray.move, ray.end}, radius);
}

std::optional<RayHit> hit_box(const Ray& ray, Vec3 half_size) {
    RayInterval interval(ray);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) interval.in_slab(axis, half_size[axis]);
    return interval.hit();
}

std::optional<RayHit> hit_cylinder(const Ray& ray, double radius, double half_height) {
    RayInterval interval(ray);
    interval.in_slab(1, half_height);
    interval.in_round({1, 0, 1}, radius);
    return interval.hit();
}

std::optional<RayHit> hit_hull(const Ray& ray, const Polyhedron& hull) {
    RayInterval interval(ray);
    for (const Polyhedron::Face& face : hull.faces) {
        interval.behind(widen(face.normal), face.distance);
        if (interval.empty()) break;
    }
    return interval.hit();
}

std::optional<RayHit> hit_half_space(const Ray& ray, const Convex& plane) {
    // A tilted plane is only as exact as its floats, and a ray that lies in it must still hit.
    const DVec3 normal = widen(plane.axes.y), point = widen(plane.center);
    const bool tilted = max_component(abs(normal)) != 1;
    const double blur = (tilted ? 2e-7 : ray_rounding) * dot(abs(ray.from) + abs(point), abs(normal));
    if (dot(ray.from - point, normal) <= blur) return RayHit{0, normal};
    RayInterval interval(ray);
    interval.behind(normal, dot(point, normal));
    return interval.hit();
}

/// The watertight test of Woop, Benthin and Wald (2013). Corners are projected along the ray one by one, so triangles
/// that share an edge or a corner agree on which side of it the ray passes.
class TriangleRay {
public:
    using Corners = std::array<DVec3, 3>;

    explicit TriangleRay(const Ray& ray) : ray_(ray), z_(largest_axis(abs(ray.move))) {
        if (ray.move[z_] != 0) slope_ = ray.move / ray.move[z_];
    }

    [[nodiscard]] std::optional<RayHit> hit(const Corners& corners) const {
        const DVec3 a = project(corners[0]), b = project(corners[1]), c = project(corners[2]);
        const DVec3 weights{b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x};
        const bool still = ray_.move[z_] == 0;
        if (min_component(weights) < 0 && max_component(weights) > 0) return std::nullopt;

        const DVec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        const double whole = weights.x + weights.y + weights.z;
        if (whole == 0 || still) return hit_edge_on(corners, normal);
        const double t = dot(weights, {a.z, b.z, c.z}) / (whole * ray_.move[z_]);
        if (t < 0 || t > ray_.end) return std::nullopt;
        return RayHit{t + 0.0, dot(normal, ray_.move) > 0 ? -normal : normal};
    }

private:
    [[nodiscard]] DVec3 project(DVec3 corner) const {
        const DVec3 offset = corner - ray_.from, sheared = offset - slope_ * offset[z_];
        return {sheared[(z_ + 1) % 3], sheared[(z_ + 2) % 3], offset[z_]};
    }

    [[nodiscard]] std::optional<RayHit> hit_edge_on(const Corners& corners, DVec3 normal) const {
        const DVec3 offset = ray_.from - corners[0];
        if (std::abs(dot(offset, normal)) > ray_rounding * dot(abs(offset), abs(normal))) return std::nullopt;
        RayInterval interval(ray_);
        for (int i = 0; i < 3; ++i) {
            const DVec3 outward = cross(corners[(i + 1) % 3] - corners[i], normal);
            interval.behind(outward, dot(corners[i], outward));
        }
        return interval.hit();
    }

    const Ray& ray_;
    int z_;
    DVec3 slope_;
};

/// For a ray in the piece's own frame.
std::optional<RayHit> hit_solid(const Ray& ray, const Convex& piece) {
    switch (piece.core) {
        case Convex::Core::Segment: return hit_capsule(ray, piece.radius, piece.half_size.y);
        case Convex::Core::Box: return hit_box(ray, piece.half_size);
        case Convex::Core::Cylinder: return hit_cylinder(ray, piece.half_size.x, piece.half_size.y);
        default: return hit_hull(ray, *piece.hull);
    }
}

/// The nearest hit on the parts of a compound or the triangles of a surface.
[[gnu::noinline]] std::optional<RayHit> hit_many(Ray ray, const Shape& shape) {
    const Vec3 from = narrow(ray.from);
    BoxCast path({from, from}, narrow(ray.move));
    path.shorten_to(ray.end);
    std::optional<RayHit> nearest;
    const auto keep = [&](const std::optional<RayHit>& hit) {
        if (!hit || (nearest && hit->t >= nearest->t)) return;
        nearest = hit;
        path.shorten_to(ray.end = hit->t);
    };
    if (shape.surface) {
        const TriangleRay sheared(ray);
        shape.surface->cast(
            path, [&](const Surface::Triangle& t) { keep(sheared.hit({widen(t[0]), widen(t[1]), widen(t[2])})); });
    } else {
        shape.part_tree.cast(path, [&](Index part) { keep(cast_ray(ray, shape.parts[part])); });
    }
    return nearest;
}

std::optional<RayHit> hit_turned(const Ray& ray, const Shape& shape, Quat rotation) {
    const Ray own{unrotate(rotation, ray.from), unrotate(rotation, ray.move), ray.end};
    std::optional<RayHit> hit = shape.is_convex() ? cast_ray(own, shape.parts[0]) : hit_many(own, shape);
    if (hit) hit->normal = rotate(rotation, hit->normal);
    return hit;
}

/// Whether the ray's line is clear of a sphere, by more than any rounding.
bool passes_wide(const Ray& ray, DVec3 center, double radius) {
    return length_squared(cross(center - ray.from, ray.move)) > 1.001 * radius * radius * length_squared(ray.move);
}

}  // namespace

std::optional<RayHit> cast_ray(const Ray& ray, const Convex& piece) {
    if (piece.core == Convex::Core::HalfSpace) return hit_half_space(ray, piece);
    const Ray centered{ray.from - widen(piece.center), ray.move, ray.end};
    if (piece.core == Convex::Core::Point) return hit_sphere(centered, piece.radius);

    const DVec3 x = widen(piece.axes.x), y = widen(piece.axes.y), z = widen(piece.axes.z);
    if (piece.core == Convex::Core::Triangle) return TriangleRay(centered).hit({x, y, z});
    const auto to_own = [&](DVec3 v) { return DVec3{dot(x, v), dot(y, v), dot(z, v)}; };
    std::optional<RayHit> hit = hit_solid({to_own(centered.from), to_own(ray.move), ray.end}, piece);
    if (hit) hit->normal = x * hit->normal.x + y * hit->normal.y + z * hit->normal.z;
    return hit;
}

[[gnu::flatten]] std::optional<Hit> cast_ray(const Ray& ray, const PosedShape& target) {
    const Shape& shape = target.shape;
    if (passes_wide(ray, target.center, shape.outer_radius)) return std::nullopt;
    const Ray centered{ray.from - target.center, ray.move, ray.end};
    const std::optional<RayHit> hit =
        shape.is_sphere() ? hit_sphere(centered, shape.parts[0].radius) : hit_turned(centered, shape, target.rotation);
    if (!hit) return std::nullopt;
    if (hit->t == 0) return Hit{0, ray.from, against(ray.move)};
    return Hit{hit->t, ray.at(hit->t), narrow(normalized(hit->normal)) + Vec3{}};
}

std::optional<double> enter_sphere(const Ray& ray, double radius) {
    const std::optional<RayHit> hit = hit_sphere(ray, radius);
    return hit ? std::optional(hit->t) : std::nullopt;
}

}  // namespace tumble::physics
