#include "server/assets/gltf/affine.hpp"

#include <cmath>

#include "server/assets/gltf/refusal.hpp"
#include "server/physics/limits.hpp"

namespace tumble::server::gltf {

Affine Affine::from_parts(DVec3 translation, Quat rotation, DVec3 scale) {
    // Dividing by the squared length makes up for a quaternion that is not quite of unit length.
    const DVec3 axis{rotation.x, rotation.y, rotation.z};
    const double squared = dot(axis, axis) + rotation.w * rotation.w, factor = squared > 1e-30 ? 2 / squared : 0;
    Affine out{.origin = translation};
    for (int i = 0; i < 3; ++i) {
        const DVec3 across = cross(axis, out.axes[i]) * factor;
        out.axes[i] = (out.axes[i] + across * rotation.w + cross(axis, across)) * scale[i];
        if (scale[i] < 0) out.flips |= 1U << i;
    }
    return out;
}

Affine Affine::from_matrix(const std::array<double, 16>& matrix) {
    const auto column = [&](std::size_t i) { return DVec3{matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]}; };
    Affine out{{column(0), column(1), column(2)}, column(3)};
    out.flips = out.determinant() < 0 ? 1 : 0;
    return out;
}

Affine Affine::operator*(const Affine& inner) const {
    const auto& [x, y, z] = inner.axes;
    return {{vector(x), vector(y), vector(z)}, point(inner.origin), flips ^ inner.flips};
}

std::optional<Affine> inverse_of(const Affine& transform) {
    const auto& [x, y, z] = transform.axes;
    const double volume = transform.determinant();
    if (const bool solid = std::abs(volume) > 1e-6 * length(x) * length(y) * length(z); !solid) return {};
    const std::array<DVec3, 3> rows{cross(y, z) / volume, cross(z, x) / volume, cross(x, y) / volume};
    Affine out{.flips = transform.flips};
    for (int i = 0; i < 3; ++i) out.axes[i] = {rows[0][i], rows[1][i], rows[2][i]};
    out.origin = -out.vector(transform.origin);
    return out;
}

Affine rigid_part(const Affine& transform) {
    std::array<DVec3, 3> given;
    for (int i = 0; i < 3; ++i)
        given[i] = normalized(transform.axes[i], DVec3{}) * ((transform.flips >> i & 1) != 0 ? -1.0 : 1.0);
    // An axis that is scaled to nothing takes its direction from the other two.
    const DVec3 x = normalized(given[0], normalized(cross(given[1], given[2]), DVec3{1, 0, 0}));
    DVec3 y;
    for (const DVec3 candidate : {given[1], cross(given[2], x), DVec3{0, 1, 0}, DVec3{0, 0, 1}}) {
        y = candidate - x * dot(candidate, x);
        if (length(y) > 1e-6) break;
    }
    y = normalized(y);
    return {{x, y, cross(x, y)}, transform.origin};
}

Affine relative_to(const Affine& frame, const Affine& transform) {
    const auto unturned = [&](DVec3 v) {
        DVec3 out;
        for (int i = 0; i < 3; ++i) {
            // What is left of a zero after rounding becomes zero again, so that flat faces stay flat.
            const double along = dot(v, frame.axes[i]);
            out[i] = std::abs(along) < 1e-12 * length(v) ? 0 : along;
        }
        return out;
    };
    const auto& [x, y, z] = transform.axes;
    return {{unturned(x), unturned(y), unturned(z)}, unturned(transform.origin - frame.origin), transform.flips};
}

Quat rotation_of(const Affine& frame) {
    const auto& [x, y, z] = frame.axes;
    // Each row is the quaternion times four times one of its components. The longest row is the most exact.
    const std::array<std::array<double, 4>, 4> rows{{{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
                                                     {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                                     {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                                     {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}}};
    const auto size = [](const auto& q) { return std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]); };
    const auto& row = *std::ranges::max_element(rows, {}, size);
    const double divisor = row[3] < 0 ? -size(row) : size(row);
    return {row[0] / divisor, row[1] / divisor, row[2] / divisor, row[3] / divisor};
}

DVec3 checked_position(DVec3 position) {
    for (int axis = 0; axis < 3; ++axis) {
        if (const bool in_range = std::abs(position[axis]) <= physics::limits::max_position; !in_range)
            refuse("reaches more than 1000000 m from its origin");
    }
    return position;
}

std::vector<Point> transformed(std::span<const Point> points, const Affine& transform) {
    std::vector<Point> out;
    out.reserve(points.size());
    for (const Point& point : points) out.push_back(to_point(checked_position(transform.point(widened(point)))));
    return out;
}

}  // namespace tumble::server::gltf
