#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "protocol/message/command.hpp"
#include "protocol/message/scene_parts.hpp"
#include "server/assets/gltf/collider.hpp"
#include "server/assets/gltf/notes.hpp"

namespace tumble::server::gltf {

/// What each node of a level becomes. Nothing has its name yet.
struct LevelPlan {
    std::vector<BodyPlan> bodies;
    std::vector<std::pair<const Node*, SpawnPrefab>> instances;
    std::vector<std::pair<const Node*, Marker>> markers;
};

/// Reads the nodes' extras and physics extensions, but no triangles.
LevelPlan plan_level(File& file, const NodeTree& tree, Geometries& geometries, Notes& notes, std::size_t max_bodies);

}  // namespace tumble::server::gltf
