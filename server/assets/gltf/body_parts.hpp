#pragma once

#include <vector>

#include "server/assets/gltf/collider.hpp"
#include "server/assets/gltf/notes.hpp"

namespace tumble::server::gltf {

/// Rearranges the colliders of planned bodies into what one shape of the engine can hold. Afterwards a body has one
/// collider, or only solids, or only meshes. A static body may have become several.
std::vector<BodyPlan> arrange_parts(std::vector<BodyPlan> bodies, Geometries& geometries, Notes& notes);

}  // namespace tumble::server::gltf
