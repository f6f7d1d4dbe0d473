#pragma once

#include "protocol/message/control.hpp"
#include "server/sim/simulation_reader.hpp"

namespace tumble::server {

/// The ControlEvent of a character's jump.
inline constexpr const char* jump_event = "jump";

/// One call of a control function: the world as that function sees it.
class ControlCall final : public SimulationReader<ControlContext> {
public:
    /// `log` gets the lines that the function writes.
    ControlCall(Simulation& sim, const PlayerInput& input, std::vector<ControlLogLine>& log);

    /// Runs the function, and stores the body's memory unless it fails.
    Result<void> run(const Control& control);

    CommandResult apply(const Command& command) override;
    Result<void> emit(std::string name, std::string data) override;
    void log(std::string_view line) override;

private:
    [[nodiscard]] const Simulation& simulation() const override { return sim_; }
    [[nodiscard]] Check check_target(const Command& command) const;

    Simulation& sim_;
    const PlayerInput& input_;
    std::vector<ControlLogLine>& log_;
    bool grounded_;       ///< As the call began, since an edit hides that until the next step.
    bool jumps_ = false;  ///< Its last `move` has a jump.
    std::vector<std::pair<std::string, std::string>> events_;
};

}  // namespace tumble::server
