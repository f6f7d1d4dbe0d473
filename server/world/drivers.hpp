#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "protocol/message/input.hpp"
#include "protocol/message/plain_state.hpp"
#include "server/sim/policy.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

/// One player's input on its way through a tick.
struct Driver {
    PlayerInput given;  ///< Its `body` is what the client chose, until drive() puts the one that is driven.
    Rank rank = Rank::Player;
    /// The player's character, or None, if that is known from the tick before.
    std::optional<BodyId> character;

    // What became of it.
    bool allowed = false;  ///< The policy lets the player give input, whatever else went wrong.
    std::string refusal;
    std::optional<PlainState> state;  ///< As InputReport has it.
};

/// Turns a tick's input into commands, on the world's thread.
class Drivers {
public:
    /// May be empty.
    using Veto = std::function<Result<void>(PlayerId, const Command&)>;

    std::vector<Driver> list;

    /// Before the step. A character that input set walking stops when that input ends or is refused.
    void drive(Simulation& sim, const Policy& policy, const Veto& veto);

    /// After the step.
    void observe(const Simulation& sim, const StepReport& report);

private:
    Result<void> drive_one(Driver& driver, Simulation& sim, const Policy& policy, const Veto& veto);

    std::vector<BodyId> walking_;  ///< Sorted.
    std::vector<BodyId> were_walking_;
    bool started_ = false;
};

}  // namespace tumble::server
