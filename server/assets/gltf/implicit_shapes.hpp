#pragma once

#include "server/assets/gltf/collider.hpp"

namespace tumble::server::gltf {

enum class Vendor : std::uint8_t { Khronos, Omi };

/// Reads an item of `shapes` in KHR_implicit_shapes or OMI_physics_shape. It sets the collider's kind, and its geometry
/// or its implicit shape.
Collider read_implicit_shape(const Item& shape, Vendor vendor, Geometries& geometries);

}  // namespace tumble::server::gltf
