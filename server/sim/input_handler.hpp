#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/message/control.hpp"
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

/// What a control function has printed, or why it failed.
struct ControlLogLine {
    bool error = false;
    std::string text;  ///< Not yet safe for a log.
};

/// The part of a Simulation that turns players' input into commands.
class InputHandler {
public:
    struct Context {
        const Policy& policy;
        const InputVeto& veto;   ///< It is not asked about a control function's commands.
        const Control& control;  ///< May be empty.
    };

    void apply(Simulation& sim, std::span<TickInput> inputs, const Context& context);

    /// Call it when the body that a player drives by default may have become another.
    void forget_choice(PlayerId player) { choices_.erase(player); }
    void remove(PlayerId player) { forget_choice(player), controlled_.erase(player), last_driven_.erase(player); }

    /// The input that drove each body in this tick.
    [[nodiscard]] std::span<const PlayerInput> drivers() const { return drivers_; }
    [[nodiscard]] std::span<const ControlLogLine> log() const { return log_; }

    /// Whether input set the body's walk or its controls in this tick.
    [[nodiscard]] bool steers(BodyId body) const { return std::ranges::binary_search(steered_, body); }
    void set_steered(BodyId body, bool steered);

private:
    /// Saves searching a player's bodies at every tick. It holds only while input comes in consecutive ticks.
    struct Choice {
        BodyId body = BodyId::None;
        Tick valid_at = 0;
    };

    /// A body's control function is not called for a while after it has failed.
    struct Suspension {
        Tick until = 0;
        Error error;
    };

    Result<void> apply_one(Simulation& sim, TickInput& due, const Context& context);
    Result<void> apply_built_in(Simulation& sim, const PlayerInput& given, const InputVeto& veto);
    Result<void> run_control(Simulation& sim, const PlayerInput& given, const Control& control);
    void control_without_input(Simulation& sim, std::span<const TickInput> inputs, const Control& control);
    BodyId default_body_of(const Simulation& sim, PlayerId player);

    std::unordered_map<PlayerId, Choice> choices_;
    std::unordered_map<PlayerId, BodyId> last_driven_;
    std::vector<BodyId> steered_;            ///< The characters and vehicles that input steers in this tick, sorted.
    std::vector<BodyId> were_steered_;       ///< `steered_` of the tick before.
    std::map<PlayerId, BodyId> controlled_;  ///< The body that a control function last ran on for each player.
    std::map<BodyId, Suspension> suspended_;
    std::vector<PlayerInput> drivers_;
    std::vector<ControlLogLine> log_;
    bool started_ = false;
};

}  // namespace tumble::server
