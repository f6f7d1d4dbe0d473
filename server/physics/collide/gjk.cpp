#include "server/physics/collide/gjk.hpp"

#include <array>

#include "server/physics/support/work.hpp"

namespace tumble::physics {
namespace {

struct Corner {
    Vec3 point;
    std::uint8_t number;
};

/// How many corners a core has. A cylinder has none.
std::size_t corner_count(const Convex& piece) {
    switch (piece.core) {
        case Convex::Core::Point: return 1;
        case Convex::Core::Segment: return 2;
        case Convex::Core::Triangle: return 3;
        case Convex::Core::Box: return 8;
        case Convex::Core::Hull: return piece.hull->vertices.size();
        default: return 0;
    }
}

[[gnu::always_inline]] inline Vec3 corner_at(const Convex& piece, unsigned number) {
    const auto side = [&](unsigned bit, float half) { return (number & bit) != 0 ? -half : half; };
    const Vec3 half = piece.half_size;
    switch (piece.core) {
        case Convex::Core::Segment: return piece.center + piece.axes.y * side(1, half.y);
        case Convex::Core::Box:
            return piece.center + piece.axes * Vec3{side(1, half.x), side(2, half.y), side(4, half.z)};
        case Convex::Core::Hull: return piece.center + piece.axes * piece.hull->vertices[number];
        case Convex::Core::Triangle: return piece.center + piece.axes[static_cast<int>(number)];
        default: return piece.center;
    }
}

/// Like Convex::support(), with the corner's number.
[[gnu::always_inline]] inline Corner corner_toward(const Convex& piece, Vec3 direction) {
    const Vec3 local = transpose_times(piece.axes, direction);
    std::size_t number = 0;
    switch (piece.core) {
        case Convex::Core::Segment: number = local.y < 0 ? 1 : 0; break;
        case Convex::Core::Box:
            number = (local.x < 0 ? 1U : 0U) | (local.y < 0 ? 2U : 0U) | (local.z < 0 ? 4U : 0U);
            break;
        case Convex::Core::Hull: number = piece.hull->farthest_vertex(local); break;
        case Convex::Core::Triangle: number = static_cast<std::size_t>(largest_axis(local)); break;
        default: return {piece.support(direction), 0};
    }
    return {corner_at(piece, static_cast<unsigned>(number)), static_cast<std::uint8_t>(number)};
}

/// Up to three points of b - a, and the point of their convex hull that is nearest the origin. It uses doubles to keep
/// the direction of that point accurate when the distance is tiny compared with the shapes.
class Simplex {
public:
    struct Vertex {
        DVec3 point;
        Vec3 on_a;
        std::uint8_t corner_a, corner_b;
    };

    explicit Simplex(const Vertex& only) : vertices_{only}, weights_{1}, nearest_(only.point) {}

    [[nodiscard]] DVec3 nearest() const { return nearest_; }

    [[nodiscard]] Vec3 nearest_on_a() const {
        DVec3 sum;
        for (int i = 0; i < count_; ++i) sum += widen(vertices_[i].on_a) * weights_[i];
        return narrow(sum);
    }

    [[nodiscard]] Witness witness() const {
        Witness corners{static_cast<std::uint8_t>(count_)};
        for (int i = 0; i < count_; ++i) corners.a[i] = vertices_[i].corner_a, corners.b[i] = vertices_[i].corner_b;
        return corners;
    }

    /// Adds a vertex and keeps those that the new nearest point needs. False if the origin is enclosed.
    bool add(const Vertex& added) {
        const Vertex a = vertices_[0];
        if (count_ == 1) {
            set_segment(added, a);
            return true;
        }
        const Vertex b = vertices_[1];
        if (count_ == 2) {
            set_triangle(added, a, b);
            return true;
        }
        return set_tetrahedron(added, a, b, Vertex(vertices_[2]));
    }

private:
    void set_segment(const Vertex& added, const Vertex& a) {
        const DVec3 edge = a.point - added.point;
        const double along = -dot(added.point, edge), whole = length_squared(edge);
        const double t = along <= 0 ? 0 : std::min(along / whole, 1.0);
        vertices_[0] = added, vertices_[1] = a;
        weights_ = {1 - t, t};
        count_ = t > 0 ? 2 : 1;
        nearest_ = added.point + edge * t;
    }

    void set_triangle(const Vertex& added, const Vertex& a, const Vertex& b) {
        const DVec3 to_a = a.point - added.point, to_b = b.point - added.point;
        const DVec3 normal = cross(to_a, to_b);
        const double whole = length_squared(normal);
        const double weight_a = dot(cross(to_b, added.point), normal), weight_b = dot(cross(added.point, to_a), normal);
        if (weight_a > 0 && weight_b > 0 && weight_a + weight_b <= whole) {
            const double inverse = 1 / whole;
            vertices_ = {added, a, b};
            weights_ = {1 - (weight_a + weight_b) * inverse, weight_a * inverse, weight_b * inverse};
            count_ = 3;
            nearest_ = normal * (dot(normal, added.point) * inverse);
            return;
        }
        // The added vertex made progress, so the nearest point is on one of its edges.
        // Along an edge, the square of the distance falls by along^2 / length^2.
        const auto gain = [&](DVec3 edge) {
            const double along = std::max(-dot(added.point, edge), 0.0), squared = length_squared(edge);
            return along < squared ? along * along / squared : 2 * along - squared;
        };
        set_segment(added, gain(to_b) > gain(to_a) ? b : a);
    }

    bool set_tetrahedron(const Vertex& added, const Vertex& a, const Vertex& b, const Vertex& c) {
        const std::array base{&a, &b, &c};
        const double volume = dot(cross(a.point - added.point, b.point - added.point), c.point - added.point);
        bool outside = false;
        for (int i = 0; i < 3; ++i) {
            const Vertex &from = *base[i], &to = *base[(i + 1) % 3];
            const DVec3 normal = cross(from.point - added.point, to.point - added.point);
            if (dot(normal, added.point) * volume < 0) continue;
            Simplex face(added);
            face.set_triangle(added, from, to);
            if (outside) {
                keep_nearer(face);
            } else {
                *this = face;
            }
            outside = true;
        }
        return outside;
    }

    void keep_nearer(const Simplex& other) {
        if (length_squared(other.nearest_) < length_squared(nearest_)) *this = other;
    }

    std::array<Vertex, 3> vertices_;
    std::array<double, 3> weights_;
    int count_ = 1;
    DVec3 nearest_;
};

}  // namespace

[[gnu::flatten]] std::optional<CoreDistance> core_distance(const Convex& a, const Convex& b, Vec3 shift, Vec3 guess,
                                                           float max_distance) {
    constexpr int max_iterations = 48;
    constexpr double converged = 1e-6;
    // Cores count as intersecting within a float's rounding error at their size.
    const float size = a.core == Convex::Core::Triangle ? 1 : max_component(a.half_size + b.half_size);
    const double touch_tolerance = 1e-7 * std::min(size, 1.0F);

    const auto nearest_along = [&](Vec3 direction) {
        const Corner of_a = corner_toward(a, direction), of_b = corner_toward(b, -direction);
        return Simplex::Vertex{widen(of_b.point) + widen(shift) - widen(of_a.point), of_a.point, of_a.number,
                               of_b.number};
    };

    const Work iteration_work = 60 + a.support_work() + b.support_work();
    Simplex simplex(nearest_along(guess));
    for (int iteration = 0;; ++iteration) {
        count_work(iteration_work);
        const DVec3 nearest = simplex.nearest();
        const double squared = length_squared(nearest);
        if (squared < touch_tolerance * touch_tolerance) return std::nullopt;
        // The search direction is not normalised, so the next iteration does not wait for the square root.
        const Simplex::Vertex next = nearest_along(narrow(nearest));
        const double distance = std::sqrt(squared), projection = dot(next.point, nearest);
        const auto result = [&](double found) {
            return CoreDistance{static_cast<float>(found), narrow(nearest * (1 / distance)), simplex.nearest_on_a(),
                                simplex.witness()};
        };

        if (projection > max_distance * distance) return result(projection / distance);
        if (squared - projection > converged * squared + touch_tolerance * distance && iteration < max_iterations) {
            if (!simplex.add(next)) return std::nullopt;
            if (length_squared(simplex.nearest()) < squared) continue;
        }
        return result(distance);
    }
}

[[gnu::flatten]] std::optional<CoreDistance> witnessed_distance(const Convex& a, const Convex& b,
                                                                const Witness& witness, float tolerance,
                                                                float max_distance) {
    if (witness.count == 0 || witness.count > 3) return std::nullopt;
    const std::size_t corners_a = corner_count(a), corners_b = corner_count(b);
    std::array<Vec3, 3> on_a, points;
    for (std::size_t i = 0; i < witness.count; ++i) {
        if (witness.a[i] >= corners_a || witness.b[i] >= corners_b) return std::nullopt;
        on_a[i] = corner_at(a, witness.a[i]), points[i] = corner_at(b, witness.b[i]) - on_a[i];
    }
    count_work(60 + a.support_work() + b.support_work());

    // The feature's nearest point is `points[0]` plus these shares of its two edges.
    float u = 0, v = 0;
    const Vec3 first = points[1] - points[0], second = points[2] - points[0];
    Vec3 normal;
    if (witness.count == 3) {
        const Vec3 area = cross(first, second);
        const float squared = length_squared(area);
        if (squared <= 1e-4F * length_squared(first) * length_squared(second)) return std::nullopt;
        u = dot(cross(second, points[0]), area) / squared, v = dot(cross(points[0], first), area) / squared;
        normal = area * std::copysign(1 / std::sqrt(squared), dot(area, b.center - a.center));
    } else {
        if (witness.count == 2) u = std::clamp(-dot(points[0], first) / (length_squared(first) + 1e-30F), 0.0F, 1.0F);
        const Vec3 nearest = points[0] + first * u;
        // At a smaller distance, rounding would decide the direction.
        if (length_squared(nearest) < 400 * tolerance * tolerance) return std::nullopt;
        normal = normalized(nearest);
    }
    const float at_least = dot(b.support(-normal) - a.support(normal), normal);
    // Measured at the nearest point, since rounding tilts the normal of a long feature.
    const float at_most = dot(points[0] + first * u + second * v, normal);
    const bool is_nearest =
        u >= 0 && v >= 0 && u + v <= 1 && at_most - at_least <= tolerance && at_least > -200 * tolerance;
    if (!is_nearest && at_least <= max_distance) return std::nullopt;
    return CoreDistance{at_least, normal, on_a[0] + (on_a[1] - on_a[0]) * u + (on_a[2] - on_a[0]) * v, witness};
}

}  // namespace tumble::physics
