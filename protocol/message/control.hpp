#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "protocol/message/command.hpp"
#include "protocol/message/input.hpp"
#include "protocol/message/memory.hpp"
#include "protocol/message/world_reader.hpp"

namespace tumble {

/// The world as a control function sees it. Ticks and ids are the server's, on a client too.
class ControlContext : public WorldReader {
public:
    /// Runs a query, or a force, torque, impulse, set, move or drive on the driven body, or a set_motor on one of its
    /// joints.
    virtual CommandResult apply(const Command& command) = 0;

    /// Makes a ControlEvent.
    virtual Result<void> emit(std::string name, std::string data) = 0;

    /// Writes to the server's log. It does nothing on a client.
    virtual void log(std::string_view line) = 0;

protected:
    ~ControlContext() = default;
};

/// A game's own movement. It runs once a tick for each driven body, `input.body`, in place of the built-in reading of
/// input. A predicting client runs it too, and again for each tick that it replays, so all that lasts from one call to
/// the next must be in `memory`. An error stops the body for a second. See docs/controls.md.
using Control = std::function<Result<void>(ControlContext& world, const PlayerInput& input, Memory& memory)>;

}  // namespace tumble
