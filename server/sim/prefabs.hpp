#pragma once

#include "protocol/message/command.hpp"
#include "protocol/message/scene_parts.hpp"

namespace tumble::server {

inline constexpr std::size_t max_prefab_bodies = 1024;

/// The prefab's bodies where a spawn puts them, under the names that it gives them.
std::vector<BodyDef> placed_bodies(const Prefab& prefab, const SpawnPrefab& spawn);

}  // namespace tumble::server
