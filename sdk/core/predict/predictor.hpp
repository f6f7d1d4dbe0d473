#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "sdk/core/client.hpp"

namespace tumble::predict {

struct Options {
    double smoothing_seconds = 0.1;  ///< In which what is left of a correction falls to 1/e.
    double snap_distance = 2;        ///< A correction of more metres than this is shown at once, like a teleport.
    std::size_t max_bodies = 64;     ///< The most that are simulated, the nearest first. Static ones do not count.
};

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

    /// Whether state() is ahead of the snapshots for that body.
    [[nodiscard]] bool predicts(BodyId body) const;

    /// The driven body. None while there is none that can be predicted.
    [[nodiscard]] BodyId body() const;

    /// How many metres the server's news moved a predicted body, before smoothing. Empty if the last update had none.
    [[nodiscard]] std::optional<double> correction(BodyId body) const;

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace tumble::predict
