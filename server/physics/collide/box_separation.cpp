#include "server/physics/collide/box_separation.hpp"

namespace tumble::physics {
namespace {

/// Box b in the axes of box a.
struct RelativeBox {
    RelativeBox(const Convex& a, const Convex& b)
        : axes{transpose_times(a.axes, b.axes.x), transpose_times(a.axes, b.axes.y), transpose_times(a.axes, b.axes.z)},
          center(transpose_times(a.axes, b.center - a.center)),
          separations_across_a(abs(center) - a.half_size - turned_half_size(axes, b.half_size)) {}

    Mat3 axes;
    Vec3 center;
    Vec3 separations_across_a;
};

}  // namespace

Separation box_separation(const Convex& a, const Convex& b, float max_distance) {
    const RelativeBox other(a, b);
    const auto facing_b = [&](float distance, Vec3 axis) {
        return Separation{distance, dot(axis, b.center - a.center) < 0 ? -axis : axis};
    };

    const int face_a = largest_axis(other.separations_across_a);
    Separation best = facing_b(other.separations_across_a[face_a], a.axes[face_a]);
    if (best.distance > max_distance) return best;

    // Without the bias the normal would flicker between axes that are nearly the same.
    const float bias = 2e-4F * std::min(min_component(a.half_size), min_component(b.half_size));
    const Mat3 back = transpose(other.axes);
    const Vec3 separations_across_b = abs(back * other.center) - b.half_size - turned_half_size(back, a.half_size);
    const int face_b = largest_axis(separations_across_b);
    const bool b_is_larger = length_squared(b.half_size) > length_squared(a.half_size);
    if (separations_across_b[face_b] > best.distance + (b_is_larger ? -bias : bias)) {
        best = facing_b(separations_across_b[face_b], b.axes[face_b]);
    }
    if (best.distance > max_distance) return best;

    float to_beat = best.distance + 5 * bias;
#pragma GCC unroll 3
    for (int j = 0; j < 3; ++j) {
        // The three axes a_i x b_j at once, one in each component, not yet of unit length.
        const Vec3 edge = other.axes[j], size = abs(edge), h = a.half_size;
        const int j1 = (j + 1) % 3, j2 = (j + 2) % 3;
        const Vec3 extent_a{h.y * size.z + h.z * size.y, h.z * size.x + h.x * size.z, h.x * size.y + h.y * size.x};
        const Vec3 extent_b = abs(other.axes[j2]) * b.half_size[j1] + abs(other.axes[j1]) * b.half_size[j2];
        const Vec3 separations = abs(cross(edge, other.center)) - extent_a - extent_b;
#pragma GCC unroll 3
        for (int i = 0; i < 3; ++i) {
            const float sine_squared = 1 - edge[i] * edge[i];
            if (sine_squared < 1e-3F) continue;
            const float sine = std::sqrt(sine_squared);
            if (separations[i] <= to_beat * sine) continue;
            to_beat = separations[i] / sine;
            best = facing_b(to_beat, normalized(cross(a.axes[i], b.axes[j])));
        }
    }
    return best;
}

bool boxes_only_graze(const Convex& a, const Convex& b, Vec3 move, float graze) {
    const RelativeBox other(a, b);
    const Vec3 own_move = transpose_times(a.axes, move);
    int clear = 0;
    bool stays_clear = false;
    for (int axis = 0; axis < 3; ++axis) {
        const float separation = other.separations_across_a[axis];
        if (separation <= -graze) continue;
        ++clear;
        stays_clear |= separation + (other.center[axis] < 0 ? -own_move[axis] : own_move[axis]) > -graze;
    }
    return clear >= 2 && stays_clear;
}

}  // namespace tumble::physics
