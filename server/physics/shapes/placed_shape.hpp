#pragma once

#include "server/physics/shapes/shape.hpp"

namespace tumble::physics {

/// A shape placed in a local frame, which has the world's axes and a nearby origin so that floats are precise enough.
class PlacedShape {
public:
    /// `center` is the centre of mass, relative to the frame's origin. In a `flat` (2D) world boxes are extended along
    /// Z, so that the axis of least penetration is never Z.
    PlacedShape(const Shape& shape, DVec3 center, Quat rotation, bool flat = false)
        : shape_(&shape), center_(center), axes_(to_matrix(rotation)), flat_(flat) {}

    [[nodiscard]] const Shape& shape() const { return *shape_; }
    [[nodiscard]] Vec3 center() const { return narrow(center_); }
    [[nodiscard]] const Mat3& axes() const { return axes_; }
    [[nodiscard]] bool flat() const { return flat_; }

    [[nodiscard]] PlacedShape shifted(Vec3 move) const {
        PlacedShape copy = *this;
        copy.center_ += widen(move);
        return copy;
    }

    /// Converts a point from the frame to the shape's own coordinates.
    [[nodiscard]] DVec3 to_local(Vec3 point) const { return local_origin() + widen(transpose_times(axes_, point)); }

    /// The bounds of a box in the shape's own coordinates.
    [[nodiscard]] Bounds to_local(const Bounds& box) const {
        return moved(turned(box, transpose(axes_)), local_origin());
    }

    [[nodiscard]] Convex part(Index index) const {
        const Convex& own = shape_->parts[index];
        Convex piece = own.transformed(axes_, center());
        if (own.core == Convex::Core::HalfSpace) {
            const DVec3 normal = widen(piece.axes.y);
            const double height = dot(center_, normal) + dot(widen(own.center), widen(own.axes.y));
            piece.center = narrow(normal * height);
        } else if (flat_ && own.core == Convex::Core::Box && std::abs(piece.axes.z.z) > 0.9999F) {
            piece.half_size.z = max_component(piece.half_size);
        }
        return piece;
    }

    /// Like Convex::bounding_radius() for one of its pieces, but tighter for a lone hull.
    [[nodiscard]] float bounding_radius_of(const Convex& piece) const {
        const bool whole_hull = piece.core == Convex::Core::Hull && shape_->is_centered_convex();
        return whole_hull ? shape_->outer_radius : piece.bounding_radius();
    }

    [[nodiscard]] Bounds bounds() const {
        return shape_->is_convex() ? part(0).bounds() : moved(turned(shape_->bounds, axes_), center_);
    }

    /// Calls `visit(piece)` for the convex pieces that may overlap a region.
    template <class Visit>
    void for_pieces_in(const SearchRegion& near, Visit&& visit) const {
        if (shape_->is_convex()) {
            visit(part(0));
        } else if (shape_->surface) {
            const DVec3 origin = local_origin();
            shape_->surface->query(to_local(near),
                                   [&](const Surface::Triangle& triangle) { visit(place(triangle, origin)); });
        } else {
            shape_->part_tree.query(to_local(near), [&](Index index) { visit(part(index)); });
        }
    }

    /// Calls `visit(piece)` for the convex pieces that a box may meet while it moves by `move`.
    template <class Visit>
    void for_pieces_along(const Bounds& box, Vec3 move, Visit&& visit) const {
        if (shape_->is_convex()) {
            visit(part(0));
            return;
        }
        const BoxCast path(to_local(box), transpose_times(axes_, move));
        if (shape_->surface) {
            const DVec3 origin = local_origin();
            shape_->surface->cast(path, [&](const Surface::Triangle& triangle) { visit(place(triangle, origin)); });
        } else {
            shape_->part_tree.cast(path, [&](Index index) { visit(part(index)); });
        }
    }

private:
    [[nodiscard]] DVec3 local_origin() const {
        return -DVec3{dot(widen(axes_.x), center_), dot(widen(axes_.y), center_), dot(widen(axes_.z), center_)};
    }

    [[nodiscard]] SearchRegion to_local(const SearchRegion& near) const {
        const Vec3 center = narrow(to_local(near.center));
        const float rounding = 4e-6F * (max_component(abs(center) + abs(near.center)) + near.radius);
        return {to_local(near.box), center, near.radius + rounding};
    }

    [[nodiscard, gnu::always_inline]] Convex place(const Surface::Triangle& triangle, DVec3 origin) const {
        const auto corner = [&](int i) { return axes_ * narrow(widen(triangle[i]) - origin); };
        return make_triangle(corner(0), corner(1), corner(2));
    }

    const Shape* shape_;
    DVec3 center_;
    Mat3 axes_;
    bool flat_;
};

}  // namespace tumble::physics
