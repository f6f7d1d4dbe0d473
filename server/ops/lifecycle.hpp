#pragma once

#include <functional>
#include <string>

#include "server/ops/log.hpp"
#include "server/session/host.hpp"

namespace tumble::server {

/// Tracks a server's health and readiness, and shuts it down gracefully: the server stops admitting players, waits for
/// them to leave, finishes its ticks, saves, and only then disconnects whoever is left.
class Lifecycle {
public:
    Lifecycle(const LifecycleSettings& settings, Host& host, LogSink log, std::function<void()> save);

    void set_started() { started_ = true; }

    /// A server with a key is unreachable while it knows no public address, since it would refuse every token.
    void set_reachable(bool reachable) { reachable_ = reachable; }
    [[nodiscard]] bool reachable() const { return reachable_; }

    /// Stops once the players have left or `drain_seconds` have passed. A second call stops at once.
    void drain(const std::string& why, Time now);
    /// Stops without waiting for players to leave.
    void stop(const std::string& why, Time now);

    void update(Time now);

    /// Whether the worlds have been saved and the clients are being closed.
    [[nodiscard]] bool closing() const { return phase_ >= Phase::Closing; }
    [[nodiscard]] bool over() const { return phase_ == Phase::Over; }

    // The liveness and readiness probes. The error says why a probe fails.
    [[nodiscard]] Result<void> healthy() const;
    [[nodiscard]] Result<void> ready() const;

private:
    enum class Phase : std::uint8_t { Serving, Draining, Halting, Closing, Over };

    void enter(Phase phase, Time deadline);
    void halt(Time now);

    LifecycleSettings settings_;
    Host& host_;
    LogSink log_;
    std::function<void()> save_;
    bool started_ = false;
    bool reachable_ = true;
    Phase phase_ = Phase::Serving;
    Time deadline_;  ///< When the current phase times out.
    std::string why_;
};

}  // namespace tumble::server
