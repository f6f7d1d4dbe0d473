// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <string>
#include <vector>

#include "protocol/message/body.hpp"
#include "protocol/message/joint.hpp"

namespace tumble {

/// A level: a glTF file whose nodes become bodies and markers.
struct Import {
    std::string file;    ///< A .glb or .gltf file, from the scene's folder. Required.
    Vec3 position;       ///< Where the file's origin goes, m.
    Quat rotation;       ///< A unit quaternion: x, y, z, w.
    double scale = 1;    ///< Multiplies the level's size.
    std::string prefix;  ///< Goes before the name of each body and marker, so that one file can be imported twice.
    bool serve = true;   ///< Whether clients may download the file. If so, each body's `visual` names its node.
    bool operator==(const Import&) const = default;
};

/// A named place, such as a spawn point, for rules to look up.
struct Marker {
    std::string name;  ///< What rules look it up by. Required.
    Vec3 position;     ///< In world space, m.
    Quat rotation;     ///< A unit quaternion: x, y, z, w.
    std::string tag;   ///< What kind of place it is to the game.
    std::string data;  ///< Any other text. For an imported node, its other custom properties as JSON.
    bool operator==(const Marker&) const = default;
};

/// Bodies and joints that are spawned together, by name.
struct Prefab {
    std::string name;              ///< Unique among the scene's prefabs. Required.
    std::vector<BodyDef> bodies;   ///< Placed about the prefab's origin.
    std::vector<JointDef> joints;  ///< Between those bodies, by their names, or from one of them to the world.
    std::string file;              ///< A .glb or .gltf file, whose bodies are put before `bodies`.
    bool server_only = false;      ///< Only rules, scenes and admins may spawn it.
    bool operator==(const Prefab&) const = default;
};

}  // namespace tumble
