#include "server/physics/shapes/submerged.hpp"

#include <numbers>
#include <span>

#include "server/physics/math/functions.hpp"
#include "server/physics/shapes/mass.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

/// Sums the tetrahedra between a point on the cutting plane and the surface below it. The cut itself adds none.
class PlaneCutter {
public:
    explicit PlaneCutter(Vec3 apex) : apex_(apex) {}

    /// The corners run counter-clockwise from outside.
    void add(Vec3 first, Vec3 second, Vec3 third) {
        const std::array corners{first - apex_, second - apex_, third - apex_};
        whole_ += dot(corners[0], cross(corners[1], corners[2])) / 6;
        FixedVector<Vec3, 4> wet;
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec3 from = corners[i], to = corners[(i + 1) % 3];
            if (from.y < 0) wet.push_back(from);
            if ((from.y < 0) != (to.y < 0)) wet.push_back(from + (to - from) * (from.y / (from.y - to.y)));
        }
        for (std::size_t i = 2; i < wet.size(); ++i) {
            const Vec3 twice_area = cross(wet[i - 1] - wet[0], wet[i] - wet[0]);
            const float volume = dot(wet[0], twice_area) / 6;
            sum_.volume += volume;
            sum_.moment += (wet[0] + wet[i - 1] + wet[i]) * (volume / 4);
            sum_.waterplane -= twice_area.y / 2;
        }
        count_work(15);
    }

    void add(Vec3 first, Vec3 second, Vec3 third, Vec3 fourth) { add(first, second, third), add(first, third, fourth); }

    /// Scaled so that the whole solid has the given volume.
    [[nodiscard]] Submerged result(float volume) const {
        const float factor = whole_ > 0 ? volume / whole_ : 0;
        return {sum_.volume * factor, (sum_.moment + apex_ * sum_.volume) * factor, sum_.waterplane * factor};
    }

private:
    Vec3 apex_;
    Submerged sum_;
    float whole_ = 0;
};

Submerged spherical_cap(const Convex& sphere, float level) {
    const float r = sphere.radius, depth = level - (sphere.center.y - r);
    const float volume = half_turn * depth * depth * (r - depth / 3), waterplane = half_turn * depth * (2 * r - depth);
    return {volume, sphere.center * volume - Vec3{0, waterplane * waterplane / (4 * half_turn), 0}, waterplane};
}

void add_box(PlaneCutter& cutter, const Convex& box) {
    for (int axis = 0; axis < 3; ++axis) {
        const auto half = [&](int offset) {
            return box.axes[(axis + offset) % 3] * box.half_size[(axis + offset) % 3];
        };
        for (const float side : {-1.0F, 1.0F}) {
            const Vec3 middle = box.center + half(0) * side, u = half(1) * side, v = half(2);
            cutter.add(middle - u - v, middle + u - v, middle + u + v, middle - u + v);
        }
    }
}

/// Adds a cylinder or a capsule. Its sides are laid symmetrically about the vertical, so that they give it no roll.
void add_solid_of_revolution(PlaneCutter& cutter, const Convex& piece) {
    constexpr std::size_t sides = 16, quarter = sides / 4;
    static const auto circle = [] {
        std::array<std::array<float, 2>, sides> points{};
        for (std::size_t i = 0; i < sides; ++i) {
            const auto [sine, cosine] = sine_cosine(2 * std::numbers::pi * static_cast<double>(i) / sides);
            points[i] = {static_cast<float>(cosine), static_cast<float>(sine)};
        }
        return points;
    }();
    struct Ring {
        float radius, height;
    };
    FixedVector<Ring, 2 * (quarter + 1)> rings;
    const float half = piece.half_size.y, r = piece.rolling_radius();
    if (piece.core == Convex::Core::Cylinder) {
        for (const Ring ring : {Ring{0, -half}, Ring{r, -half}, Ring{r, half}, Ring{0, half}}) rings.push_back(ring);
    } else {
        for (std::size_t i = 0; i <= quarter; ++i) rings.push_back({r * circle[i][1], -half - r * circle[i][0]});
        for (std::size_t i = 0; i <= quarter; ++i) rings.push_back({r * circle[i][0], half + r * circle[i][1]});
    }
    const Vec3 axis = piece.axes.y, u = normalized(cross(axis, Vec3{0, 1, 0}), piece.axes.x), v = cross(u, axis);
    const auto corner = [&](Ring ring, std::size_t side) {
        const auto [cosine, sine] = circle[side % sides];
        return piece.center + axis * ring.height + (u * cosine + v * sine) * ring.radius;
    };
    for (std::size_t i = 1; i < rings.size(); ++i) {
        for (std::size_t side = 0; side < sides; ++side) {
            cutter.add(corner(rings[i - 1], side), corner(rings[i], side), corner(rings[i], side + 1),
                       corner(rings[i - 1], side + 1));
        }
    }
}

}  // namespace

Submerged submerged_part(const Convex& piece, float level) {
    const auto extreme = [&](float up) { return piece.support({0, up, 0}).y + up * piece.radius; };
    if (level <= extreme(-1)) return {};
    const auto volume = static_cast<float>(volume_of(piece));
    if (level >= extreme(1)) return {volume, piece.center * volume};
    if (piece.core == Convex::Core::Point) return spherical_cap(piece, level);

    PlaneCutter cutter({piece.center.x, level, piece.center.z});
    if (piece.core == Convex::Core::Box) {
        add_box(cutter, piece);
    } else if (piece.core == Convex::Core::Hull) {
        const auto place = [&](Vec3 corner) { return piece.center + piece.axes * corner; };
        piece.hull->for_each_triangle([&](Vec3 a, Vec3 b, Vec3 c) { cutter.add(place(a), place(b), place(c)); });
    } else {
        add_solid_of_revolution(cutter, piece);
    }
    return cutter.result(volume);
}

}  // namespace tumble::physics
