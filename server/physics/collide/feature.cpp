#include "server/physics/collide/feature.hpp"

#include <utility>

namespace tumble::physics {
namespace {

void add_edge(Feature& feature, Vec3 middle, Vec3 half) {
    feature.corners.push_back(middle - half);
    feature.corners.push_back(middle + half);
}

void box_face(Feature& face, const Convex& box, Vec3 local) {
    const int axis = largest_axis(abs(local)), next = (axis + 1) % 3, last = (axis + 2) % 3;
    const float side = local[axis] < 0 ? -1 : 1;
    face.normal = box.axes[axis] * side;
    const Vec3 middle = box.center + face.normal * box.half_size[axis];
    const Vec3 u = box.axes[next] * box.half_size[next], v = box.axes[last] * (box.half_size[last] * side);
    add_edge(face, middle - v, u);
    add_edge(face, middle + v, -u);
}

/// An edge along the side, or sixteen points on the rim of a cap, starting at the farthest along the direction.
void cylinder_feature(Feature& feature, const Convex& cylinder, Vec3 local) {
    const Vec3 sideways{local.x, 0, local.z};
    Vec3 spoke = cylinder.axes * (length_squared(sideways) > 1e-9F ? normalized(sideways) : Vec3{1, 0, 0});
    spoke *= cylinder.half_size.x;
    if (std::abs(local.y) < 0.7071F) {
        add_edge(feature, cylinder.center + spoke, cylinder.half_segment());
        return;
    }
    constexpr std::array<float, 5> sines{0, 0.38268343F, 0.70710678F, 0.92387953F, 1};  // Of sixteenths of a turn.
    feature.normal = local.y < 0 ? -cylinder.axes.y : cylinder.axes.y;
    feature.disc_radius = cylinder.half_size.x;
    const Vec3 center = cylinder.center + feature.normal * cylinder.half_size.y;
    Vec3 ahead = cross(feature.normal, spoke);
    for (int quarter = 0; quarter < 4; ++quarter, spoke = std::exchange(ahead, -spoke)) {
        for (std::size_t i = 0; i < 4; ++i) feature.corners.push_back(center + spoke * sines[4 - i] + ahead * sines[i]);
    }
}

void hull_face(Feature& feature, const Convex& piece, Vec3 local) {
    const Polyhedron::Face& face = piece.hull->face_toward(local);
    feature.normal = piece.axes * face.normal;
    const std::size_t stride = (face.corners.size() - 1) / Feature::max_corners + 1;
    for (std::size_t i = 0; i < face.corners.size(); i += stride) {
        feature.corners.push_back(piece.center + piece.axes * piece.hull->vertices[face.corners[i]]);
    }
}

void triangle_face(Feature& face, const Convex& triangle, Vec3 direction) {
    const bool front = dot(triangle.front, direction) >= 0;
    face.normal = front ? triangle.front : -triangle.front;
    for (const int corner : {0, front ? 1 : 2, front ? 2 : 1}) {
        face.corners.push_back(triangle.center + triangle.axes[corner]);
    }
}

}  // namespace

Feature feature_toward(const Convex& piece, Vec3 direction) {
    Feature feature;
    const Vec3 local = transpose_times(piece.axes, direction);
    switch (piece.core) {
        case Convex::Core::HalfSpace: feature.normal = piece.axes.y; [[fallthrough]];
        case Convex::Core::Point: feature.corners.push_back(piece.center); break;
        case Convex::Core::Segment: add_edge(feature, piece.center, piece.half_segment()); break;
        case Convex::Core::Box: box_face(feature, piece, local); break;
        case Convex::Core::Cylinder: cylinder_feature(feature, piece, local); break;
        case Convex::Core::Hull: hull_face(feature, piece, local); break;
        case Convex::Core::Triangle: triangle_face(feature, piece, direction); break;
    }
    return feature;
}

}  // namespace tumble::physics
