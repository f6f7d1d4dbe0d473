#pragma once

#include <vector>

#include "protocol/session/codec.hpp"
#include "sdk/core/predict/prediction.hpp"

namespace tumble::wasm {

/// Prediction for a client that has its own connection and replica. It is handed the server's messages and the time,
/// and gives back the input to send and what to draw. sdk/typescript/src/predict/module.ts is the other side.
class Bridge {
public:
    explicit Bridge(const predict::Options& options) : prediction_({world_, input_}, options) {}

    void set_radius(double radius) { prediction_.set_radius(radius); }

    /// Takes the JoinWorld that the next Joined answers, or a message of the server's.
    Result<void> take(Bytes bytes, Sender sender, Time now);
    void leave() { world_.leave(); }

    void set_input(BodyId body, const Input& input);
    /// Forgets all input. Nothing is predicted until there is more.
    void stop_input();
    /// Advances the clocks, and returns an Inputs message if one is due and the link is up. The caller must send it.
    Bytes advance(Duration round_trip, bool connected, Time now);

    /// Updates the prediction, and returns all that it has to show. It lasts until the next call of any function.
    Bytes update();

    [[nodiscard]] double draw_tick() const { return world_.draw_tick(); }

private:
    ClientOptions options_{.events_when_drawn = false};
    ClientHandlers handlers_;
    ClientCounters counters_;
    ReplicaUpdater world_{{options_, handlers_, counters_}};
    InputSender input_{world_, Transport::Tcp};
    predict::Prediction prediction_;

    bool driving_ = false;
    JoinWorld asked_;
    Snapshot part_;  ///< Reused, so that decoding a snapshot does not allocate.
    std::vector<std::uint8_t> output_;
};

}  // namespace tumble::wasm
