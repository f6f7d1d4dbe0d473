#pragma once

#include <span>
#include <variant>
#include <vector>

#include "server/rules/rules_runner.hpp"
#include "server/world/environment.hpp"
#include "server/world/settings.hpp"

namespace tumble::server {

/// One thing that a player does to a world.
struct Request {
    struct Leave {};
    struct Reset {};
    struct Reload {};
    /// A PlayerInfo tells the world's rules that the player has joined.
    using Action = std::variant<Leave, Reset, Command, PlayerInfo, Custom, Reload>;

    PlayerId player = PlayerId::Server;
    RequestId id = 0;
    Action action;
    Rank rank = Rank::Player;
    bool observer = false;  ///< It comes from an admin of whom the rules have not been told.

    [[nodiscard]] bool needs_answer() const {
        return !std::holds_alternative<Leave>(action) && !std::holds_alternative<PlayerInfo>(action);
    }
};

/// The answer to a Request.
struct Outcome {
    PlayerId player = PlayerId::Server;
    RequestId request = 0;
    CommandResult result;
    Duration query_time{};         ///< Processor time for the query, and for the rules' answer.
    physics::Work check_work = 0;  ///< For finding how crowded the place of a spawn or a set is.
};

/// A world's requests, from their arrival until the tick that runs them.
class CommandQueue {
public:
    /// What the requests of one tick act on.
    struct Target {
        Simulation& sim;
        RulesRunner* rules;  ///< Null without rules.
        const Policy& policy;
        const Limits& limits;
        const Environment& environment;
        bool recording = false;                        ///< Nothing is hidden in a recording.
        std::function<Result<void>()> reload_control;  ///< Empty without a control script.
    };

    // On the network thread.

    void push(Request request) { waiting_.push_back(std::move(request)); }
    [[nodiscard]] const std::vector<Request>& waiting() const { return waiting_; }
    /// Drops the player's joins and leaves that follow its last other request. Returns whether the first of them was a
    /// join, in which case the world has not heard of the player's visit.
    bool drop_visits(PlayerId player);
    /// Empties the queue, and returns a refusal for each request that needs an answer.
    std::vector<Outcome> refuse_all(Tick tick, const std::string& error);
    /// Hands the waiting requests to the tick that is about to start.
    void begin_tick() { std::swap(waiting_, due_); }

    /// In the tick's job. Runs the requests in order, and appends their answers.
    void run(const Target& target, std::vector<Outcome>& outcomes);

private:
    std::vector<Request> waiting_;
    std::vector<Request> due_;
};

}  // namespace tumble::server
