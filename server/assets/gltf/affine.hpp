#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "protocol/message/shape.hpp"
#include "server/physics/math/vector.hpp"

namespace tumble::server::gltf {

using physics::DVec3;

/// An affine transform, which may scale, mirror and shear.
struct Affine {
    std::array<DVec3, 3> axes{DVec3{1, 0, 0}, DVec3{0, 1, 0}, DVec3{0, 0, 1}};
    DVec3 origin;
    /// A bit for each axis whose scale is negative. The axes alone do not tell that from a half turn.
    unsigned flips = 0;

    static Affine from_parts(DVec3 translation, Quat rotation, DVec3 scale = {1, 1, 1});
    /// From a 4 x 4 matrix by columns.
    static Affine from_matrix(const std::array<double, 16>& matrix);

    [[nodiscard]] DVec3 vector(DVec3 v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
    [[nodiscard]] DVec3 point(DVec3 v) const { return vector(v) + origin; }
    [[nodiscard]] double determinant() const { return dot(cross(axes[0], axes[1]), axes[2]); }
    /// Whether its numbers are small enough for later products to stay finite.
    [[nodiscard]] bool is_moderate() const {
        return length(axes[0]) + length(axes[1]) + length(axes[2]) + length(origin) < 1e30;
    }

    /// The transform that applies `inner` first and then this one.
    Affine operator*(const Affine& inner) const;
};

/// Empty if the transform flattens space.
std::optional<Affine> inverse_of(const Affine& transform);

/// The position and rotation of a transform, without its scale, mirroring or shear.
Affine rigid_part(const Affine& transform);

/// `transform` as seen from `frame`, which must be rigid.
Affine relative_to(const Affine& frame, const Affine& transform);

/// `frame` must be rigid.
Quat rotation_of(const Affine& frame);

inline DVec3 widened(const Point& point) { return {point[0], point[1], point[2]}; }
inline Point to_point(DVec3 v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }

/// Refuses a position that is not finite or is beyond the engine's range.
DVec3 checked_position(DVec3 position);

/// Refuses a result as checked_position() does.
std::vector<Point> transformed(std::span<const Point> points, const Affine& transform);

}  // namespace tumble::server::gltf
