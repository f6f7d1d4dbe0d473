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
    /// Its `body` is the client's choice, or None for the player's character or vehicle. Applying the input replaces
    /// that with the body that is driven, and cuts the values down to the policy's caps.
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

    /// Call it when the body that a player drives by default may have become another.
    void forget_choice(PlayerId player) { choices_.erase(player); }

private:
    /// Saves searching a player's bodies at every tick. It holds only while input comes in consecutive ticks.
    struct Choice {
        BodyId body = BodyId::None;
        Tick valid_at = 0;
    };

    Result<void> apply_one(Simulation& sim, TickInput& due, const Policy& policy, const InputVeto& veto);
    BodyId default_body_of(const Simulation& sim, PlayerId player);

    std::unordered_map<PlayerId, Choice> choices_;
    std::vector<BodyId> steered_;       ///< The characters and vehicles that input steers in this tick, sorted.
    std::vector<BodyId> were_steered_;  ///< `steered_` of the tick before.
    bool started_ = false;
};

}  // namespace tumble::server
