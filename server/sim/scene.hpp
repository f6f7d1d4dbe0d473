#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "protocol/json/lines.hpp"
#include "protocol/message/command.hpp"
#include "protocol/message/world_settings.hpp"

namespace tumble::server {

struct ScheduledCommand {
    Tick tick = 0;
    json::Label id;
    Command command;
    bool operator==(const ScheduledCommand&) const = default;
};

/// A world's rules in Lua.
struct Script {
    std::string name;            ///< As the scene has it.
    std::string source;          ///< parse_scene() leaves it empty.
    std::filesystem::path file;  ///< Where a reload reads it. Empty for one that is built into the server.
    bool operator==(const Script&) const = default;
};

/// A world as a scene file describes it.
struct Scene {
    WorldSettings world;
    std::vector<BodyDef> bodies;
    std::vector<ScheduledCommand> commands;
    std::vector<JointDef> joints;
    std::vector<Field> fields;
    std::optional<Script> script;
    bool operator==(const Scene&) const = default;
};

}  // namespace tumble::server
