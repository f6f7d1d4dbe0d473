// The other piece is projected once onto each face normal of the solid, which gives that face's "measure". An edge-edge
// axis is a linear combination of the normals of the two faces at the solid's edge. Measures are linear in the plane,
// so the axis's measure is the same combination of theirs.
#include "server/physics/collide/polytope_separation.hpp"

#include "server/physics/collide/triangle_separation.hpp"
#include "server/physics/support/fixed_vector.hpp"

namespace tumble::physics {
namespace {

/// For a hull with more faces than this, GJK is faster.
constexpr std::size_t max_faces = 32;

Float4 lesser(Float4 a, Float4 b) { return a < b ? a : b; }
Float4 magnitude(Float4 v) { return v < -v ? -v : v; }

/// Four vectors, one in each lane.
struct Vectors4 {
    Vectors4(Vec3 a, Vec3 b, Vec3 c, Vec3 d) : x{a.x, b.x, c.x, d.x}, y{a.y, b.y, c.y, d.y}, z{a.z, b.z, c.z, d.z} {}
    [[nodiscard]] Float4 along(const Vec3& normal) const { return x * normal.x + y * normal.y + z * normal.z; }

    Float4 x, y, z;
};

Vec3 in_frame(const Convex& solid, Vec3 direction) { return transpose_times(solid.axes, direction); }

/// A triangle in the solid's frame. Its measure is the heights of its corners above a plane, with the first repeated.
class MeasuredTriangle {
public:
    MeasuredTriangle(const Convex& triangle, const Convex& solid)
        : MeasuredTriangle(in_frame(solid, triangle.center - solid.center), in_frame(solid, triangle.axes.x),
                           in_frame(solid, triangle.axes.y), in_frame(solid, triangle.axes.z)) {}

    float size;

    [[nodiscard]] Float4 measure(const Vec3& normal, float distance) const { return corners_.along(normal) - distance; }

    /// How much each of its edges rises along the plane's normal.
    static Float4 slopes(Float4 measure) { return __builtin_shufflevector(measure, measure, 1, 2, 0, 1) - measure; }

    /// `part(i)` gives lane i of a measure.
    template <class Part>
    static Float4 separation(const Part& part) {
        return lesser(lesser(part(0), part(1)), part(2));
    }

private:
    MeasuredTriangle(Vec3 center, Vec3 a, Vec3 b, Vec3 c)
        : size(length(a)), corners_(center + a, center + b, center + c, center + a) {}

    Vectors4 corners_;
};

/// A box in the solid's frame. Its measure is the rise of its three half edges along a plane's normal, and the height
/// of its centre.
class MeasuredBox {
public:
    MeasuredBox(const Convex& box, const Convex& solid)
        : size(min_component(box.half_size)),
          spans_(in_frame(solid, box.axes.x) * box.half_size.x, in_frame(solid, box.axes.y) * box.half_size.y,
                 in_frame(solid, box.axes.z) * box.half_size.z, in_frame(solid, box.center - solid.center)) {}

    float size;

    [[nodiscard]] Float4 measure(const Vec3& normal, float distance) const {
        return spans_.along(normal) - Float4{0, 0, 0, distance};
    }

    static Float4 slopes(Float4 measure) { return __builtin_shufflevector(measure, measure, 0, 1, 2, 0); }

    template <class Part>
    static Float4 separation(const Part& part) {
        return part(3) - magnitude(part(0)) - magnitude(part(1)) - magnitude(part(2));
    }

private:
    Vectors4 spans_;
};

/// The best of the axes that are normals of a box's faces.
[[gnu::flatten]] Separation separation_across_faces_of(const Convex& box, const Convex& solid) {
    Separation best{.distance = -far_away};
    for (int i = 0; i < 3; ++i) {
        const Vec3 normal = dot(box.axes[i], box.center - solid.center) < 0 ? -box.axes[i] : box.axes[i];
        const float distance = dot(box.center - solid.support(normal), normal) - box.half_size[i];
        if (distance > best.distance) best = {distance, normal};
    }
    return best;
}

/// Improves on `best` with the axes that come from the solid's faces and edges.
template <class Measured, class Faces>
[[gnu::flatten]] Separation better_separation(Separation best, const Convex& solid, const Faces& faces,
                                              std::span<const Polyhedron::Edge> edges, const Measured& other,
                                              float max_distance) {
    FixedVector<Float4, max_faces> measures;
    float widest = -far_away;
    std::size_t widest_face = 0;
    for (const auto& face : faces) {
        const Float4 measure = other.measure(face.normal, face.distance);
        const float separation = Measured::separation([&](int i) { return Float4{} + measure[i]; })[0];
        widest_face = separation > widest ? measures.size() : widest_face;
        widest = std::max(widest, separation);
        measures.push_back(measure);
    }
    // Without the bias the normal would flicker between axes that are nearly the same.
    const float bias = 2e-4F * std::min(min_component(solid.half_size), other.size);
    if (widest > best.distance + bias) best = {widest, solid.axes * faces[widest_face].normal};
    if (best.distance > max_distance) return best;

    // Separations are compared by their signed squares, which avoids a square root. Each lane is one edge of the other
    // piece.
    const auto signed_square = [](Float4 v) { return v * magnitude(v); };
    Float4 to_beat = signed_square(Float4{} + (best.distance + 5 * bias)), first_share{}, second_share{};
    Mask4 winner = Mask4{} - 1;
    for (std::size_t index = 0; index < edges.size(); ++index) {
        const Polyhedron::Edge& edge = edges[index];
        const Float4 &first = measures[edge.first], &second = measures[edge.second];
        // If the two slopes differ in sign, this combination is perpendicular to both edges. Otherwise it is still a
        // valid axis.
        const Float4 u = magnitude(Measured::slopes(second)), v = magnitude(Measured::slopes(first));
        const Float4 apart = u * u + v * v, size_squared = apart + u * v * (2 * edge.cosine);
        const Float4 separation =
            signed_square(Measured::separation([&](int i) { return u * first[i] + v * second[i]; }));
        const Mask4 wins = (separation > to_beat * size_squared) & (size_squared > apart * 1e-3F + 1e-20F);
        if (lane_bits(wins) == 0) continue;
        to_beat = wins ? separation / size_squared : to_beat;
        first_share = wins ? u : first_share, second_share = wins ? v : second_share;
        winner = wins ? Mask4{} + static_cast<int>(index) : winner;
    }
    const unsigned leading = lane_bits((to_beat == highest_lane(to_beat)) & (winner >= 0));
    if (leading == 0) return best;
    const int lane = std::countr_zero(leading);
    const Polyhedron::Edge& edge = edges[static_cast<std::size_t>(winner[lane])];
    const Vec3 axis = faces[edge.first].normal * first_share[lane] + faces[edge.second].normal * second_share[lane];
    return {std::copysign(std::sqrt(std::abs(to_beat[lane])), to_beat[lane]), solid.axes * normalized(axis)};
}

struct BoxFace {
    Vec3 normal;
    float distance;
};

constexpr std::array<Polyhedron::Edge, 12> box_edges{
    {{0, 1}, {0, 2}, {0, 4}, {0, 5}, {1, 2}, {1, 3}, {1, 5}, {2, 3}, {2, 4}, {3, 4}, {3, 5}, {4, 5}}};

std::array<BoxFace, 6> faces_of_box(Vec3 half) {
    return {{{{1, 0, 0}, half.x},
             {{0, 1, 0}, half.y},
             {{0, 0, 1}, half.z},
             {{-1, 0, 0}, half.x},
             {{0, -1, 0}, half.y},
             {{0, 0, -1}, half.z}}};
}

}  // namespace

bool suits_polytope_separation(const Convex& solid, const Convex& other) {
    using enum Convex::Core;
    if (solid.core == Box) return other.core == Triangle;
    return solid.core == Hull && (other.core == Triangle || other.core == Box) && solid.hull->faces.size() <= max_faces;
}

Separation polytope_separation(const Convex& solid, const Convex& other, float max_distance) {
    Separation separation;
    if (other.core == Convex::Core::Triangle) {
        const Vec3 normal = -other.triangle_normal_toward(solid.center), corner = solid.support(normal);
        const float height = dot(other.center - corner, normal);
        separation = {height, normal};
        // No other axis is better if the nearest corner is over the triangle, and at most a little way through it.
        if (height > max_distance || (height > -0.05F * min_component(solid.half_size) &&
                                      is_over_triangle(other, corner, std::max(-4 * height, 0.0F))))
            return separation;
    } else if (separation = separation_across_faces_of(other, solid); separation.distance > max_distance) {
        return separation;
    }
    if (solid.core == Convex::Core::Box) {
        return better_separation(separation, solid, faces_of_box(solid.half_size), box_edges,
                                 MeasuredTriangle(other, solid), max_distance);
    }
    const Polyhedron& hull = *solid.hull;
    return other.core == Convex::Core::Box
               ? better_separation(separation, solid, hull.faces, hull.edges, MeasuredBox(other, solid), max_distance)
               : better_separation(separation, solid, hull.faces, hull.edges, MeasuredTriangle(other, solid),
                                   max_distance);
}

}  // namespace tumble::physics
