#pragma once

#include <optional>

#include "server/assets/gltf/collider.hpp"

// `transform` takes a collider into its body's frame. A result is empty if that shrinks the collider to nothing.
namespace tumble::server::gltf {

/// The box, sphere, capsule or cylinder that fits the bounds of the collider's geometry. An `upright` capsule lies
/// along Y, and any other along the longest side.
std::optional<CompoundChild> fitted_primitive(const Collider& collider, const Affine& transform, bool upright);

/// An implicit shape with the scale in it.
std::optional<CompoundChild> scaled_primitive(const Shape& shape, const Affine& transform);

}  // namespace tumble::server::gltf
