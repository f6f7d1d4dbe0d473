#include "server/physics/shapes/mass.hpp"

#include <numbers>

#include "server/physics/math/functions.hpp"

namespace tumble::physics {
namespace {

/// `covariance` is the mean of r r^T over a solid, about its centre. The inertia per kilogram is trace(covariance) I -
/// covariance.
struct Solid {
    double volume = 0;
    Mat3 covariance;
};

Solid round_solid(double radius, double half_height) {
    const double squared = radius * radius;
    const double ball = 4 * std::numbers::pi / 3 * squared * radius;
    const double barrel = 2 * std::numbers::pi * squared * half_height;
    // Each half of the ball has its centre 3/8 of the radius beyond the end of the barrel.
    const double along = barrel * half_height * half_height / 3 +
                         ball * (squared / 5 + 0.75 * radius * half_height + half_height * half_height);
    const double across = barrel * squared / 4 + ball * squared / 5;
    return {ball + barrel, diagonal(narrow(DVec3{across, along, across} / (ball + barrel)))};
}

double volume_under(Vec3 a, Vec3 b, Vec3 c) { return dot(widen(a), cross(widen(b), widen(c))) / 6; }

double hull_volume(const Polyhedron& hull) {
    double volume = 0;
    hull.for_each_triangle([&](Vec3 a, Vec3 b, Vec3 c) { volume += volume_under(a, b, c); });
    return volume;
}

/// Sums the tetrahedra between the centre and the surface.
Solid hull_solid(const Polyhedron& hull) {
    Solid solid{.volume = hull_volume(hull)};
    hull.for_each_triangle([&](Vec3 a, Vec3 b, Vec3 c) {
        const Mat3 corners = outer(a, a) + outer(b, b) + outer(c, c) + outer(a + b + c, a + b + c);
        solid.covariance = solid.covariance + corners * static_cast<float>(volume_under(a, b, c) / solid.volume / 20);
    });
    return solid;
}

/// The volume and covariance of a part, in its own axes.
Solid solid_of(const Convex& part) {
    const DVec3 half = widen(part.half_size);
    const Vec3 squared = scale(part.half_size, part.half_size);
    switch (part.core) {
        case Convex::Core::Box: return {8 * half.x * half.y * half.z, diagonal(squared / 3)};
        case Convex::Core::Cylinder:
            return {2 * std::numbers::pi * half.x * half.x * half.y,
                    diagonal({squared.x / 4, squared.y / 3, squared.x / 4})};
        case Convex::Core::Hull: return hull_solid(*part.hull);
        default: return round_solid(part.radius, half.y);
    }
}

Tumbling tumbling_of(Vec3 moments) {
    Tumbling made{.inverse_moments = {1 / moments.x, 1 / moments.y, 1 / moments.z}};
    const int lightest = largest_axis(made.inverse_moments), heaviest = largest_axis(moments);
    made.steady = made.inverse_moments[lightest == heaviest ? 0 : 3 - lightest - heaviest];
    made.lightest[lightest] = made.inverse_moments[lightest] - made.steady;
    made.heaviest[heaviest] = made.inverse_moments[heaviest] - made.steady;
    made.coupling = std::sqrt(std::abs(made.lightest[lightest] * made.heaviest[heaviest]));
    return made;
}

}  // namespace

double volume_of(const Convex& part) {
    return part.core == Convex::Core::Hull ? hull_volume(*part.hull) : solid_of(part).volume;
}

void weigh(Shape& shape) {
    std::vector<Solid> solids;
    DVec3 moment;
    for (const Convex& part : shape.parts) {
        solids.push_back(solid_of(part));
        shape.volume += solids.back().volume;
        moment += widen(part.center) * solids.back().volume;
    }
    shape.center = narrow(moment / shape.volume);

    Mat3 covariance;
    for (std::size_t i = 0; i < solids.size(); ++i) {
        Convex& part = shape.parts[i];
        part.center -= shape.center;
        const Mat3 own = part.axes * solids[i].covariance * transpose(part.axes) + outer(part.center, part.center);
        covariance = covariance + own * static_cast<float>(solids[i].volume / shape.volume);
    }

    const Eigensystem principal = diagonalize(covariance);
    // A very thin shape's moment about its long axis is lost in rounding, so a lower bound keeps it positive.
    const Vec3 s = max(principal.values, splat(1e-7F * max_component(principal.values)));
    set_moments(shape, {s.y + s.z, s.z + s.x, s.x + s.y}, principal.rotation);
}

void set_moments(Shape& shape, Vec3 moments, Quat principal_axes) {
    shape.moments = moments, shape.principal_axes = principal_axes;
    shape.tumbling = tumbling_of(moments);
}

}  // namespace tumble::physics
