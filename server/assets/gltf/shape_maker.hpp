#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "server/assets/gltf/collider.hpp"
#include "server/assets/gltf/notes.hpp"

namespace tumble::server::gltf {

/// Makes the shapes of planned bodies. Colliders with the same geometry and the same scale share their lists.
class ShapeMaker {
public:
    explicit ShapeMaker(Notes& notes) : notes_(notes) {}

    /// Counts a body toward the limits on triangles. Call it for every body before make() for any.
    void reserve(const BodyPlan& body);

    /// Empty if no collider has an area or a volume. The body must have been through arrange_parts().
    std::optional<Shape> make(const BodyPlan& body);

private:
    using Key = std::tuple<const Geometry*, ColliderKind, std::array<double, 12>>;

    std::optional<CompoundChild> make_part(const Collider& collider, const BodyPlan& body);

    Notes& notes_;
    Budget triangles_{max_level_triangles, "triangles"};
    std::set<const Geometry*> counted_geometry_;
    std::set<Key> counted_copies_;
    std::map<Key, std::optional<Shape>> made_;
};

}  // namespace tumble::server::gltf
