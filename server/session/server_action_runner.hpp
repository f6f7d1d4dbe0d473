#pragma once

#include "server/session/world_registry.hpp"

namespace tumble::server {

/// Carries out what rules ask of the server: new worlds, moves, kicks and results.
class ServerActionRunner {
public:
    ServerActionRunner(Environment& environment, PlayerRegistry& players, WorldRegistry& worlds,
                       WorldScheduler& scheduler);

private:
    void run_actions(World& from);

    // An error goes to the log.
    Result<void> run(World& from, NewWorld& wanted);
    Result<void> run(World& from, MovePlayer& move);
    Result<void> run(World& from, KickPlayer& kick);
    Result<void> run(World& from, Finish& finish);

    Result<void> send(const std::string& from, const MovePlayer& move);
    /// Null if the player has left that world since.
    [[nodiscard]] Player* find_in(const std::string& world, PlayerId id) const;
    void report(const std::string& from, const Result<void>& done) const;

    Environment& environment_;
    PlayerRegistry& players_;
    WorldRegistry& worlds_;
};

}  // namespace tumble::server
