#include "server/physics/collide/gjk.hpp"

#include <array>

#include "server/physics/support/work.hpp"

namespace tumble::physics {
namespace {

/// Up to three points of b - a, and the point of their convex hull that is nearest the origin. It uses doubles to keep
/// the direction of that point accurate when the distance is tiny compared with the shapes.
class Simplex {
public:
    struct Vertex {
        DVec3 point;
        Vec3 on_a;
    };

    explicit Simplex(const Vertex& only) : vertices_{only}, weights_{1}, nearest_(only.point) {}

    [[nodiscard]] DVec3 nearest() const { return nearest_; }

    [[nodiscard]] Vec3 nearest_on_a() const {
        DVec3 sum;
        for (int i = 0; i < count_; ++i) sum += widen(vertices_[i].on_a) * weights_[i];
        return narrow(sum);
    }

    /// Adds a vertex and keeps those that the new nearest point needs. False if the origin is enclosed.
    bool add(const Vertex& added) {
        const auto [a, b, c] = vertices_;
        if (count_ == 1) {
            set_segment(added, a);
        } else if (count_ == 2) {
            set_triangle(added, a, b);
        } else {
            return set_tetrahedron(added, a, b, c);
        }
        return true;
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
        set_segment(added, a);
        Simplex other(added);
        other.set_segment(added, b);
        keep_nearer(other);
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
        const Vec3 on_a = a.support(direction);
        return Simplex::Vertex{widen(b.support(-direction)) + widen(shift) - widen(on_a), on_a};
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
        const auto result = [&](double found, Vec3 on_a) {
            return CoreDistance{static_cast<float>(found), narrow(nearest * (1 / distance)), on_a};
        };

        const Vec3 on_a = simplex.nearest_on_a();
        if (projection > max_distance * distance) return result(projection / distance, on_a);
        if (squared - projection > converged * squared + touch_tolerance * distance && iteration < max_iterations) {
            if (!simplex.add(next)) return std::nullopt;
            if (length_squared(simplex.nearest()) < squared) continue;
        }
        return result(distance, on_a);
    }
}

}  // namespace tumble::physics
