#pragma once

#include <deque>
#include <optional>

#include "protocol/session/input_frames.hpp"

namespace tumble {

/// A client's input of the last two seconds, and what the server has said of it: all that prediction needs.
struct InputLog {
    RequestId join = 0;             ///< Of the world that it belongs to.
    std::deque<InputFrame> frames;  ///< By rising tick. The held parts of each last until the next.
    Tick next = 0;                  ///< The first tick whose input is still open,
    InputFrame pending;             ///< and what it will be, unless it is set again.

    std::optional<InputReport> report;
    Tick report_tick = 0;  ///< The state that it came with.
    Tick teleported = 0;   ///< The first tick after the driven body's last teleport, or 0 if that was not recent.
};

}  // namespace tumble
