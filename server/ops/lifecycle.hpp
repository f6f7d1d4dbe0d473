#pragma once

#include <functional>
#include <string>

#include "server/ops/log.hpp"
#include "server/session/host.hpp"

namespace tumble::server {

/// Whether a server is well and wants players, and the order in which it stops: it admits nobody, waits for its players
/// to leave, ends its ticks, saves, and only then disconnects whoever is left.
class Lifecycle {
public:
    Lifecycle(const LifecycleSettings& settings, Host& host, LogSink log, std::function<void()> save);

    void set_started() { started_ = true; }

    /// Stops once the players have gone or their grace has run out. A second call ends the grace.
    void drain(const std::string& why, Time now);
    /// Stops with no grace.
    void stop(const std::string& why, Time now);

    void update(Time now);

    /// Whether the worlds have been saved and the clients are being closed.
    [[nodiscard]] bool closing() const { return phase_ >= Phase::Closing; }
    [[nodiscard]] bool over() const { return phase_ == Phase::Over; }

    /// An error says why not.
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
    Phase phase_ = Phase::Serving;
    Time deadline_;  ///< Of the phase.
    std::string why_;
};

}  // namespace tumble::server
