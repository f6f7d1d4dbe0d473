#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sdk/core/predict/basics.hpp"
#include "sdk/core/predict/sources.hpp"

namespace tumble::predict {

/// Makes one stream of the predicted events and the server's. An event turns up again in each replay and then once more
/// from the server, perhaps a few ticks earlier or later, and all of those count as one.
class EventMatcher {
public:
    using BodyTest = std::function<bool(BodyId)>;

    explicit EventMatcher(const Sources& sources) : sources_(sources) {}

    /// `foreseen` are the predicted events after `reported`, the last input report's tick. Only those of bodies that
    /// are `drawn` from the prediction count.
    void update(std::span<const AnyEvent> foreseen, Tick reported, const BodyTest& drawn);

    /// What the last update() found.
    [[nodiscard]] std::span<const PredictedEvent> reported() const { return reported_; }

private:
    /// An event that the game has been shown.
    struct Shown {
        std::uint64_t id = 0;
        AnyEvent event;
        Tick predicted = 0;  ///< Its tick in the last prediction that had it.
        Tick happened = 0;   ///< Its tick on the server. 0 until it is confirmed.
        bool matched = false;
    };

    void take_from_server(const BodyTest& drawn);
    void take_foreseen(std::span<const AnyEvent> foreseen, Tick reported, const BodyTest& drawn);
    void withdraw_until(Tick tick);
    /// Of the `eligible` shown events with the same kind and bodies, the nearest in time. Null if there is none.
    Shown* nearest(const AnyEvent& event, const std::function<bool(const Shown&)>& eligible);
    /// Whether the server would send the client this event.
    [[nodiscard]] bool is_wanted(const AnyEvent& event) const;

    const Sources& sources_;
    RequestId join_ = 0;
    std::uint64_t taken_ = 0;  ///< How many of the server's events have been looked at.
    std::uint64_t last_id_ = 0;
    /// The tick of each input report whose events have not all arrived, and how many the server had sent by then.
    std::deque<std::pair<Tick, std::uint32_t>> owed_;
    Tick last_report_ = 0;
    std::vector<Shown> shown_;
    std::deque<AnyEvent> undrawn_;  ///< The server's events that wait for the draw tick to reach them.
    std::vector<PredictedEvent> reported_;
};

}  // namespace tumble::predict
