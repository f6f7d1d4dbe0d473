#pragma once

#include <variant>

#include "server/rules/game.hpp"

namespace tumble::server {

struct MovePlayer {
    PlayerId player = PlayerId::Server;
    std::string world;
    std::string team;
};

struct KickPlayer {
    PlayerId player = PlayerId::Server;
    std::string reason;
};

struct Finish {
    std::string result;  ///< JSON.
    bool again = false;  ///< Another match follows in the same world.
};

/// What rules ask of the server that runs their world.
using ServerAction = std::variant<NewWorld, MovePlayer, KickPlayer, Finish>;

/// What rules have produced besides commands, for the caller to deliver.
struct Outbox {
    struct Message {
        PlayerId to = PlayerId::Server;  ///< PlayerId::Server means every player.
        Custom message;
    };

    struct LogEntry {
        bool error = false;
        std::string text;  ///< Safe for a log.
    };

    std::vector<Message> messages;
    std::vector<LogEntry> log;
    std::size_t message_bytes = 0;
    std::uint64_t errors = 0;  ///< Includes the errors that the rate limit kept out of `log`.
    std::vector<ServerAction> actions;
    std::vector<DebugLine> lines;
    std::vector<PlayerId> viewers;  ///< The players who joined, or whose team or view was set.
};

}  // namespace tumble::server
