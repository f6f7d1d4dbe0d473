#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "tumble/physics/saving/image.hpp"
#include "tumble/protocol/message/values.hpp"
#include "tumble/room/roster.hpp"
#include "tumble/room/scene.hpp"

// What a room hands over to be stored, and takes back.
namespace tumble::server {

/// One change to a room between two steps.
struct Deed {
    enum class Kind : std::uint8_t { Command, Leave, Reset };

    Kind kind = Kind::Command;
    PlayerId player = PlayerId::Server;
    Command command;
    bool operator==(const Deed&) const = default;
};

/// All that a room knows besides its bodies and joints.
struct RoomNotes {
    std::shared_ptr<const Scene> scene;  ///< Its settings, its commands by tick, and what a reset builds.
    std::size_t commands_run = 0;        ///< Of the scene's.
    Tick scene_start = 0;
    PlayerId creator = PlayerId::Server;
    std::unordered_map<BodyId, std::size_t> player_fields;  ///< None stands for the whole world.
    Values values;
    std::optional<Script> script;
};

/// A room between two steps, for another thread to store.
struct RoomCopy {
    physics::WorldImage image;
    RosterCopy<BodyInfo> bodies;
    RosterCopy<JointInfo> joints;
    RoomNotes notes;
};

}  // namespace tumble::server
