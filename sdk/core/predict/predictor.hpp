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

    /// How many metres the server's news moved a predicted body, before smoothing. Empty if the last update had none.
    [[nodiscard]] std::optional<double> correction(BodyId body) const;

    /// The driven body's predicted memory. While it is not predicted, this is the client's memory().
    [[nodiscard]] const Memory& memory() const;

    /// What the last update() found. Together these are all of the client's events and control events, so a game that
    /// takes them from here does without those two handlers.
    [[nodiscard]] std::span<const PredictedEvent> events() const;

    /// Why nothing is predicted, or why it will be corrected often, such as a server with another version of the
    /// engine. Empty if all is well.
    [[nodiscard]] const std::string& problem() const;

private:
    std::unique_ptr<Prediction> prediction_;
};

}  // namespace tumble::predict
