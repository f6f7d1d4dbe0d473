#pragma once

#include "server/rules/bots.hpp"
#include "server/rules/outbox.hpp"
#include "server/rules/setup.hpp"
#include "server/sim/simulation_reader.hpp"

namespace tumble::server {

/// A broadcast counts once for each recipient.
inline constexpr std::size_t max_message_bytes_per_tick = 4 << 20;
inline constexpr std::size_t max_actions_per_tick = 8192;
inline constexpr std::size_t max_lines_per_tick = 2048;
inline constexpr std::size_t max_log_line_bytes = 1000;
inline constexpr std::size_t max_result_bytes = 64 << 10;

/// Implements Game on a Simulation.
class SimGame final : public SimulationReader<Game> {
public:
    SimGame(Simulation& sim, const RulesSetup& setup)
        : sim_(sim), name_(setup.world), limit_log_(setup.limit_log), world_serial_(setup.first_world_serial) {}

    [[nodiscard]] const Players& players() const override { return players_; }
    [[nodiscard]] const JointInfo* find_joint(const JointRef& joint) const override {
        return simulation().find_joint(joint);
    }
    [[nodiscard]] const Memory& memory(const BodyRef& body) const override;
    [[nodiscard]] const BodyInfo* recall(BodyId body) const override { return simulation().recall(body); }

    using Game::apply;
    CommandResult apply(const Command& command, PlayerId issuer) override;
    Result<void> send(PlayerId player, Custom message) override;
    Result<void> broadcast(Custom message) override;
    void log(std::string_view line) override { add_log_line(false, line); }

    [[nodiscard]] const std::string& name() const override { return name_; }
    [[nodiscard]] const std::string& params() const override { return sim_.scene()->params; }
    [[nodiscard]] std::uint64_t seed() const override { return sim_.seed().value_or(0); }
    [[nodiscard]] const std::vector<Marker>& markers() const override { return sim_.scene()->markers; }

    // In sim_game_match.cpp.
    Result<std::string> create_world(NewWorld world) override;
    Result<void> move_player(PlayerId player, std::string world, std::string team) override;
    Result<void> kick(PlayerId player, std::string reason) override;
    using Game::finish;
    Result<void> finish(std::string result, const FinishOptions& options) override;
    Result<void> set_team(PlayerId player, std::string team) override;
    Result<void> set_view(PlayerId player, const View& view) override;
    void draw(const DebugLine& line) override;

    // In sim_game_bots.cpp.
    Result<PlayerInfo> add_bot(NewBot bot) override;
    using Game::set_input;
    Result<void> set_input(PlayerId bot, const Input& input, BodyId body) override;

private:
    friend class RulesRunner;

    /// A token bucket in simulated time, which holds ten seconds' worth of lines.
    struct LogRateLimiter {
        double per_second = 0;
        double lines = 10 * per_second;
        Tick last_refill = 0;
        std::uint64_t dropped = 0;
    };

    /// Commands that have so far acted only on a copy of the simulation.
    struct Draft {
        std::unique_ptr<Simulation> sim;  ///< Made at the first command.
        std::vector<std::pair<Command, PlayerId>> commands;
    };

    /// From now on the rules see and change a copy of the simulation.
    void begin_draft() { draft_.emplace(); }
    /// Runs the draft's commands on the simulation, which must not have changed since begin_draft().
    void commit_draft();
    [[nodiscard]] const Simulation& simulation() const override { return draft_ && draft_->sim ? *draft_->sim : sim_; }

    [[nodiscard]] Result<void> check_present(PlayerId player) const;
    /// Puts it in the outbox, unless there is a fault or the outbox is full.
    Result<void> ask_server(ServerAction action, const Check& fault);
    Result<void> enqueue(Outbox::Message outgoing, std::size_t recipients);
    void log_error(std::string_view line) { add_log_line(true, line); }
    void add_log_line(bool error, std::string_view line);

    Simulation& sim_;
    std::optional<Draft> draft_;
    std::string name_;
    bool limit_log_;
    std::uint64_t world_serial_;  ///< Ends the next name that create_world() makes. A reset does not rewind it.
    Players players_;
    Bots bots_;
    std::map<PlayerId, View> views_;
    std::string result_;  ///< Empty until the world has finished.
    Outbox outbox_;
    LogRateLimiter info_limiter_{10};
    LogRateLimiter error_limiter_{1};  ///< Separate, so that printing cannot crowd out errors.
};

}  // namespace tumble::server
