#pragma once

#include "server/physics/shapes/shape.hpp"

namespace tumble::physics {

/// A shape in a frame that has the world's axes and its origin near the action, where floats are exact enough.
class PlacedShape {
public:
    /// `center` is that of mass, from the frame's origin. In a `flat` world boxes are made deep, so that the shortest
    /// way out of one is never along Z.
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

    /// A point of the frame, in the shape's own.
    [[nodiscard]] DVec3 to_local(Vec3 point) const { return local_origin() + widen(transpose_times(axes_, point)); }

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

    /// How far one of its pieces reaches from its own centre, at the most.
    [[nodiscard]] float reach_of(const Convex& piece) const {
        const bool whole_hull = piece.core == Convex::Core::Hull && shape_->is_convex();
        return whole_hull ? shape_->outer_radius : piece.core_reach() + piece.radius;
    }

    [[nodiscard]] Bounds bounds() const {
        return shape_->is_convex() ? part(0).bounds() : moved(turned(shape_->bounds, axes_), center_);
    }

    /// Calls `visit(piece)` for the convex pieces that may be in a vicinity.
    template <class Visit>
    void for_pieces_in(const Vicinity& near, Visit&& visit) const {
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

    /// The same for a box that moves by `move`.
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

    [[nodiscard]] Bounds to_local(const Bounds& box) const {
        return moved(turned(box, transpose(axes_)), local_origin());
    }

    [[nodiscard]] Vicinity to_local(const Vicinity& near) const {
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
