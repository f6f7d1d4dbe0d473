#pragma once

#include "protocol/session/messages.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

/// Holds one world's control function, which is the game's own in C++ or the scene's script.
class ControlRunner {
public:
    /// `native` takes precedence over the script. `sim` must outlive the runner.
    static Result<ControlRunner> create(Simulation& sim, Control native = {});

    /// Empty in a world that reads input in the built-in way.
    [[nodiscard]] const Control& function() const { return function_; }
    [[nodiscard]] bool scripted() const { return function_ && !native_; }

    /// Reads the script's file again. Bodies keep their memories. After an error the old script runs on.
    Result<void> reload();

    /// What a predicting client needs to read input as this world does.
    [[nodiscard]] InputSettings terms(const Policy& policy) const;

private:
    explicit ControlRunner(Simulation& sim) : sim_(&sim) {}

    Result<void> load(const Script& script);

    Simulation* sim_;
    Control function_;
    bool native_ = false;
};

}  // namespace tumble::server
