// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <string>
#include <vector>

#include "protocol/message/body.hpp"
#include "protocol/message/joint.hpp"

namespace tumble {

/// A level: a glTF file whose nodes become bodies and markers.
struct Import {
    std::string file;  ///< The path of a .glb or .gltf file, relative to the scene's folder. Required.
    Vec3 position;     ///< Where the file's origin goes, m.
    Quat rotation;     ///< A unit quaternion: x, y, z, w.
    double scale = 1;  ///< Multiplies the level's size: from 0.000001 to 1,000,000.
    /// Goes before the name of each body and marker, so that one file can be imported twice. It has at most 48 bytes,
    /// and must not start with "#".
    std::string prefix;
    bool serve = true;  ///< Whether clients may download the file. If so, each body's `visual` names its node.
    bool operator==(const Import&) const = default;
};

/// A named place, such as a spawn point, for rules to look up.
struct Marker {
    std::string name;  ///< The name that rules look it up by. Required.
    Vec3 position;     ///< In world space, m.
    Quat rotation;     ///< A unit quaternion: x, y, z, w.
    std::string tag;   ///< What kind of place it is to the game, such as "spawn".
    std::string data;  ///< Any other text. For an imported node, its other custom properties as JSON.
    bool operator==(const Marker&) const = default;
};

/// Bodies and joints that are spawned together, by name.
struct Prefab {
    std::string name;  ///< Unique among the scene's prefabs. Required.
    /// Their positions, rotations and velocities are in the prefab's frame. With those of `file` there are 1 to 1,024.
    std::vector<BodyDef> bodies;
    /// Each joins two of those bodies, or one of them to the world, and must refer to them by name.
    std::vector<JointDef> joints;
    /// A .glb or .gltf file, relative to the scene's folder. It is read as a level, and its bodies come before
    /// `bodies`.
    std::string file;
    bool server_only = false;  ///< If true, only rules, scenes and admins may spawn it.
    bool operator==(const Prefab&) const = default;
};

}  // namespace tumble
