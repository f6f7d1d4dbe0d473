#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "protocol/message/memory.hpp"
#include "protocol/message/values.hpp"
#include "server/physics/saving/image.hpp"
#include "server/sim/roster.hpp"
#include "server/sim/scene.hpp"

// What a simulation hands over to be stored, and takes back.
namespace tumble::server {

/// One change to a simulation between two steps.
struct RecordedRequest {
    enum class Kind : std::uint8_t { Command, Leave, Reset, CutOff };

    Kind kind = Kind::Command;
    PlayerId player = PlayerId::Server;
    Command command;
    std::uint32_t pass = 0;  ///< For CutOff: where in the step the work meter cut the player off.
    bool operator==(const RecordedRequest&) const = default;
};

/// All that a simulation knows besides its bodies and joints.
struct SimulationNotes {
    std::shared_ptr<const Scene> scene;  ///< Its settings, its commands by tick, and what a reset builds.
    std::size_t commands_run = 0;        ///< How many of the scene's commands have run.
    Tick scene_start = 0;
    PlayerId creator = PlayerId::Server;
    std::unordered_map<BodyId, std::size_t> player_fields;  ///< None stands for the whole world.
    Values values;
    std::optional<Script> script;
    std::vector<bool> left_behind;  ///< By slot: a player made the body, and has left it to the server.
    std::optional<std::uint64_t> seed;
    std::optional<Script> control;
    std::map<BodyId, Memory> memories;
};

/// A simulation between two steps, for another thread to store.
struct SimulationCopy {
    physics::WorldImage image;
    RosterCopy<BodyInfo> bodies;
    RosterCopy<JointInfo> joints;
    SimulationNotes notes;
};

}  // namespace tumble::server
