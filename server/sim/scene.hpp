#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "protocol/json/lines.hpp"
#include "protocol/message/command.hpp"
#include "protocol/message/scene_parts.hpp"
#include "protocol/message/session.hpp"
#include "protocol/message/world_settings.hpp"

namespace tumble::server {

struct ScheduledCommand {
    Tick tick = 0;
    json::Label id;
    Command command;
    bool operator==(const ScheduledCommand&) const = default;
};

/// A world's rules or its control script, in Lua.
struct Script {
    std::string name;            ///< As the scene has it.
    std::string source;          ///< parse_scene() leaves it empty.
    std::filesystem::path file;  ///< Where a reload reads it. Empty for one that has no file.
    /// The sources of the files that it may require, by their paths from the scene's folder.
    std::map<std::string, std::string> modules;
    bool operator==(const Script&) const = default;
};

/// A file that clients may download.
struct ServedFile {
    FileInfo info;
    std::filesystem::path path;
    std::shared_ptr<const std::string> bytes;  ///< Null in a restored world if the file has changed or gone since.
    bool operator==(const ServedFile& other) const { return info == other.info; }
};

/// Where a scene was read from. It is empty for one that had no file.
struct SceneOrigin {
    std::filesystem::path file;
    std::vector<std::filesystem::path> inputs;  ///< That file, and the levels, meshes and served files that it names.
    std::string digest;                         ///< Changes with the bytes of any of `inputs`.
    std::vector<std::string> notes;             ///< What `tumble check` lists although it is no error.
    bool own_params = false;  ///< The scene's `params` or `seed` were replaced for one world, so a reload keeps them.
    /// Scenes are equal by what they hold.
    bool operator==(const SceneOrigin& /*other*/) const { return true; }
};

/// A world as a scene file describes it.
struct Scene {
    WorldSettings world;
    std::vector<BodyDef> bodies;
    std::vector<ScheduledCommand> commands;
    std::vector<JointDef> joints;
    std::vector<Field> fields;
    std::optional<Script> script;
    std::vector<Import> imports;  ///< load_scene() replaces these by their bodies, instances and markers.
    std::vector<Prefab> prefabs;
    std::vector<SpawnPrefab> instances;
    std::vector<Marker> markers;
    std::vector<ServedFile> files;  ///< parse_scene() fills in only their names.
    std::string params;             ///< A JSON object for the rules, or empty.
    std::optional<std::uint64_t> seed;
    SceneOrigin origin;
    std::optional<Script> control;
    bool operator==(const Scene&) const = default;
};

}  // namespace tumble::server
