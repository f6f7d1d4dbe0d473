#pragma once

#include "server/rules/game.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

/// What rules may send in one tick, counted for each recipient.
inline constexpr std::size_t max_mail_bytes = 4 << 20;

/// What rules have said, for their host to pass on.
struct Outbox {
    struct Letter {
        PlayerId to = PlayerId::Server;  ///< Server: everyone.
        Custom message;
    };

    struct Line {
        bool error = false;
        std::string text;  ///< Safe for a log.
    };

    std::vector<Letter> mail;
    std::vector<Line> log;
    std::size_t mail_bytes = 0;
    std::uint64_t errors = 0;  ///< Those left out of `log` too.
};

/// The Game that is played in a simulation.
class SimGame final : public Game {
public:
    explicit SimGame(Simulation& sim) : sim_(sim) {}

    [[nodiscard]] Tick tick() const override { return sim_.tick(); }
    [[nodiscard]] const WorldSettings& settings() const override { return sim_.settings(); }
    [[nodiscard]] const Players& players() const override { return players_; }
    [[nodiscard]] const Values& values() const override { return sim_.values(); }
    [[nodiscard]] std::vector<BodyId> bodies() const override { return sim_.bodies(); }
    [[nodiscard]] std::size_t body_count() const override { return sim_.body_count(); }
    [[nodiscard]] const BodyInfo* find(const BodyRef& body) const override { return sim_.find(body); }
    [[nodiscard]] const JointInfo* find_joint(const JointRef& joint) const override { return sim_.find_joint(joint); }
    [[nodiscard]] std::optional<BodyState> state(const BodyRef& body) const override;
    [[nodiscard]] const BodyInfo* recall(BodyId body) const override { return sim_.recall(body); }

    using Game::apply;
    CommandResult apply(const Command& command, PlayerId issuer) override;
    Result<void> send(PlayerId player, Custom message) override;
    Result<void> broadcast(Custom message) override;
    void log(std::string_view line) override { write(false, line); }

private:
    friend class RulesRunner;

    /// Lets through a burst of lines, and then so many a second of the world's time.
    struct Throttle {
        double per_second = 0;
        double lines = 10 * per_second;
        Tick filled = 0;
        std::uint64_t dropped = 0;
    };

    Result<void> post(Outbox::Letter letter, std::size_t recipients);
    void write(bool error, std::string_view line);

    Simulation& sim_;
    Players players_;
    Outbox outbox_;
    Throttle notes_{10};
    Throttle errors_{1};  ///< Apart, so that chatter cannot hide them.
};

}  // namespace tumble::server
