#pragma once

#include "server/storage/stored.hpp"

// Converts between running worlds and their stored form.
namespace tumble::server {

StoredWorld describe_world(const WorldCopy& copy);

/// Takes out what a replay has no use for: the scene's commands, the rules, the players' secrets, and every path
/// on the server's disk.
void strip_to_keyframe(StoredWorld& world);

struct RebuiltWorld {
    RestoredWorld world;
    bool exact = false;  ///< The world continues bit for bit as the stored one would have.
};

/// Validates every field. The error names the field at fault.
Result<RebuiltWorld> rebuild_world(StoredWorld stored, const SimulationLimits& limits);

}  // namespace tumble::server
