#pragma once

#include <functional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/message/input.hpp"
#include "server/sim/policy.hpp"

namespace tumble::server {

/// One player's input for one tick, and what became of it.
struct TickInput {
    /// Its `body` is the client's choice, or None for the player's character. Applying the input replaces that with
    /// the body that is driven, and cuts the values down to the policy's caps.
    PlayerInput given;
    Rank rank = Rank::Player;

    bool allowed = false;  ///< The policy lets the player give input, whatever else went wrong.
    std::string refusal;   ///< Empty if the input was applied.
};

/// Lets a game's rules refuse a command that input makes. May be empty.
using InputVeto = std::function<Result<void>(PlayerId, const Command&)>;

/// The part of a Simulation that turns players' input into commands.
class InputHandler {
public:
    void apply(Simulation& sim, std::span<TickInput> inputs, const Policy& policy, const InputVeto& veto);

    void note_new_character(PlayerId owner);
    void remove_player(PlayerId player) { characters_.erase(player); }

private:
    /// Saves searching a player's bodies at every tick. It holds only while input comes in consecutive ticks.
    struct CachedCharacter {
        BodyId body = BodyId::None;
        Tick valid_at = 0;
    };

    Result<void> apply_one(Simulation& sim, TickInput& due, const Policy& policy, const InputVeto& veto);
    BodyId character_of(const Simulation& sim, PlayerId player);

    std::unordered_map<PlayerId, CachedCharacter> characters_;
    std::vector<BodyId> walking_;       ///< The characters that input keeps walking in this tick, sorted.
    std::vector<BodyId> were_walking_;  ///< `walking_` of the tick before.
    bool started_ = false;
};

}  // namespace tumble::server
