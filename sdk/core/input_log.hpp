#pragma once

#include <deque>
#include <optional>

#include "protocol/message/memory.hpp"
#include "protocol/session/input_frames.hpp"

namespace tumble {

/// A client's input of the last two seconds, and what the server has said of it: all that prediction needs.
struct InputLog {
    RequestId join = 0;             ///< The request that joined the world which this input is for.
    std::deque<InputFrame> frames;  ///< Oldest first. What a frame holds lasts until the next frame.
    Tick next = 0;                  ///< The first tick whose input can still change.
    InputFrame pending;             ///< The input for tick `next`, unless it is set again.

    std::optional<InputReport> report;
    Tick report_tick = 0;  ///< The tick of the snapshot that carried `report`.
    Tick teleported = 0;   ///< The first tick after the driven body's last teleport, or 0 if that was not recent.
    std::optional<DriverReport> driver;  ///< What came with `report`.
    Memory memory;                       ///< From `driver`.
};

}  // namespace tumble
