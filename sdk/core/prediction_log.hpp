#pragma once

#include <deque>
#include <map>
#include <memory>
#include <variant>

#include "protocol/session/messages.hpp"

namespace tumble {

using AnyEvent = std::variant<Event, ControlEvent>;

inline Tick tick_of(const AnyEvent& event) {
    return std::visit([](const auto& any) { return any.tick; }, event);
}

/// What a client that joined with `predict` is sent besides its replica. Its shared objects are replaced and never
/// modified, so comparing the pointers finds a change.
struct PredictionLog {
    /// Events and planned commands are kept for this long.
    static constexpr double kept_seconds = 2;

    bool asked = false;                 ///< Whether it joined with `predict`. If not, nothing is logged.
    std::optional<EventFilter> filter;  ///< Empty if the client joined without events.
    std::uint32_t engine = 0;           ///< The version of the server's engine.

    std::shared_ptr<const InputSettings> terms;
    std::shared_ptr<const std::vector<AddField>> fields;
    std::map<JointId, std::shared_ptr<const StoredJoint>> joints;  ///< Some may have gone from the replica.
    std::uint64_t revision = 0;        ///< Changes with the fields, and with the joints here or in the replica.
    std::deque<TimedCommand> planned;  ///< In the order that they run in.

    std::deque<AnyEvent> events;    ///< The latest, in order of arrival.
    std::uint64_t event_count = 0;  ///< Since joining.

    void take(PredictionUpdate& update, const std::map<JointId, JointInfo>& living);
    void take(const Changes& changes);
    void forget_old(Tick now, double tick_rate);
};

}  // namespace tumble
