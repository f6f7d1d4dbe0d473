#pragma once

#include <map>
#include <memory>

#include "server/rules/control_runner.hpp"
#include "server/rules/rules_runner.hpp"

namespace tumble::server {

/// A world for `tumble test`, whose players are scripted and whose time passes only in step().
///
/// Between steps it is in the middle of a tick: the rules have started and heard the last step's events, and requests
/// are answered at once. So the rules are called in the same order as on a server.
class TestWorld {
public:
    struct Player {
        PlayerInfo info;
        bool present = true;
        std::vector<Custom> inbox;
        HeldInput input;
        double lag = 0;       ///< The ticks by which that input's `moment` is behind the present.
        std::string refusal;  ///< Why the input of the last step drove nothing, if it was refused.
    };

    /// Starts the scene's rules, if it has any.
    static Result<std::unique_ptr<TestWorld>> create(Scene scene);

    /// Gives the player the next id, counting from 1.
    PlayerId join(PlayerInfo info);
    /// Null if no player has had that id.
    [[nodiscard]] const Player* find(PlayerId player) const;

    // These need a player who is present.
    void leave(PlayerId player);
    /// As for a client, the presses and the jump act once, and the rest lasts until it is set again.
    void set_input(PlayerId player, const Input& input, BodyId body, double lag);
    Result<void> message(PlayerId player, const Custom& message);
    CommandResult command(PlayerId player, const Command& command);
    [[nodiscard]] bool sees(PlayerId player, const BodyRef& body) const;

    void step();

    /// Loads the script afresh and resumes it from its saved state, as a restart would.
    Result<void> reload();
    /// The script's `state`, as lua::save_state() writes it. Empty without a script.
    Result<std::string> save();

    /// Delivers the rules' messages and requests, and prints their log to standard error. Returns their first error
    /// since the last call.
    Result<void> collect();

    [[nodiscard]] Game& game() const;
    /// All that the rules have asked of the server, as of the last collect().
    [[nodiscard]] const std::vector<ServerAction>& requests() const { return requests_; }

private:
    class WatchedRules;

    explicit TestWorld(std::unique_ptr<Simulation> sim) : sim_(std::move(sim)) {}

    [[nodiscard]] Viewer viewer(PlayerId player) const;
    void apply_input();
    void empty_outbox();
    /// Prints a line of the log, or keeps it if it is the first error.
    void note(bool error, std::string_view error_start, const std::string& text);

    std::unique_ptr<Simulation> sim_;
    std::unique_ptr<RulesRunner> runner_;
    WatchedRules* rules_ = nullptr;  ///< Owned by `runner_`.
    Control control_;
    const Policy policy_{};
    physics::Workers workers_;
    std::map<PlayerId, Player> players_;
    std::vector<ServerAction> requests_;
    std::vector<PlayerId> departing_;  ///< Those who were moved or kicked in this tick.
    std::string first_error_;
};

}  // namespace tumble::server
