#pragma once

#include <functional>
#include <limits>
#include <set>
#include <variant>
#include <vector>

#include "sdk/core/client.hpp"

namespace tumble::console {

/// Replaces the player's input.
struct SetInput {
    Input input;
    std::optional<BodyRef> body;  ///< What it drives. If empty, the player's character or vehicle.
    bool operator==(const SetInput&) const = default;
};

/// Holds back the lines that follow.
struct Wait {
    double seconds = 0;
    bool operator==(const Wait&) const = default;
};

using Request = std::variant<Command, Custom, SetInput, Wait>;

/// Sends a console's requests, and knows whether they have taken effect. Input and waiting have no answer from the
/// server, so their results are made here.
class RequestTracker {
public:
    using OnResult = std::function<void(RequestId, const CommandResult&)>;

    explicit RequestTracker(Client& client) : client_(client) {}

    RequestId send(Request request);

    /// Makes settled() wait for a snapshot of that tick or a later one, for as long as one can be expected.
    void await_state(Tick tick);

    void note_result(RequestId request) { in_world_.erase(request); }
    void note_snapshot(Tick tick) { snapshot_tick_ = tick; }
    void note_joined();

    /// Reports the results that are made here, once they are due.
    void update(const OnResult& on_result);

    /// Whether a Wait has yet to end.
    [[nodiscard]] bool waiting() const;
    /// Whether every request has its result, apart from those that a paused world runs only at its next step.
    [[nodiscard]] bool settled() const;

private:
    struct LocalRequest {
        RequestId id = 0;
        Time deadline;
        std::optional<Tick> input_tick;  ///< For input: the first tick that it can be stamped with.
        std::string error;
    };

    RequestId start(Command command);
    RequestId start(Custom message);
    RequestId start(const SetInput& set);
    RequestId start(const Wait& wait);
    RequestId add_local(LocalRequest request);
    [[nodiscard]] std::optional<CommandResult> result_of(const LocalRequest& request) const;

    Client& client_;
    std::set<RequestId> in_world_;  ///< The commands and messages that have no result yet.
    std::vector<LocalRequest> local_;
    RequestId next_local_ = std::numeric_limits<RequestId>::max();  ///< Counts down, as the client's ids count up.
    Tick snapshot_tick_ = 0;
    Tick awaited_tick_ = 0;
    Time state_deadline_;
};

}  // namespace tumble::console
