#pragma once

#include "server/rules/bots.hpp"
#include "server/rules/game.hpp"

namespace tumble::server {

/// Version 2 adds each player's account, claims, team and view, the world's result, and its bots.
inline constexpr std::uint32_t saved_game_version = 2;

/// Everything that a world's rules need to resume in another process.
struct SavedGame {
    bool started = false;
    Players players;
    std::vector<Event> events;  ///< Not yet passed to the rules.
    std::string state;          ///< The rules' own bytes.
    std::map<PlayerId, View> views;
    std::string result;
    Bots bots;  ///< Its changes are not saved.
};

/// One line of JSON, and then `state` as it is.
std::string write_game(const SavedGame& game);
Result<SavedGame> read_game(std::string_view bytes);

}  // namespace tumble::server
