#include "server/physics/vehicle/wheel_cast.hpp"

#include <bit>

#include "server/physics/query/shape_cast.hpp"

namespace tumble::physics {
namespace {

/// Faces are kept if they are nearly ground, since the chassis may turn toward them before they are used.
constexpr float min_kept_cosine = 0.1F;
/// An edge must be this many radii higher than a face to count instead. Otherwise rounding would let a mesh's inner
/// edges tilt the normal.
constexpr float edge_handicap = 1e-4F;

constexpr Work facet_work = 12, edges_work = 40, piece_work = 30;

/// Where a circle about the origin, lowered along Y, first touches a segment.
struct EdgeTouch {
    float travel = -far_away;
    float ahead = 0;  ///< The touching point's X.
    float rise = 0;   ///< How far the circle's centre is above that point.
};

/// The ends are in the wheel's axes: X is forward, Y is up and Z is along the axle.
void touch_edge(const WheelPose& wheel, Vec3 a, Vec3 b, EdgeTouch& highest) {
    if (a.z > b.z) std::swap(a, b);
    const float half = wheel.half_width, radius = wheel.radius;
    if (a.z > half || b.z < -half) return;
    const Vec3 whole = b - a;
    if (a.z < -half) a += whole * ((-half - a.z) / whole.z);
    if (b.z > half) b += whole * ((half - b.z) / whole.z);
    if (a.x > b.x) std::swap(a, b);
    if (a.x >= radius || b.x <= -radius) return;

    const float run = b.x - a.x, climb = b.y - a.y;
    float ahead = a.x, height = std::max(a.y, b.y);
    if (run > 1e-6F * radius) {
        ahead = std::clamp(radius * climb / std::sqrt(run * run + climb * climb), a.x, b.x);
        height = a.y + climb * ((ahead - a.x) / run);
    }
    const float rise = std::sqrt(std::max(radius * radius - ahead * ahead, 0.0F));
    if (height + rise > highest.travel) highest = {height + rise, ahead, rise};
}

/// Whether a triangle, seen along Y, covers the point (x, z).
bool covers(Vec3 a, Vec3 b, Vec3 c, float x, float z) {
    const auto turn = [&](Vec3 from, Vec3 to) { return (from.x - x) * (to.z - z) - (from.z - z) * (to.x - x); };
    const float ab = turn(a, b), bc = turn(b, c), ca = turn(c, a);
    return std::min({ab, bc, ca}) >= 0 || std::max({ab, bc, ca}) <= 0;
}

/// Turns convex pieces into facets.
class FacetMaker {
public:
    FacetMaker(const Bounds& region, Vec3 up, GroundVisitor& visitor) : region_(region), up_(up), visitor_(visitor) {}

    void add(const Convex& piece) const {
        switch (piece.core) {
            case Convex::Core::HalfSpace: return add_plane(piece.axes.y, dot(piece.axes.y, piece.center));
            case Convex::Core::Box: return add_box(piece);
            case Convex::Core::Hull: return add_hull(piece);
            case Convex::Core::Cylinder: return add_cylinder(piece);
            default: return add_round(piece);
        }
    }

    /// A mesh is solid from both sides. The triangle and the frame's `origin` are in the shape's own coordinates.
    void add_triangle(const PlacedShape& shape, DVec3 origin, const Surface::Triangle& triangle) const {
        count_work(piece_work);
        const auto corner = [&](std::size_t i) { return shape.axes() * narrow(widen(triangle[i]) - origin); };
        const Vec3 a = corner(0), b = corner(1), c = corner(2);
        const Vec3 front = normalized(cross(b - a, c - a), {}), normal = dot(front, up_) < 0 ? -front : front;
        if (is_ground_in_region(normal, dot(normal, a))) visitor_.visit(Facet{{a, b, c}, normal, dot(normal, a)});
    }

private:
    [[nodiscard]] bool is_ground_in_region(Vec3 normal, float offset) const {
        return dot(normal, up_) >= min_kept_cosine &&
               std::abs(dot(normal, region_.center()) - offset) <= dot(abs(normal), region_.half_size());
    }

    /// A triangle that covers the whole region stands for the plane.
    void add_plane(Vec3 normal, float offset) const {
        if (!is_ground_in_region(normal, offset)) return;
        const Vec3 middle = region_.center() - normal * (dot(normal, region_.center()) - offset);
        const Vec3 u = perpendicular(normal) * (4 * length(region_.half_size())), v = cross(normal, u);
        visitor_.visit(Facet{{middle + u, middle - u + v, middle - u - v}, normal, offset});
    }

    /// The faces are cut down to the region, since the far corners of a large box would cost precision.
    void add_box(const Convex& box) const {
        const Vec3 middle = transpose_times(box.axes, region_.center() - box.center);
        const Vec3 half = turned_half_size(transpose(box.axes), region_.half_size()) * 2;
        const Vec3 low = max(middle - half, -box.half_size), high = min(middle + half, box.half_size);
        if (min_component(high - low) < 0) return;
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3 normal = dot(box.axes[axis], up_) < 0 ? -box.axes[axis] : box.axes[axis];
            const float offset = dot(normal, box.center) + box.half_size[axis];
            if (!is_ground_in_region(normal, offset)) continue;
            const int u = (axis + 1) % 3, v = (axis + 2) % 3;
            const Vec3 first = box.center + normal * box.half_size[axis] + box.axes[u] * low[u] + box.axes[v] * low[v];
            const Vec3 along_u = box.axes[u] * (high[u] - low[u]), along_v = box.axes[v] * (high[v] - low[v]);
            add_if_near({{first, first + along_u, first + along_u + along_v}, normal, offset});
            add_if_near({{first, first + along_u + along_v, first + along_v}, normal, offset});
        }
    }

    void add_hull(const Convex& piece) const {
        count_work(facet_work * piece.hull->faces.size());
        for (const Polyhedron::Face& face : piece.hull->faces) {
            const Vec3 normal = piece.axes * face.normal;
            const float offset = dot(normal, piece.center) + face.distance;
            if (!is_ground_in_region(normal, offset)) continue;
            const auto corner = [&](std::size_t i) {
                return piece.center + piece.axes * piece.hull->vertices[face.corners[i]];
            };
            for (std::size_t i = 2; i < face.corners.size(); ++i)
                add_if_near({{corner(0), corner(i - 1), corner(i)}, normal, offset});
        }
    }

    /// Well inside its rim, the end of a cylinder is a plane.
    void add_cylinder(const Convex& piece) const {
        const Vec3 axis = dot(piece.axes.y, up_) < 0 ? -piece.axes.y : piece.axes.y;
        const float aside = length(cross(region_.center() - piece.center, axis));
        if (aside + length(region_.half_size()) > piece.half_size.x) return add_round(piece);
        add_plane(axis, dot(axis, piece.center) + piece.half_size.y);
    }

    void add_round(const Convex& piece) const {
        if (overlaps(piece.bounds(), region_)) visitor_.visit(piece);
    }

    void add_if_near(const Facet& facet) const {
        if (overlaps(Surface::bounds_of(facet.corners), region_)) visitor_.visit(facet);
    }

    Bounds region_;
    Vec3 up_;
    GroundVisitor& visitor_;
};

}  // namespace

bool cast_wheel(const WheelPose& wheel, const Facet& facet, WheelHit& highest) {
    count_work(facet_work);
    const Mat3 axes{wheel.forward, wheel.up, wheel.side};
    const Vec3 normal = transpose_times(axes, facet.normal);
    if (normal.y < min_ground_cosine) return false;
    // The wheel meets no part of the facet before it meets the plane.
    const float radius = wheel.radius, half = wheel.half_width;
    const float upright = std::sqrt(normal.x * normal.x + normal.y * normal.y);
    const float depth = facet.offset - dot(facet.normal, wheel.center) + radius * upright + half * tread_drop(normal.z);
    if (depth <= highest.travel * normal.y) return false;

    const auto corner = [&](std::size_t i) { return transpose_times(axes, facet.corners[i] - wheel.center); };
    const Vec3 a = corner(0), b = corner(1), c = corner(2);
    const Vec3 low = min(min(a, b), c), high = max(max(a, b), c);
    if (low.z > half || high.z < -half || low.x > radius || high.x < -radius) return false;
    const float on_plane = depth / normal.y, scale = radius / upright;
    if (covers(a, b, c, -normal.x * scale, normal.z > 0 ? -half : half)) {
        if (on_plane - normal.y * scale > wheel.ceiling) return false;
        highest = {on_plane, facet.normal, true};
        return true;
    }

    count_work(edges_work);
    EdgeTouch touch;
    touch_edge(wheel, a, b, touch), touch_edge(wheel, b, c, touch), touch_edge(wheel, c, a, touch);
    const float travel = std::min(touch.travel, on_plane) - edge_handicap * radius;
    if (travel <= highest.travel || touch.rise < min_ground_cosine * radius || travel - touch.rise > wheel.ceiling)
        return false;
    highest = {travel, (wheel.up * touch.rise - wheel.forward * touch.ahead) / radius, false};
    return true;
}

bool cast_wheel(const WheelPose& wheel, const Convex& round, WheelHit& highest) {
    const float start = wheel.ceiling + wheel.radius / 2, distance = start - highest.travel;
    if (distance <= 0) return false;
    count_work(30 * piece_work);
    const Convex tyre{.core = Convex::Core::Cylinder,
                      .center = wheel.center + wheel.up * start,
                      .axes = {wheel.forward, wheel.side, -wheel.up},
                      .half_size = {wheel.radius, wheel.half_width, wheel.radius}};
    const std::optional<PieceHit> hit = cast_piece(tyre, wheel.up * -distance, round, 1e-3F * wheel.radius);
    if (!hit || dot(hit->normal, wheel.up) < min_ground_cosine) return false;
    if (dot(hit->point - wheel.center, wheel.up) > wheel.ceiling) return false;
    highest = {start - distance * hit->t, hit->normal, false};
    return true;
}

void visit_ground(const PlacedShape& shape, const Bounds& region, Vec3 up, const WorkBudget& budget,
                  GroundVisitor& visitor) {
    const FacetMaker maker(region, up, visitor);
    const std::optional<Surface>& surface = shape.shape().surface;
    if (!surface) {
        shape.for_pieces_in({region}, [&](const Convex& piece) {
            count_work(piece_work);
            if (!budget.spent()) maker.add(piece);
        });
        return;
    }
    const DVec3 origin = shape.to_local(Vec3{});
    SearchRegion near{shape.to_local(region)};
    surface->query(near, [&](const Surface::Triangle& triangle) {
        maker.add_triangle(shape, origin, triangle);
        // A huge wheel may cover millions of triangles. Emptying the region ends the search.
        if (budget.spent()) near.box = {};
    });
}

bool NearTriangles::find(const PlacedShape& shape, const Bounds& region) {
    triangles_.clear();
    bool fits = true;
    SearchRegion near{shape.to_local(region)};
    shape.shape().surface->query(near, [&](const Surface::Triangle& triangle) {
        if (triangles_.full()) {
            fits = false, near.box = {};
            return;
        }
        const std::size_t index = triangles_.size();
        boxes_[index / 4].set(static_cast<int>(index % 4), Surface::bounds_of(triangle));
        triangles_.push_back(triangle);
    });
    for (std::size_t index = triangles_.size(); index % 4 != 0; ++index)
        boxes_[index / 4].set(static_cast<int>(index % 4), {});
    count_work(facet_work * triangles_.size());
    return fits;
}

void NearTriangles::visit(const PlacedShape& shape, const Bounds& region, Vec3 up, GroundVisitor& visitor) const {
    const FacetMaker maker(region, up, visitor);
    const DVec3 origin = shape.to_local(Vec3{});
    const Bounds box = shape.to_local(region);
    for (std::size_t first = 0; first < triangles_.size(); first += 4) {
        for (unsigned hits = boxes_[first / 4].overlapping(box); hits != 0; hits &= hits - 1)
            maker.add_triangle(shape, origin, triangles_[first + static_cast<std::size_t>(std::countr_zero(hits))]);
    }
}

}  // namespace tumble::physics
