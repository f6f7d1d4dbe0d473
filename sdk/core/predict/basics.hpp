#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

#include "protocol/message/control.hpp"
#include "protocol/message/event.hpp"

namespace tumble::predict {

struct Options {
    double smoothing_seconds = 0.1;  ///< The time in which the visible error of a correction falls to 1/e.
    double snap_distance = 2;        ///< A correction of more metres than this is shown at once, like a teleport.
    std::size_t max_bodies = 64;     ///< The most moving bodies that are simulated, the nearest first.
    /// Every moving body within this many metres of the driven one is predicted, and not only those that it touches.
    double radius = 0;
    /// For a world whose control function is written in C++: the same function. A control script comes from the server.
    Control control;
};

enum class EventStatus : std::uint8_t {
    Predicted,    ///< It has just happened in the prediction. Show it now.
    Confirmed,    ///< The predicted event with this `id` has happened on the server too. These are the server's values.
    Withdrawn,    ///< The predicted event with this `id` has not happened on the server.
    Unpredicted,  ///< It has happened on the server, and was not predicted. Show it now.
};

/// Each event is reported once as Predicted or Unpredicted. A predicted one comes once more, as Confirmed or Withdrawn.
struct PredictedEvent {
    EventStatus status = EventStatus::Unpredicted;
    std::uint64_t id = 0;  ///< Counts up from 1.
    std::variant<Event, ControlEvent> event;
};

}  // namespace tumble::predict
