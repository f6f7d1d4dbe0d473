#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "sdk/core/client.hpp"
#include "sdk/core/predict/basics.hpp"

namespace tumble::predict {

class Prediction;

/// Runs the body that a client's input drives, and what it touches, ahead of the server. See docs/prediction.md.
///
/// The client must have joined with `predict`, and must outlive this. It is only read.
class Predictor {
public:
    explicit Predictor(const Client& client, const Options& options = {});
    ~Predictor();
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;

    /// Call it once a frame, after setting the input and running the network.
    void update();

    /// What to draw of any body: its predicted state if it has one, and else its state at the client's draw_tick().
    [[nodiscard]] BodyState state(const ReplicaBody& body) const;

    /// Likewise for a vehicle's wheels and engine. Empty unless the body is a vehicle.
    [[nodiscard]] std::optional<VehicleState> vehicle(const ReplicaBody& body) const;

    /// Whether state() is ahead of the snapshots for that body.
    [[nodiscard]] bool predicts(BodyId body) const;

    /// The driven body. None while there is none that can be predicted.
    [[nodiscard]] BodyId body() const;

    /// How many metres reconciliation moved a predicted body, before smoothing. Empty unless the last update() compared
    /// that body with a new snapshot.
    [[nodiscard]] std::optional<double> correction(BodyId body) const;

    /// The driven body's predicted memory. While it is not predicted, this is the client's memory().
    [[nodiscard]] const Memory& memory() const;

    /// The events that are new in the last update(). Every event and control event comes here, so a game that takes
    /// them from here should leave the client's `event` and `control_event` handlers empty.
    [[nodiscard]] std::span<const PredictedEvent> events() const;

    /// A fault that hinders prediction, or empty. It tells of a join without `predict`, of a control function that this
    /// client lacks, cannot load or has just seen fail, and of a server with another version of the engine. It does not
    /// watch the corrections, which are frequent whenever the rules keep moving the driven body: see correction().
    [[nodiscard]] const std::string& problem() const;

private:
    std::unique_ptr<Prediction> prediction_;
};

}  // namespace tumble::predict
