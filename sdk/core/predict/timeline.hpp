#pragma once

#include "sdk/core/bare_client.hpp"
#include "sdk/core/predict/predicted_world.hpp"

namespace tumble::predict {

/// One driven body's predicted world at three times: the server's last report, the first tick whose input is still
/// open, and the tick after that if the input stays as it is.
class Timeline {
public:
    /// Starts at the client's input report, which must have that body's state. Call rewind() before anything else.
    Timeline(const Client& client, server::Simulation empty, BodyId own);

    /// Steps through the input that is new since the last call.
    void advance();

    /// Rolls back to the client's input report, and replays the input since then if anything was corrected.
    /// `followed` are the bodies that must stay in the predicted world, with what is around them.
    void rewind(std::span<const BodyId> followed, std::size_t max_moving);

    /// The state at the client's input_tick(). Empty unless the body is in the predicted world.
    [[nodiscard]] std::optional<BodyState> state(BodyId body) const;

    /// The own body, and all that touches it, directly or by way of dynamic bodies. Other characters are left out,
    /// as nobody knows what they will do. Empty if the own body cannot be predicted.
    [[nodiscard]] std::vector<BodyId> touched() const;

    [[nodiscard]] BodyId own() const { return own_; }
    [[nodiscard]] RequestId join() const { return join_; }
    [[nodiscard]] Tick reported() const { return reported_; }

    /// How far the prediction is ahead of the report.
    [[nodiscard]] double lead_seconds() const;

private:
    [[nodiscard]] Input input_at(Tick tick) const;
    [[nodiscard]] double late_jump() const;
    void step(server::Simulation& sim, const Input& input);

    const Client& client_;
    const InputLog& log_;
    RequestId join_;
    BodyId own_;
    bool refused_ = false;  ///< While the server refuses the input, it is taken to go on doing so.
    physics::Workers workers_;
    PredictedWorld past_;
    Tick reported_;
    Tick next_gathering_ = 0;
    server::Simulation present_;
    Tick present_tick_;
    server::Simulation next_;
};

}  // namespace tumble::predict
