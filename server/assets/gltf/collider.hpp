#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/message/body.hpp"
#include "server/assets/gltf/geometry.hpp"

namespace tumble::server::gltf {

/// The values of the extra `collider`, and then a shape whose sizes a physics extension gives.
enum class ColliderKind : std::uint8_t { Mesh, Hull, Box, Sphere, Capsule, Cylinder, None, Implicit };

struct CollisionFilter {
    std::uint32_t layer = 1;
    std::uint32_t mask = all_layers;
    bool operator==(const CollisionFilter&) const = default;
};

/// One part of a body, before any triangle is read.
struct Collider {
    const Node* node = nullptr;
    ColliderKind kind = ColliderKind::Mesh;
    Geometry* geometry = nullptr;  ///< Null if it is implicit.
    Shape implicit;
    Affine world;  ///< From the frame of the geometry or the shape.
    Material material;
    std::optional<CollisionFilter> filter;

    /// Whether a compound can hold it.
    [[nodiscard]] bool is_solid() const {
        return kind == ColliderKind::Implicit ? !std::holds_alternative<Plane>(implicit) : kind != ColliderKind::Mesh;
    }
};

/// A body, before any triangle is read.
struct BodyPlan {
    const Node* node = nullptr;
    std::optional<std::size_t> instance;  ///< Its place among the instances of EXT_mesh_gpu_instancing.
    Affine frame;                         ///< The body's position and rotation.
    BodyDef def;                          ///< Without the position and rotation, and with a name only from the extras.
    bool has_shape = false;               ///< The extras gave `def` its shape.
    std::vector<Collider> colliders;
};

}  // namespace tumble::server::gltf
